#include <dlfcn.h>

#include "device/gpu/gpu.h"

namespace {

// The driver's own answers. Each of its functions returns 0 for success.
template <class... Arguments>
void ask_driver(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  ASSERT_NE(function, nullptr) << name;
  ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << name;
}

TEST_F(Gpu, ItsCountNameAndCapabilityAreTheDrivers) {
  std::array<char, 256> name{};
  int count = 0;
  std::array<int, 2> capability{};
  ask_driver("cuDeviceGetCount", &count);
  ask_driver("cuDeviceGetName", name.data(), 255, 0);
  ask_driver("cuDeviceComputeCapability", capability.data(), &capability[1], 0);

  char* our_name = nullptr;
  std::array<int64_t, 3> ours{};
  ASSERT_OK(capi_cuda_device_name(nullptr, &our_name));
  ASSERT_OK(capi_cuda_device_count(ours.data()));
  ASSERT_OK(capi_cuda_device_capability(nullptr, &ours[1], &ours[2]));
  EXPECT_EQ(take_string(our_name), name.data());
  EXPECT_THAT(ours, testing::ElementsAre(count, capability[0], capability[1]));
  std::cout << "GPU: " << name.data() << "\n";

  int64_t current = -1;
  ASSERT_OK(capi_cuda_set_current_device(count - 1));
  ASSERT_OK(capi_cuda_current_device(&current));
  EXPECT_EQ(std::pair(current, at::ones({1}, at::kCUDA).get_device()),
            (std::pair<int64_t, int8_t>(count - 1, count - 1)));
  ASSERT_OK(capi_cuda_set_current_device(0));
}

TEST_F(Gpu, ASeedGivesLibTorchsNumbers) {
  at::manual_seed(7);
  const at::Tensor expected = at::rand({5}, device);
  ASSERT_OK(capi_cuda_manual_seed(nullptr, 7));
  OF_KERNELS(EXPECT_SAME(at::rand({5}, device), expected))
}

TEST_F(Gpu, KernelsThatAreCompiledAtRunTimeWork) {
  const at::Tensor values = at::linspace(1, 5, 9);
  TENSOR result;
  ASSERT_OK(API(lgamma_t)(TENSOR(values.to(device)), result.out()));
  OF_KERNELS(EXPECT_TRUE((*result).cpu().allclose(values.lgamma(), 1e-5, 1e-6)))
}

TEST_F(Gpu, AnEmptyTensorPassesThroughDlpack) {
  DLManagedTensorVersioned* shared = nullptr;
  TENSOR back;
  ASSERT_OK(API(tensor_to_dlpack)(TENSOR(at::empty({0, 3}, device)), &shared));
  ASSERT_OK(API(tensor_from_dlpack)(shared, back.out()));
  EXPECT_SAME(*back, at::empty({0, 3}, device));
}

TEST_F(Gpu, Tf32RoundsTheInputsOfAProduct) {
  int64_t generation = 0;
  ASSERT_OK(capi_cuda_device_capability(nullptr, &generation, nullptr));
  const at::Tensor fine = at::full({512, 512}, 1 + 0x1p-15, device);
  for (const bool rounded : {true, false}) {
    ASSERT_OK(capi_cuda_set_tf32(rounded, true));
    const at::Tensor product = fine.mm(at::eye(512, device));
    OF_KERNELS(EXPECT_EQ(product.equal(fine), !rounded || generation < 8))  // which TF32 came with
  }
}

TEST_F(Gpu, AStreamWaitsForAnEventAndForAnotherStream) {
  for (const bool by_event : {true, false}) {
    const capi_stream first = new_stream();
    const capi_stream second = new_stream();
    const at::Tensor value = at::zeros({1}, device);
    Held<Managed, capi_m_event> start;
    Held<Managed, capi_m_event> end;
    ASSERT_OK(API(event_new)(CAPI_DEVICE_CUDA, true, start.out()));
    ASSERT_OK(API(event_new)(CAPI_DEVICE_CUDA, true, end.out()));
    ASSERT_OK(capi_cuda_synchronize(nullptr));
    {
      const OnStream mode(first);
      ASSERT_OK(API(event_record)(start, &first));
      dawdle();
      value.fill_(1);
      ASSERT_OK(API(event_record)(end, &first));
    }
    ASSERT_OK(by_event ? API(stream_wait_event)(&second, end) : capi_stream_wait_stream(&second, &first));
    const OnStream mode(second);
    OF_KERNELS(EXPECT_EQ(value.item<float>(), 1))
    double seconds = 0;
    ASSERT_OK(API(event_synchronize)(end));
    ASSERT_OK(API(event_elapsed_seconds)(start, end, &seconds));
    EXPECT_GT(seconds, 0);
  }
}

TEST_F(Gpu, TheHostsOwnStreamAndMemoryCanBeUsed) {
  ASSERT_OK(capi_cuda_synchronize(nullptr));  // so that this thread has a context
  void* native = nullptr;
  void* memory = nullptr;
  ask_driver("cuStreamCreate", &native, 1U /* it does not wait for the default stream */);
  ask_driver("cuMemAlloc_v2", &memory, size_t{8});
  capi_stream stream{};
  void* back = nullptr;
  ASSERT_OK(capi_cuda_stream_from_native(native, nullptr, &stream));
  ASSERT_OK(capi_cuda_stream_to_native(&stream, &back));
  EXPECT_EQ(back, native);
  {
    const OnStream mode(stream);
    const capi_options options{CAPI_DTYPE_FLOAT32, 0, c_device, false, false};
    const int64_t sizes[] = {2};
    TENSOR borrowed;
    ASSERT_OK(API(tensor_from_buffer)(memory, 8, LIST(sizes), nullptr, CAPI_NONE, &options, nullptr, nullptr,
                                      borrowed.out()));
    dawdle();
    (*borrowed).fill_(3);
  }
  std::array<float, 2> seen{};
  ask_driver("cuStreamSynchronize", native);
  ask_driver("cuMemcpyDtoH_v2", seen.data(), memory, size_t{8});
  OF_KERNELS(EXPECT_THAT(seen, testing::ElementsAre(3, 3)))
  ask_driver("cuMemFree_v2", memory);
}

TEST_F(Gpu, PinnedMemoryIsCopiedBothWaysWithoutBlocking) {
  const capi_options pinned{CAPI_DTYPE_FLOAT32, 0, {0, 0}, false, true};
  const float data[] = {1, 2, 3};
  const int64_t sizes[] = {3};
  const capi_stream stream = new_stream();
  const OnStream mode(stream);
  TENSOR host;
  const TENSOR on_gpu(at::empty({3}, device));
  ASSERT_OK(API(tensor_from_data)(data, sizeof data, LIST(sizes), &pinned, host.out()));
  EXPECT_TRUE((*host).is_pinned());
  ASSERT_OK(API(tensor_copy__tb)(on_gpu, host, true, nullptr));
  ASSERT_OK(API(tensor_neg_)(on_gpu, nullptr));
  ASSERT_OK(API(tensor_copy__tb)(host, on_gpu, true, nullptr));
  ASSERT_OK(capi_stream_synchronize(&stream));
  OF_KERNELS(EXPECT_SAME(*host, at::tensor({-1.0F, -2.0F, -3.0F})))
}

TEST_F(Gpu, DlpackMakesTheConsumersStreamWait) {
  capi_stream usual{};
  ASSERT_OK(capi_stream_default(&c_device, &usual));
  for (const capi_stream& consumer : {usual, new_stream()}) {
    const OnStream consuming(consumer);
    int64_t number = 0;
    ASSERT_OK(capi_dlpack_stream(&c_device, &number));
    EXPECT_EQ(number == 1, consumer.id == usual.id);
    const at::Tensor value = at::zeros({1}, device);
    ASSERT_OK(capi_cuda_synchronize(nullptr));
    DLManagedTensorVersioned* shared = nullptr;
    {
      const OnStream producing(new_stream());
      dawdle();
      ASSERT_OK(API(tensor_to_dlpack_for_stream)(TENSOR(value.fill_(1)), &number, &shared));
    }
    TENSOR taken;
    ASSERT_OK(API(tensor_from_dlpack)(shared, taken.out()));
    OF_KERNELS(EXPECT_EQ((*taken).item<float>(), 1))
    EXPECT_EQ((*taken).data_ptr(), value.data_ptr());
    number = 0;
    EXPECT_REFUSED(API(tensor_to_dlpack_for_stream)(taken, &number, nullptr), "does not allow");
  }
}

}  // namespace
