#include "checks/checks.h"

namespace capi::checks {
namespace {

void item_has_sizes(const Argument& list, size_t place, at::IntArrayRef sizes) {
  const Argument item{list.name, list.value.toListRef()[place]};
  const at::Tensor* const given = item.tensor();
  if (given != nullptr && given->sizes() != sizes) {
    list.refuse("has at ", place, " a tensor of the sizes ", given->sizes(), ", but needs ", sizes);
  }
}

}  // namespace

void packed(const Argument& batch_sizes) {
  elements(batch_sizes, 1);
  contiguous(batch_sizes);
}

Figure batch(const Argument& input, const Argument& batch_first) {
  const at::Tensor* const given = input.tensor();
  if (given != nullptr && given->dim() != 3) input.refuse("has ", given->dim(), " dimensions, but needs 3");
  return size(input, batch_first.value.toBool() ? 0 : 1);
}

Figure first(const Argument& batch_sizes) {
  const at::Tensor given = batch_sizes.values();
  if (!given.defined() || given.numel() == 0 || given.scalar_type() != at::kLong) return {};
  return *given.const_data_ptr<int64_t>();
}

// The state of the cells gives the hidden size. The other state is smaller if the layers have projections.
void lstm_fits(const Argument& input, Figure batch, const Argument& hx, const Argument& params,
               const Argument& has_biases, const Argument& num_layers, const Argument& bidirectional) {
  const c10::ArrayRef<c10::IValue> states = hx.value.toListRef();
  if (states.size() != 2) return;
  const Figure features = size(input, -1);
  const Figure output = size({hx.name, states[0]}, -1);
  const Figure hidden = size({hx.name, states[1]}, -1);
  if (!batch || !features || !output || !hidden) return;
  between(num_layers, 1, count(params));
  const int64_t directions = bidirectional.value.toBool() ? 2 : 1;
  const int64_t cells = num_layers.value.toInt() * directions;
  item_has_sizes(hx, 0, {cells, *batch, *output});
  item_has_sizes(hx, 1, {cells, *batch, *hidden});

  const int64_t biases = has_biases.value.toBool() ? 2 : 0;
  items(params, cells * (2 + biases + (output != hidden ? 1 : 0)));
  size_t next = 0;
  for (int64_t cell = 0; cell < cells; ++cell) {
    item_has_sizes(params, next++, {4 * *hidden, cell < directions ? *features : directions * *output});
    item_has_sizes(params, next++, {4 * *hidden, *output});
    for (int64_t bias = 0; bias < biases; ++bias) item_has_sizes(params, next++, {4 * *hidden});
    if (output != hidden) item_has_sizes(params, next++, {*output, *hidden});
  }
}

void gate_rows(const Argument& params, const Argument& hx, int64_t gates) {
  const Figure hidden = size(hx, -1);
  size_t place = 0;
  for (const c10::IValue& param : params.value.toListRef()) {
    const Argument item{params.name, param};
    if (const Figure given = size(item, -2); hidden && given && *given != gates * *hidden) {
      params.refuse("has at ", place, " a weight of ", *given, " rows, but needs ", gates * *hidden);
    }
    ++place;
  }
}

void lstm_layer_fits(const Argument& input, const Argument& w_ih, const Argument& w_hh, const Argument& b_ih,
                     const Argument& b_hh, const Argument& hx, const Argument& cx, const Argument& hidden_size,
                     const Argument& has_biases) {
  const Figure batch = size(input, 1);
  const Figure features = size(input, 2);
  if (!batch || !features) return;
  between(hidden_size, 1, count(w_hh));
  const int64_t hidden = hidden_size.value.toInt();
  has_sizes(w_ih, {4 * hidden, *features});
  has_sizes(w_hh, {4 * hidden, hidden});
  for (const Argument* bias : {&b_ih, &b_hh}) elements(*bias, when(has_biases, 4 * hidden));
  for (const Argument* state : {&hx, &cx}) elements(*state, *batch * hidden);
  for (const Argument* each : {&input, &w_ih, &w_hh, &b_ih, &b_hh, &hx, &cx}) unexpanded(*each);
}

void attention_fits(const Argument& query, const Argument& key, const Argument& value) {
  const Figure keys = size(key, -2);
  const Figure values = size(value, -2);
  if (keys && values && keys != values)
    value.refuse("has a sequence of ", *values, ", but needs ", *keys, " as ", key.name, " has");
  for (const Argument* each : {&key, &value}) {
    if (size(*each, -3) == 0 && size(query, -3) > 1) each->refuse("has no heads, but needs at least 1");
  }
}

}  // namespace capi::checks
