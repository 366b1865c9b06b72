#include "runtime/program/control.h"

#include <ATen/autocast_mode.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>

#include "runtime/program/executor.h"

namespace capi::runtime::program {
namespace {

using Bodies = std::vector<Executor>;

Stack items_of(const c10::IValue& list) { return list.toListRef().vec(); }

Stack joined(Stack first, c10::ArrayRef<c10::IValue> rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Stack without_first(Stack& stack, int count) {
  return {std::make_move_iterator(stack.begin() + count), std::make_move_iterator(stack.end())};
}

bool holds(const c10::IValue& condition) {
  return condition.isTensor() ? condition.toTensor().is_nonzero() : condition.toScalar().toBool();
}

// The flag, and then the body's inputs.
void with_grad_mode(const Bodies& bodies, Stack& stack) {
  const c10::AutoGradMode mode(stack[0].toBool());
  stack = bodies[0].run(without_first(stack, 1));
}

// The type of device, the dtype, whether it is on, whether it caches, and then the body's inputs. Nothing would
// empty a cache of casts, so there is none.
void with_autocast(const Bodies& bodies, Stack& stack) {
  namespace autocast = at::autocast;
  const at::DeviceType type = stack[0].toDevice().type();
  const auto restore = c10::make_scope_exit([type, was_on = autocast::is_autocast_enabled(type),
                                             dtype = autocast::get_autocast_dtype(type),
                                             cached = autocast::is_autocast_cache_enabled()] {
    autocast::set_autocast_enabled(type, was_on);
    autocast::set_autocast_dtype(type, dtype);
    autocast::set_autocast_cache_enabled(cached);
  });
  const at::ScalarType dtype = stack[1].isNone() ? autocast::get_autocast_dtype(type) : stack[1].toScalarType();
  // Python turns it off for any other dtype, apart from float32 on a GPU.
  const bool is_known = dtype == at::kHalf || dtype == at::kBFloat16 || (dtype == at::kFloat && type != at::kCPU);
  autocast::set_autocast_enabled(type, stack[2].toBool() && is_known);
  if (is_known) autocast::set_autocast_dtype(type, dtype);
  autocast::set_autocast_cache_enabled(false);
  stack = bodies[0].run(without_first(stack, 4));
}

// The condition, and the inputs of either branch.
void branch(const Bodies& bodies, Stack& stack) { stack = bodies[holds(stack[0]) ? 0 : 1].run(items_of(stack[1])); }

// The values that are carried from one round to the next, and those that stay the same.
void repeat(const Bodies& bodies, Stack& stack) {
  Stack carried = items_of(stack[0]);
  while (holds(bodies[0].run(joined(carried, stack[1].toListRef())).at(0))) {
    carried = bodies[1].run(joined(std::move(carried), stack[1].toListRef()));
  }
  stack = std::move(carried);
}

// The carried values, the tensors to go through by row, and the values that stay the same. Gives the carried
// values, and then each of the body's other outputs stacked.
void scan(const Bodies& bodies, Stack& stack) {
  Stack carried = items_of(stack[0]);
  const auto carried_count = std::ssize(carried);
  std::vector<std::vector<at::Tensor>> rows;
  for (const c10::IValue& whole : stack[1].toListRef()) rows.push_back(whole.toTensor().unbind());
  TORCH_CHECK(!rows.empty() && !rows[0].empty(), "The program maps or scans over a tensor with no rows");
  std::vector<std::vector<at::Tensor>> columns;
  for (size_t row = 0; row < rows[0].size(); ++row) {
    for (const std::vector<at::Tensor>& pieces : rows) carried.emplace_back(pieces.at(row));
    carried = bodies[0].run(joined(std::move(carried), stack[2].toListRef()));
    TORCH_CHECK(std::ssize(carried) >= carried_count, "The body of a scan gives too few values");
    columns.resize(carried.size() - carried_count);
    for (size_t i = 0; i < columns.size(); ++i) columns[i].push_back(carried[carried_count + i].toTensor());
    carried.resize(carried_count);
  }
  for (const std::vector<at::Tensor>& column : columns) carried.emplace_back(at::stack(column));
  stack = std::move(carried);
}

void map_rows(const Bodies& bodies, Stack& stack) {
  stack.insert(stack.begin(), c10::List<at::Tensor>());
  scan(bodies, stack);
}

struct Control {
  std::string_view name;
  size_t bodies;
  size_t least_operands;
  void (*run)(const Bodies&, Stack&);
};

constexpr Control kControls[] = {{"higher_order::wrap_with_set_grad_enabled", 1, 1, with_grad_mode},
                                 {"higher_order::wrap_with_autocast", 1, 4, with_autocast},
                                 {"higher_order::cond", 2, 2, branch},
                                 {"higher_order::while_loop", 2, 2, repeat},
                                 {"higher_order::map_impl", 1, 2, map_rows},
                                 {"higher_order::scan", 1, 3, scan}};

}  // namespace

Kernel control_kernel(const Node& node) {
  for (const Control& control : kControls) {
    if (control.name != node.target || control.bodies != node.bodies.size() ||
        node.operands.size() < control.least_operands)
      continue;
    return [run = control.run, bodies = std::make_shared<Bodies>(node.bodies.begin(), node.bodies.end())](
               Stack& stack) { run(*bodies, stack); };
  }
  return {};
}

}  // namespace capi::runtime::program
