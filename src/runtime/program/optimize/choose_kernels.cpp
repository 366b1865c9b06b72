// Times each way to compute a layer on the example, and keeps the fastest with its packed weights. The same goes
// for the operators that we have a kernel for.
#include <ATen/ops/ones.h>
#include <chrono>
#include <ranges>

#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"
#include "runtime/program/optimize/passes.h"

namespace capi::runtime::program {
namespace {

struct Way {
  const char* name;
  bool is_own;
  std::function<Kernel()> prepare;  // gives an empty kernel if the way does not apply
};

bool has_other_ways(const Node& node) {
  return node.layer || node.target == "aten::scaled_dot_product_attention" || node.target == "aten::layer_norm" ||
         node.target == "aten::max_pool2d";
}

// The first is what the node does now.
std::vector<Way> ways_for(const Node& node, const Stack& arguments, const at::Tensor& result) {
  if (node.op) {
    const auto own = [&](auto make) { return [&, make] { return make(node, arguments, result); }; };
    return {{"aten", false, [op = *node.op] { return [op](Stack& stack) { op.callBoxed(stack); }; }},
            {"attention", true, own(own_attention)},
            {"layer_norm", true, own(own_layer_norm)},
            {"max_pool2d", true, own(own_max_pool)}};
  }
  const auto by = [&layer = *node.layer](auto way, auto... more) {
    return [&layer, way, more...] {
      Compute compute = way(layer, more...);
      return compute ? layer_kernel(layer, std::move(compute)) : Kernel();
    };
  };
  const at::IntArrayRef sizes = arguments[kInput].toTensor().sizes();
  return {{"aten", false, by(by_aten)},
          {"onednn", false, by(by_onednn, sizes)},
          {"mkl", false, by(by_mkl, sizes)},
          {"product", true, by(by_product)},
          {"winograd2", true, by(by_winograd, 2)},
          {"winograd4", true, by(by_winograd, 4)},
          {"depthwise", true, by(by_depthwise)}};
}

// Nodes with the same key get the same way.
std::string timing_key(const Node& node, const Stack& arguments, const at::Tensor& result) {
  std::string key = c10::str(node.target, result.sizes(), result.strides());
  for (const c10::IValue& argument : arguments)
    key += argument.isTensor() ? c10::str(argument.toTensor().sizes(), argument.toTensor().strides())
                               : c10::str(argument, ",");
  if (node.layer) key += c10::str(node.layer->weight.sizes(), static_cast<int>(node.layer->finish.activation));
  return key;
}

class Stopwatch {
 public:
  // In a run, the other layers push each layer's weights out of the caches. Reading as much memory does so here.
  explicit Stopwatch(const Graph& graph) {
    constexpr int64_t kFitsAnyCache = 250'000;
    constexpr int64_t kFillsAnyCache = 12'000'000;
    int64_t floats = 0;
    for (const Node& node : graph.nodes)
      floats += node.layer && node.layer->weight.is_cpu() ? node.layer->weight.numel() : 0;
    if (floats > kFitsAnyCache) other_weights_ = at::ones({std::min(floats, kFillsAnyCache)}, at::kFloat);
  }

  // The kernels take turns, so that noise meets them alike. One that is far behind drops out.
  [[nodiscard]] size_t fastest(const std::vector<Way>& ways, const std::vector<Kernel>& kernels,
                               const Stack& arguments) const {
    constexpr int kRounds = 5;
    constexpr double kWithBuffer = 0.95;  // in a run, our own kernels need not allocate
    std::vector<double> best(kernels.size(), INFINITY);
    for (int round = 0; round < kRounds; ++round) {
      const double limit = round < 2 ? INFINITY : 1.25 * std::ranges::min(best);
      const auto is_in = [&](size_t i) { return kernels[i] && best[i] <= limit; };
      if (std::ranges::count_if(std::views::iota(size_t{0}, kernels.size()), is_in) < 2) break;
      for (size_t i = 0; i < kernels.size(); ++i) {
        if (is_in(i))
          best[i] = std::min(best[i], seconds(kernels[i], arguments) * (ways[i].is_own ? kWithBuffer : 1));
      }
    }
    return std::ranges::min_element(best) - best.begin();
  }

 private:
  [[nodiscard]] double seconds(const Kernel& kernel, const Stack& arguments) const {
    using Clock = std::chrono::steady_clock;
    if (other_weights_.defined()) other_weights_.sum();
    const Clock::time_point start = Clock::now();
    int runs = 0;
    do {
      Stack stack = arguments;
      kernel(stack);
      ++runs;
    } while (!other_weights_.defined() && Clock::now() - start < std::chrono::microseconds(200));
    return std::chrono::duration<double>(Clock::now() - start).count() / runs;
  }

  at::Tensor other_weights_;
};

// Empty unless the way gives the expected result. Winograd's transforms lose about a digit, and more with some
// weights.
Kernel tried(const Way& way, Stack stack, const at::Tensor& expected) {
  constexpr double kTolerance = 3e-5;
  if (way.is_own && own_kernels() == nullptr) return {};
  try {
    Kernel kernel = way.prepare();
    if (!kernel) return {};
    kernel(stack);
    const auto largest = expected.nan_to_num(0, 0, 0).abs().max().item<double>();
    return stack[0].toTensor().allclose(expected, 0, kTolerance * largest, /*equal_nan=*/true) ? kernel : Kernel();
  } catch (const c10::Error&) {
    return {};  // oneDNN and MKL refuse some shapes
  }
}

}  // namespace

void choose_kernels(Draft& draft) {
  const Stopwatch stopwatch(draft.graph);
  std::map<std::string, size_t> winners;
  // The run has a graph of its own, whose plain weights go when it ends.
  std::ignore = Executor(std::make_shared<Graph>(draft.graph))
                    .run(draft.example(), [&](size_t place, const Stack& arguments, const Stack& results) {
                      Node& node = draft.graph.nodes[place];
                      if (!has_other_ways(node) || results.size() != 1 || !results[0].isTensor()) return;
                      const at::Tensor& result = results[0].toTensor();
                      if (!result.defined() || !result.is_cpu() || result.scalar_type() != at::kFloat ||
                          result.layout() != at::kStrided || result.is_nested() || result.numel() == 0)
                        return;
                      const std::vector<Way> ways = ways_for(node, arguments, result);
                      const std::string key = timing_key(node, arguments, result);
                      std::vector<Kernel> kernels(ways.size());
                      for (size_t i = 0; i < ways.size(); ++i) {
                        if (winners.contains(key) && winners[key] != i) continue;
                        kernels[i] = i == 0 ? ways[i].prepare() : tried(ways[i], arguments, result);
                      }
                      if (!winners.contains(key)) winners[key] = stopwatch.fastest(ways, kernels, arguments);
                      const size_t winner = winners[key];
                      if (winner == 0 || !kernels[winner]) return;
                      node.target = (node.layer ? node.target + "." : "capi::") + ways[winner].name;
                      node.kernel = kernels[winner];
                      node.takes_buffer = ways[winner].is_own;
                      node.op.reset();
                      node.layer.reset();
                    });
}

}  // namespace capi::runtime::program
