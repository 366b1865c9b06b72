#include <cuda_runtime_api.h>

#include <thread>

#include "device/host/host.h"

namespace {

using Event = Held<Managed, capi_m_event>;

int64_t current_gpu() {
  int64_t index = -1;
  EXPECT_OK(capi_cuda_current_device(&index));
  return index;
}

TEST(Devices, AModeMakesItsGpuCurrentForTheHostsOwnCallsToo) {
  int64_t mode = 0;
  int seen = -1;
  ASSERT_OK(capi_mode_enter_device(&kGpu1, &mode));
  ASSERT_EQ(cudaGetDevice(&seen), cudaSuccess);
  EXPECT_EQ(seen, 1);
  EXPECT_EQ(launch_one().device, 1);
  ASSERT_OK(capi_mode_leave(mode));
  EXPECT_EQ(current_gpu(), 0);
  EXPECT_FALSE(stand_in::has_context(0));
  EXPECT_EQ(launch_one().device, 0);
}

TEST(Devices, UsingTheSecondGpuCreatesNoContextOnTheFirst) {
  const int64_t second = 1;
  Event start;
  Event end;
  Graph graph;
  capi_stream stream{};
  capi_stream usual{};
  const std::vector<std::function<capi_error*()>> calls = {
      [&] { return capi_stream_new(&kGpu1, false, &stream); },
      [&] { return capi_stream_current(&kGpu1, &usual); },
      [&] { return capi_cuda_synchronize(&second); },
      [&] { return API(event_new)(CAPI_DEVICE_CUDA, true, start.out()); },
      [&] { return API(event_new)(CAPI_DEVICE_CUDA, true, end.out()); },
      [&] { return API(event_record)(start, &stream); },
      [&] { return API(event_record)(end, &stream); },
      [&] { return API(event_is_done)(end, nullptr); },
      [&] { return API(event_synchronize)(end); },
      [&] { return API(event_elapsed_seconds)(start, end, nullptr); },
      [&] { return API(stream_wait_event)(&usual, end); },
      [&] { return capi_stream_wait_stream(&usual, &stream); },
      [&] { return capi_stream_is_done(&stream, nullptr); },
      [&] { return capi_stream_synchronize(&stream); },
      [&] { return capi_cuda_stream_to_native(&stream, nullptr); },
      [&] { return capi_cuda_device_name(&second, nullptr); },
      [&] { return capi_cuda_memory_info(&second, nullptr, nullptr); },
      [&] { return capi_cuda_memory_set_fraction(&second, 0.5); },
      [&] { return API(generator_new)(&kGpu1, nullptr); },
      [&] { return capi_manual_seed(1); },
      [&] { return capi_dlpack_stream(&kGpu1, nullptr); },
      [&] { return allocate(1, nullptr, kGpu1); },
      [&] { return capi_cuda_memory_trim(); },
      [&] {
        const OnStream mode(stream);
        EXPECT_OK(API(cuda_graph_begin)(graph.out()));
        launch_one();
        return API(cuda_graph_end)(graph);
      },
      [&] { return API(cuda_graph_replay)(graph); },
  };
  for (size_t i = 0; i < calls.size(); ++i) {
    ASSERT_OK(calls[i]()) << i;
    ASSERT_FALSE(stand_in::has_context(0)) << i;
    ASSERT_EQ(current_gpu(), 0) << i;
  }
  start.reset();
  std::thread([&] {
    end.reset();
    graph.reset();
  }).join();
  EXPECT_FALSE(stand_in::has_context(0));
}

TEST(Devices, WorkGoesToTheStreamOfTheModeAndWaitsAsAsked) {
  const capi_stream first = new_stream(kGpu1);
  const capi_stream second = new_stream(kGpu0);
  {
    const OnStream mode(first);
    const stand_in::Call launch = launch_one();
    EXPECT_EQ(std::pair(launch.device, launch.stream), std::pair(1, native(first)));
  }
  ASSERT_OK(capi_stream_wait_stream(&second, &first));
  const stand_in::Call wait = calls_named("wait").at(0);
  EXPECT_EQ(std::pair(wait.stream, wait.other), std::pair(native(second), native(first)));
}

TEST(Devices, AnEventIsDoneOnlyOnceItsWorkIs) {
  const capi_stream stream = new_stream(kGpu0);
  Event event;
  ASSERT_OK(API(event_new)(CAPI_DEVICE_CUDA, true, event.out()));
  ASSERT_OK(API(event_record)(event, &stream));
  stand_in::set_busy(true);
  EXPECT_REFUSED(API(event_elapsed_seconds)(event, event, nullptr), "is not done");
  for (const bool busy : {true, false}) {
    stand_in::set_busy(busy);
    std::array<bool, 2> done{};
    ASSERT_OK(API(event_is_done)(event, done.data()));
    ASSERT_OK(capi_stream_is_done(&stream, &done[1]));
    EXPECT_THAT(done, testing::Each(!busy));
  }
}

TEST(Devices, DlpackNamesTheGpuAndMakesTheConsumersStreamWaitForTheProducers) {
  const capi_stream producer = new_stream(kGpu1);
  const capi_stream consumer = new_stream(kGpu1);
  const auto number = reinterpret_cast<int64_t>(native(consumer));
  const at::Tensor values = at::arange(3).to(at::Device(at::kCUDA, 1));
  DLManagedTensorVersioned* shared = nullptr;
  {
    const OnStream mode(producer);
    ASSERT_OK(API(tensor_to_dlpack_for_stream)(TENSOR(values), &number, &shared));
  }
  const stand_in::Call wait = calls_named("wait").at(0);
  EXPECT_EQ(std::pair(wait.stream, wait.other), std::pair(native(consumer), native(producer)));
  TENSOR back;
  ASSERT_OK(API(tensor_from_dlpack)(shared, back.out()));
  EXPECT_EQ((*back).device(), values.device());
  EXPECT_SAME((*back).cpu(), at::arange(3));
  EXPECT_FALSE(stand_in::has_context(0));
}

TEST(Devices, TheSwitchesAreLibTorchsAndAnIndexIsChecked) {
  const at::Context& context = at::globalContext();
  for (int on = 0; on < 3; ++on) {
    std::array<bool, 5> read{};
    ASSERT_OK(capi_cuda_set_tf32(on == 0, on == 1));
    ASSERT_OK(capi_cuda_set_cudnn(on == 0, on == 1, on == 2));
    ASSERT_OK(capi_cuda_tf32(read.data(), &read[1]));
    ASSERT_OK(capi_cuda_cudnn(&read[2], &read[3], &read[4]));
    EXPECT_THAT(read, testing::ElementsAre(on == 0, on == 1, on == 0, on == 1, on == 2));
    EXPECT_THAT(
        read, testing::ElementsAre(context.allowTF32CuBLAS(), context.allowTF32CuDNN(), context.userEnabledCuDNN(),
                                   context.benchmarkCuDNN(), context.deterministicCuDNN()));
  }
  EXPECT_REFUSED(capi_cuda_set_current_device(256), "the GPUs are from 0 to 1");
}

}  // namespace
