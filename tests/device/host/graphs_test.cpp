#include <c10/core/GradMode.h>

#include <thread>

#include "device/host/host.h"

namespace {

class Graphs : public NoLeaks {
 protected:
  // A step with a temporary of that size, and a product.
  static void step(int64_t bytes) {
    TENSOR temporary;
    ASSERT_OK(allocate(bytes, temporary.out()));
    temporary.reset();
    const at::Tensor matrix = at::empty({8, 8}, at::kCUDA);
    matrix.mm(matrix);
  }

  static void capture(Graph& graph, int64_t bytes = 1) {
    ASSERT_OK(API(cuda_graph_begin)(graph.out()));
    step(bytes);
    ASSERT_OK(API(cuda_graph_end)(graph));
  }

  static void expect_that_all_works(const void* stream = nullptr) {
    const stand_in::Call launch = launch_one();
    EXPECT_FALSE(launch.captured);
    EXPECT_EQ(launch.stream, stream);
    EXPECT_EQ(stand_in::open_captures(), 0);
    at::rand({2}, at::kCUDA);
    Graph next;
    capture(next);
  }

  void SetUp() override { step(1); }
};

TEST_F(Graphs, AReleaseDuringACaptureWaitsForItsEnd) {
  Graph old;
  Graph graph;
  capture(old);
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  step(1);
  old.reset();
  ASSERT_OK(capi_cuda_memory_trim());
  EXPECT_EQ(stand_in::live_graphs(), 1);
  ASSERT_OK(API(cuda_graph_end)(graph));
  EXPECT_EQ(stand_in::live_graphs(), 1);
  graph.reset();
  EXPECT_EQ(stand_in::live_graphs(), 0);
}

TEST_F(Graphs, AStepThatFillsMostOfTheGpuCanBeCapturedAfterItHasRun) {
  Graph graph;
  step(50 * kGigabyte);
  capture(graph, 50 * kGigabyte);
}

TEST_F(Graphs, CapturingAgainAndAgainKeepsMemoryFlat) {
  std::vector<int64_t> held;
  for (int i = 0; i < 5; ++i) {
    Graph graph;
    capture(graph, 10 * kGigabyte);
    graph.reset();
    ASSERT_OK(capi_cuda_memory_trim());
    held.push_back(stand_in::device_bytes(0));
  }
  EXPECT_THAT(held, testing::Each(held[0]));
  EXPECT_LT(held[0], kGigabyte);
}

TEST_F(Graphs, LeavingTheScopeAbandonsTheCapture) {
  int64_t scope = 0;
  capi_m_cuda_graph graph = nullptr;
  ASSERT_OK(capi_m_scope_enter(&scope));
  ASSERT_OK(API(cuda_graph_begin)(&graph));
  EXPECT_TRUE(launch_one().captured);
  ASSERT_OK(capi_m_scope_leave(scope));
  expect_that_all_works();
}

TEST_F(Graphs, AnAbandonedCaptureLeavesTheModesAroundAndWithinIt) {
  const capi_stream side = new_stream(kGpu0);
  const OnStream outer(side);
  Graph graph;
  int64_t inner = 0;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  ASSERT_OK(capi_mode_enter_no_grad(&inner));
  graph.reset();
  EXPECT_FALSE(c10::GradMode::is_enabled());
  expect_that_all_works(native(side));
  ASSERT_OK(capi_mode_leave(inner));
  EXPECT_TRUE(c10::GradMode::is_enabled());
}

TEST_F(Graphs, AFinalizerOnAnotherThreadAbandonsItAtTheNextCall) {
  Graph graph;
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  std::thread([&] { graph.reset(); }).join();
  expect_that_all_works();
}

TEST_F(Graphs, TheEndOfItsThreadAbandonsIt) {
  Graph graph;
  std::thread([&] {
    EXPECT_OK(API(cuda_graph_begin)(graph.out()));
    EXPECT_TRUE(launch_one().captured);
  }).join();
  EXPECT_REFUSED(API(cuda_graph_end)(graph), "was abandoned");
  EXPECT_REFUSED(API(cuda_graph_replay)(graph), "was abandoned");
  expect_that_all_works();
}

TEST_F(Graphs, TheEndOfItsContextAbandonsIt) {
  capi_context* context = nullptr;
  Graph graph;
  ASSERT_OK(capi_context_new(&context));
  ASSERT_OK(capi_context_switch(context, nullptr));
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  ASSERT_OK(capi_context_switch(nullptr, nullptr));
  capi_context_release(context);
  expect_that_all_works();
}

TEST_F(Graphs, AllWorksAfterASpoiledCaptureEndsOrIsAbandoned) {
  for (const bool ends : {true, false}) {
    Graph graph;
    ASSERT_OK(API(cuda_graph_begin)(graph.out()));
    step(kGigabyte);
    EXPECT_FAILS(capi_cuda_synchronize(nullptr), RUNTIME, "capturing");
    if (ends) {
      EXPECT_FAILS(API(cuda_graph_end)(graph), RUNTIME, "previous error during capture");
    }
    graph.reset();
    expect_that_all_works();
    ASSERT_OK(capi_cuda_memory_trim());
    EXPECT_LT(stand_in::device_bytes(0), kGigabyte);
  }
}

TEST_F(Graphs, EachReplayAdvancesTheHostsOwnGenerators) {
  std::array<GENERATOR, 2> generators;
  Graph graph;
  const TENSOR numbers(at::empty({8}, at::kCUDA));
  const auto state_of = [](const GENERATOR& generator) {
    TENSOR state;
    EXPECT_OK(API(generator_state)(generator, state.out()));
    return *state;
  };
  ASSERT_OK(API(generator_new)(&kGpu0, generators[0].out()));
  ASSERT_OK(API(generator_clone)(generators[0], generators[1].out()));
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  for (const GENERATOR& generator : generators)
    ASSERT_OK(API(tensor_uniform__ddG)(numbers, 0, 1, generator, nullptr));
  ASSERT_OK(API(cuda_graph_end)(graph));

  const at::Generator twin = at::detail::getCUDAHooks().getNewGenerator(0);
  for (int i = 0; i < 2; ++i) {
    ASSERT_OK(API(cuda_graph_replay)(graph));
    (*numbers).uniform_(0, 1, twin);
    for (const GENERATOR& generator : generators) EXPECT_SAME(state_of(generator), twin.get_state());
  }
}

TEST_F(Graphs, OneFromInferenceModeCanBeFollowedByOneOutsideIt) {
  std::array<Graph, 2> graphs;
  {
    const c10::InferenceMode mode;
    capture(graphs[0]);
  }
  capture(graphs[1]);
  for (const Graph& graph : graphs) EXPECT_OK(API(cuda_graph_replay)(graph));
}

}  // namespace
