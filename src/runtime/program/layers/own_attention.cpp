// scaled_dot_product_attention, with a task for each head. The scores of a block of queries stay in the cache.
#include <cmath>

#include "runtime/program/dim_order.h"
#include "runtime/program/layers/tasks.h"
#include "runtime/program/layers/ways.h"

namespace capi::runtime::program {
namespace {

enum AttentionOperand : uint8_t { kQuery, kKey, kValue, kMask, kDropout, kIsCausal, kScale };

// Each has the sizes [batch, heads, length, features].
bool is_ordinary_attention(const Stack& stack) {
  const auto is_ordinary = [&](const c10::IValue& value) {
    const at::Tensor& tensor = value.toTensor();
    return tensor.dim() == 4 && tensor.numel() > 0 && tensor.stride(3) == 1 && !tensor.is_neg() &&
           tensor.sizes().slice(0, 2) == stack[kQuery].toTensor().sizes().slice(0, 2);
  };
  return std::all_of(stack.begin(), stack.begin() + kMask, is_ordinary) && stack[kDropout].toDouble() == 0 &&
         stack[kKey].toTensor().size(3) == stack[kQuery].toTensor().size(3) &&
         stack[kKey].toTensor().size(2) == stack[kValue].toTensor().size(2);
}

void attend(const Stack& stack, const at::Tensor& result) {
  constexpr int64_t kBlock = 48;
  const kernels::Kernels& own = *own_kernels();
  const at::Tensor& query = stack[kQuery].toTensor();
  const at::Tensor& key = stack[kKey].toTensor();
  const at::Tensor& value = stack[kValue].toTensor();
  const int64_t heads = query.size(1);
  const int64_t queries = query.size(2);
  const int64_t depth = query.size(3);
  const int64_t keys = key.size(2);
  const int64_t features = value.size(3);
  const auto scale = static_cast<float>(stack[kScale].isNone() ? 1 / std::sqrt(depth) : stack[kScale].toDouble());
  const bool is_causal = stack[kIsCausal].toBool();
  at::Tensor mask = stack[kMask].isTensor() ? stack[kMask].toTensor() : at::Tensor();
  if (mask.defined()) {
    mask = mask.expand({query.size(0), heads, queries, keys});
    if (mask.stride(3) != 1 || mask.is_neg()) mask = plain(mask);
  }
  const bool is_flags = mask.defined() && mask.scalar_type() == at::kBool;
  const float* const added = mask.defined() && !is_flags ? mask.const_data_ptr<float>() : nullptr;
  const bool* const allowed = is_flags ? mask.const_data_ptr<bool>() : nullptr;

  const int64_t line = pieces(keys, own.panel_width) * own.panel_width;
  const int64_t room = (line * (depth + kBlock)) + (pieces(features, own.panel_width) * own.panel_width * keys);
  const int64_t workers = workers_for(query.numel() * (keys + 32) * 2);
  const Scratch scratch(room * workers);
  run_tasks(query.size(0) * heads, workers, [&](int64_t task, int64_t worker) {
    const auto start = [&](const at::Tensor& tensor, int64_t row = 0) {
      return (task / heads * tensor.stride(0)) + (task % heads * tensor.stride(1)) + (row * tensor.stride(2));
    };
    float* const packed_keys = scratch.data() + (worker * room);
    float* const scores = packed_keys + (line * depth);
    float* const packed_values = scores + (line * kBlock);
    own.pack(key.const_data_ptr<float>() + start(key), depth, 1, keys, key.stride(2), packed_keys);
    own.pack(value.const_data_ptr<float>() + start(value), keys, value.stride(2), features, 1, packed_values);
    for (int64_t first = 0; first < queries; first += kBlock) {
      const int64_t rows = std::min(kBlock, queries - first);
      own.multiply({query.const_data_ptr<float>() + start(query, first),
                    rows,
                    query.stride(2),
                    depth,
                    packed_keys,
                    {scores, line, line}});
      for (int64_t row = 0; row < rows; ++row) {
        float* const weights = scores + (row * line);
        const int64_t seen = is_causal ? std::min(keys, first + row + 1) : keys;
        const int64_t in_mask = mask.defined() ? start(mask, first + row) : 0;
        own.softmax(weights, seen, scale, added != nullptr ? added + in_mask : nullptr,
                    allowed != nullptr ? allowed + in_mask : nullptr);
        std::fill(weights + seen, weights + keys, 0);
      }
      own.multiply({scores,
                    rows,
                    line,
                    keys,
                    packed_values,
                    {result.mutable_data_ptr<float>() + start(result, first), result.stride(2), features}});
    }
  });
}

}  // namespace

Kernel own_attention(const Node& node, const Stack& arguments, const at::Tensor& result) {
  if (!node.op || node.target != "aten::scaled_dot_product_attention" || !is_ordinary_attention(arguments))
    return {};
  // The result lies in memory as LibTorch's does.
  const std::vector<int64_t> order = dim_order_of(result.strides());
  if (order.back() != 3) return {};
  return [op = *node.op, order, operands = arguments.size()](Stack& stack) {
    const at::Tensor buffer = stack.size() > operands ? stack.back().toTensor() : at::Tensor();
    stack.resize(operands);
    if (!is_ordinary_attention(stack)) return op.callBoxed(stack);
    at::DimVector sizes(stack[kQuery].toTensor().sizes());
    sizes[3] = stack[kValue].toTensor().size(3);
    at::Tensor attended = result_in(buffer, sizes);
    at::DimVector strides(4, 1);
    for (size_t i = 3; i-- > 0;) strides[order[i]] = strides[order[i + 1]] * sizes[order[i + 1]];
    attended.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
    attend(stack, attended);
    stack.assign(1, std::move(attended));
  };
}

}  // namespace capi::runtime::program
