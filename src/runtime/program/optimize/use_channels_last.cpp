// Makes the convolutions on the CPU keep the channels of a pixel together, which all the fast kernels need.
#include "runtime/program/layers/layer.h"
#include "runtime/program/optimize/passes.h"
#include "runtime/program/optimize/strides.h"

namespace capi::runtime::program {

void use_channels_last(Draft& draft) {
  std::vector<Slot> changed;
  for (Node& node : draft.graph.nodes) {
    if (!node.layer || !node.layer->geometry.window || !node.layer->weight.is_cpu()) continue;
    Layer layer = *node.layer;
    layer.channels_last = true;
    layer.weight = layer.weight.contiguous(at::MemoryFormat::ChannelsLast);
    set_layer(node, std::move(layer));
    changed.push_back(node.results[0].slots[0]);
  }
  restore_strides(draft, changed);
}

}  // namespace capi::runtime::program
