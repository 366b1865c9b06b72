// Optimized programs, which replay a CUDA graph.
#include "device/host/host.h"

namespace {

class Programs : public NoLeaks {
 protected:
  void optimize(const std::function<at::Tensor(const at::Tensor&)>& function) {
    Held<Managed, capi_m_capture> capture;
    PROGRAM plain;
    ASSERT_OK(API(capture_begin)(LIST_OF(input), capture.out()));
    const at::Tensor output = function(input);
    ASSERT_OK(API(capture_end)(capture, LIST_OF(output), plain.out()));
    ASSERT_OK(API(program_optimize)(plain, LIST_OF(input), program.out()));
  }

  void optimize_a_layer() {
    optimize([&](const at::Tensor& x) { return at::linear(x, weight).tanh(); });
  }

  // Gives the calls that it came to.
  std::vector<stand_in::Call> run() {
    TENSORS outputs;
    stand_in::take_calls();
    EXPECT_OK(API(program_run)(program, LIST_OF(input), &outputs.items, &outputs.count));
    EXPECT_EQ((*outputs).at(0).device(), input.device());
    return stand_in::take_calls();
  }

  void TearDown() override {
    program.reset();
    EXPECT_EQ(stand_in::live_graphs(), 0);
    NoLeaks::TearDown();
  }

  const at::Tensor input = at::empty({4, 4}, at::Device(at::kCUDA, 1));
  const at::Tensor weight = at::empty_like(input);
  PROGRAM program;
};

TEST_F(Programs, ARunIsOneLaunchBetweenTwoCopiesOnItsOwnGpu) {
  optimize_a_layer();
  const std::vector<stand_in::Call> calls = run();
  EXPECT_THAT(names_of(calls), testing::ElementsAre("copy", "launch_graph", "copy", "record"));
  EXPECT_THAT(calls, testing::Each(testing::Field(&stand_in::Call::device, 1)));
  EXPECT_FALSE(stand_in::has_context(0));
}

TEST_F(Programs, ARunOnAnotherStreamWaitsForTheLast) {
  optimize_a_layer();
  const std::array streams = {new_stream(kGpu1), new_stream(kGpu1)};
  const auto run_on = [&](const capi_stream& stream) {
    const OnStream mode(stream);
    return run();
  };
  run_on(streams[0]);
  const stand_in::Call first = run_on(streams[1]).at(0);
  EXPECT_EQ(std::tuple(first.name, first.stream, first.other),
            std::tuple(std::string("wait"), native(streams[1]), native(streams[0])));
}

TEST_F(Programs, ItCanRunAndBeReleasedDuringTheHostsOwnCapture) {
  optimize_a_layer();
  run();
  const OnStream mode(new_stream(kGpu1));
  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  EXPECT_THAT(names_of(run()),
              testing::AllOf(testing::Contains("launch"), testing::Not(testing::Contains("launch_graph"))));
  EXPECT_FAILS(API(program_optimize)(program, LIST_OF(input), nullptr), UNSUPPORTED, "call cuda_graph_end first");
  program.reset();
  EXPECT_OK(API(cuda_graph_end)(graph));
}

TEST_F(Programs, ARecordingThatFailsLeavesTheHostsStream) {
  const capi_stream side = new_stream(kGpu1);
  const OnStream mode(side);
  // Only the run shows that masked_fill reads its value from the GPU.
  optimize([](const at::Tensor& x) { return x.masked_fill(x > 0, x.sum()); });
  EXPECT_THAT(names_of(run()), testing::Not(testing::Contains("launch_graph")));
  capi_stream current{};
  ASSERT_OK(capi_stream_current(&kGpu1, &current));
  EXPECT_EQ(current.id, side.id);
}

TEST_F(Programs, OneThatWaitsForTheGpuRunsWithoutAGraph) {
  // Without the number of classes, one_hot reads the largest from the GPU.
  optimize([](const at::Tensor& x) { return at::one_hot(x.to(at::kLong)); });
  EXPECT_THAT(names_of(run()), testing::Not(testing::Contains("launch_graph")));
  EXPECT_EQ(stand_in::open_captures(), 0);
}

}  // namespace
