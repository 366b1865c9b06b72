#include <netinet/in.h>
#include <sys/socket.h>
#include <torch/version.h>

#include <chrono>

#include "device/host/host.h"

namespace {

using Group = Held<Managed, capi_m_process_group>;

// Bound and not listening, it is given to no other program, and rank 0 can still take it.
int64_t free_port() {
  const int holder = socket(AF_INET, SOCK_STREAM, 0);
  const int yes = 1;
  setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(holder, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(holder, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

void join_alone(Group& group, double timeout = 60) {
  ASSERT_OK(API(process_group_new)("nccl", "127.0.0.1", free_port(), 0, 1, timeout, group.out()));
}

TEST(Nccl, AGroupWorksOnTheCurrentGpuAloneAndEndsInOrder) {
  Group group;
  int64_t mode = 0;
  ASSERT_OK(capi_mode_enter_device(&kGpu1, &mode));
  join_alone(group);
  ASSERT_OK(capi_mode_leave(mode));
  const TENSOR values(at::arange(3));
  ASSERT_OK(API(process_group_all_reduce)(group, values, CAPI_REDUCE_SUM));
  ASSERT_OK(API(process_group_close)(group));
  std::vector<stand_in::Call> calls = calls_named("nccl");
  std::erase_if(calls, [](const stand_in::Call& call) { return call.name.starts_with("ncclGroup"); });
  std::vector<std::string> expected = {"ncclCommInitRank", "ncclAllReduce", "ncclCommFinalize", "ncclCommDestroy"};
#if TORCH_VERSION_MINOR >= 16  // which destroys the communicator without finalizing it first
  std::erase(expected, "ncclCommFinalize");
#endif
  EXPECT_THAT(names_of(calls), testing::ElementsAreArray(expected));
  EXPECT_THAT(calls, testing::Each(testing::Field(&stand_in::Call::device, 1)));
  EXPECT_SAME(*values, at::arange(3));
  EXPECT_FALSE(stand_in::has_context(0));
}

TEST(Nccl, ASendAndAReceiveGoIntoOneGroup) {
  const int64_t port = free_port();
  const auto be_rank_1 = [port] {
    Group group;
    const int64_t peer = 0;
    ASSERT_OK(API(process_group_new)("nccl", "127.0.0.1", port, 1, 2, 60, group.out()));
    const at::Tensor out = at::empty({3}, at::kCUDA);
    const at::Tensor in = at::empty({3}, at::kCUDA);
    stand_in::take_calls();
    ASSERT_OK(API(process_group_send_receive)(group, LIST_OF(out), &peer, 1, LIST_OF(in), &peer, 1, 0));
    int depth = 0;
    std::vector<std::string> outermost;
    for (const std::string& name : names_of(calls_named("nccl"))) {
      const int change = name == "ncclGroupStart" ? 1 : name == "ncclGroupEnd" ? -1 : 0;
      if (change == 0 || depth == 0 || depth + change == 0) outermost.push_back(name);
      depth += change;
    }
    EXPECT_THAT(outermost, testing::ElementsAre("ncclGroupStart", "ncclSend", "ncclRecv", "ncclGroupEnd"));
  };
  std::fflush(nullptr);
  const pid_t other = fork();
  if (other == 0) {
    be_rank_1();
    _exit(HasFailure() ? 1 : 0);
  }
  Group group;
  ASSERT_OK(API(process_group_new)("nccl", "127.0.0.1", port, 0, 2, 60, group.out()));
  int status = -1;
  waitpid(other, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Nccl, ClosingWithOverdueWorkAbortsAfterTheTimeout) {
  for (const bool by_release : {false, true}) {
    Group group;
    Held<Managed, capi_m_work> work;
    stand_in::set_busy(false);
    join_alone(group, 2);
    const TENSOR values(at::empty({3}, at::kCUDA));
    stand_in::set_busy(true);
    const auto start = std::chrono::steady_clock::now();
    ASSERT_OK(
        API(process_group_all_reduce_async)(group, values, CAPI_REDUCE_SUM, by_release ? nullptr : work.out()));
    stand_in::take_calls();
    if (by_release) {
      group.reset();
    } else {
      ASSERT_OK(API(process_group_close)(group));
      EXPECT_FAILS(API(work_wait)(work), DISTRIBUTED, "");
    }
    EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(2));
    EXPECT_THAT(names_of(calls_named("nccl")), testing::AllOf(testing::Contains("ncclCommAbort"),
                                                              testing::Not(testing::Contains("ncclCommFinalize"))));
  }
}

TEST(Nccl, AGroupIsRefusedInACaptureAndItsReleaseWaits) {
  Group group;
  Graph graph;
  join_alone(group);
  ASSERT_OK(API(cuda_graph_begin)(graph.out()));
  launch_one();
  EXPECT_FAILS(API(process_group_barrier)(group), UNSUPPORTED, "during the capture");
  group.reset();
  ASSERT_OK(API(cuda_graph_end)(graph));
  EXPECT_THAT(names_of(calls_named("nccl")), testing::Contains("ncclCommDestroy"));
}

}  // namespace
