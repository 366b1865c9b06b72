// Streams, events and their modes go through c10's device-neutral interfaces, so a made-up backend can show them.
#include <thread>

#include "support/layers.h"
#include "unit/device/fake_backend.h"

namespace {

using testing::ElementsAre;
using Place = std::pair<int32_t, int64_t>;  // the current device, and its current stream

constexpr int32_t kFake = CAPI_DEVICE_PRIVATEUSE1;
constexpr capi_device kCurrent{kFake, -1};
constexpr capi_device kCpu{CAPI_DEVICE_CPU, -1};

class Streams : public NoLeaks {
 protected:
  void SetUp() override {
    static const FakeBackend backend;
    c10::impl::registerDeviceGuard(FakeBackend::kType, &backend);
    FakeBackend::log.clear();
    FakeBackend::busy = false;
  }

  static Place place(capi_device device = kCurrent) {
    capi_stream stream{};
    EXPECT_OK(capi_stream_current(&device, &stream));
    return {stream.device.index, stream.id};
  }

  static int64_t enter(capi_stream stream) {
    int64_t mode = 0;
    EXPECT_OK(capi_mode_enter_stream(&stream, &mode));
    return mode;
  }

  const capi_stream five{{kFake, 0}, 5};
  const capi_stream eight{{kFake, 1}, 8};
};

TEST_F(Streams, AModeSetsTheStreamAndItsDeviceAndRestoresBoth) {
  const int64_t outer = enter(five);
  const int64_t inner = enter(eight);
  EXPECT_EQ(place(), Place(1, 8));
  int64_t innermost = 0;
  ASSERT_OK(capi_mode_enter_device(&five.device, &innermost));
  EXPECT_EQ(place(), Place(0, 5));
  std::thread([] { EXPECT_EQ(place(), Place(0, 0)); }).join();
  EXPECT_REFUSED(capi_mode_leave(inner), "must be left first");
  ASSERT_OK(capi_mode_leave(innermost));
  EXPECT_EQ(place(), Place(1, 8));
  ASSERT_OK(capi_mode_leave(inner));
  EXPECT_EQ(place(), Place(0, 5));
  EXPECT_EQ(place(eight.device), Place(1, 0));
  ASSERT_OK(capi_mode_leave(outer));
  EXPECT_EQ(place(), Place(0, 0));
}

TEST_F(Streams, AContextTakesItsStreamAlongAndNoOtherSeesIt) {
  capi_context* context = nullptr;
  ASSERT_OK(capi_context_new(&context));
  const int64_t own = enter(five);
  ASSERT_OK(capi_context_switch(context, nullptr));
  EXPECT_EQ(place(), Place(0, 0));
  const int64_t its = enter(eight);
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  EXPECT_EQ(place(), Place(0, 5));
  EXPECT_EQ(place(eight.device), Place(1, 0));

  // The first thread ends while it is in the context.
  for (const bool leaves : {false, true}) {
    std::thread([&] {
      ASSERT_OK(capi_context_switch(context, nullptr));
      EXPECT_EQ(place(), Place(1, 8));
      if (!leaves) return;
      ASSERT_OK(capi_mode_leave(its));
      EXPECT_EQ(place(), Place(0, 0));
    }).join();
  }
  capi_context_release(context);
  ASSERT_OK(capi_mode_leave(own));
}

TEST_F(Streams, TheyComeFromTheBackendAndWaitForEachOther) {
  capi_stream low{};
  capi_stream high{};
  capi_stream usual{};
  ASSERT_OK(capi_stream_new(&kCurrent, false, &low));
  ASSERT_OK(capi_stream_new(&eight.device, true, &high));
  ASSERT_OK(capi_stream_default(&eight.device, &usual));
  EXPECT_EQ(Place(high.device.index, high.id), Place(1, low.id + 101));
  EXPECT_EQ(Place(usual.device.index, usual.id), Place(1, 0));

  ASSERT_OK(capi_stream_wait_stream(&five, &eight));
  ASSERT_OK(capi_stream_wait_stream(&five, &five));
  ASSERT_OK(capi_stream_synchronize(&eight));
  EXPECT_THAT(FakeBackend::log, ElementsAre("5 waits for 8", "synchronize 8"));
  for (const bool busy : {true, false}) {
    bool done = busy;
    FakeBackend::busy = busy;
    ASSERT_OK(capi_stream_is_done(&five, &done));
    EXPECT_EQ(done, !busy);
  }
}

TEST_F(Streams, EventsMarkAndTimeThem) {
  using TypeParam = Managed;
  Held<Managed, capi_m_event> start;
  Held<Managed, capi_m_event> end;
  Held<Managed, capi_m_event> untimed;
  ASSERT_OK(API(event_new)(kFake, true, start.out()));
  ASSERT_OK(API(event_new)(kFake, true, end.out()));
  ASSERT_OK(API(event_new)(kFake, false, untimed.out()));
  const capi_stream seven{{kFake, 0}, 7};
  ASSERT_OK(API(event_record)(start, &five));
  EXPECT_REFUSED(API(event_elapsed_seconds)(start, end, nullptr), "'end' was never recorded");
  EXPECT_REFUSED(API(event_elapsed_seconds)(start, untimed, nullptr), "'end' is not timed");
  ASSERT_OK(API(event_record)(end, &seven));

  bool done = true;
  FakeBackend::busy = true;
  ASSERT_OK(API(event_is_done)(end, &done));
  EXPECT_FALSE(done);
  EXPECT_REFUSED(API(event_elapsed_seconds)(start, end, nullptr), "is not done");
  FakeBackend::busy = false;
  double seconds = 0;
  ASSERT_OK(API(event_elapsed_seconds)(start, end, &seconds));
  EXPECT_DOUBLE_EQ(seconds, 0.002);

  ASSERT_OK(API(stream_wait_event)(&eight, start));
  ASSERT_OK(API(event_synchronize)(end));
  EXPECT_THAT(FakeBackend::log, ElementsAre("8 waits for 5", "the host waits for 7"));
  const capi_stream on_cpu{kCpu, 0};
  EXPECT_REFUSED(API(event_record)(start, &on_cpu), "is on cpu");
  EXPECT_REFUSED(API(event_new)(CAPI_DEVICE_CPU, false, nullptr), "never queued");
}

TEST_F(Streams, ADeviceThatIsNotThereIsRefused) {
  const capi_stream third{{kFake, 2}, 0};
  const capi_device unbuilt{CAPI_DEVICE_XLA, -1};
  EXPECT_REFUSED(capi_mode_enter_stream(&third, nullptr), "there are 2 such devices");
  EXPECT_REFUSED(capi_stream_wait_stream(&five, &third), "'other'");
  EXPECT_FAILS(capi_stream_new(&unbuilt, false, nullptr), UNSUPPORTED, "no backend for xla");
  EXPECT_EQ(place(), Place(0, 0));
}

TEST_F(Streams, CodeForAGpuRunsOnTheCpuToo) {
  capi_stream stream{};
  bool done = false;
  ASSERT_OK(capi_stream_new(&kCpu, false, &stream));
  ASSERT_OK(capi_mode_leave(enter(stream)));
  ASSERT_OK(capi_stream_wait_stream(&stream, &stream));
  ASSERT_OK(capi_stream_synchronize(&stream));
  ASSERT_OK(capi_stream_is_done(&stream, &done));
  EXPECT_TRUE(done);
  EXPECT_REFUSED(capi_stream_wait_stream(&stream, &five), "cannot wait for it");
}

TEST_F(Streams, DlpackHasNoneOnTheCpu) {
  const at::Tensor tensor = at::ones({2});
  int64_t number = 0;
  ASSERT_OK(capi_dlpack_stream(&kCpu, &number));
  EXPECT_EQ(number, -1);
  for (const int64_t* stream : {&std::as_const(number), static_cast<const int64_t*>(nullptr)}) {
    DLManagedTensorVersioned* shared = nullptr;
    HeldTensor<Unmanaged> back;
    ASSERT_OK(capi_u_tensor_to_dlpack_for_stream(raw(tensor), stream, &shared));
    ASSERT_OK(capi_u_tensor_from_dlpack(shared, back.out()));
    EXPECT_EQ((*back).data_ptr(), tensor.data_ptr());
  }
  number = 1;
  EXPECT_REFUSED(capi_u_tensor_to_dlpack_for_stream(raw(tensor), &number, nullptr), "takes only None or -1");
}

}  // namespace
