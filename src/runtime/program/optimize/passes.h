// Each pass is in the file of its name, which says what it does. A pass keeps the results right for every input
// that the signature allows, whichever of the earlier ones have run.
#pragma once

#include "runtime/program/optimize/draft.h"

namespace capi::runtime::program {

void freeze_weights(Draft& draft);
void simplify(Draft& draft);
void remove_in_place(Draft& draft);
void fold_constants(Draft& draft);
void remove_repeated(Draft& draft);
void remove_dead(Draft& draft);
void find_layers(Draft& draft);
void fold_batch_norm(Draft& draft);
void fuse_into_layers(Draft& draft);
void merge_projections(Draft& draft);
void use_channels_last(Draft& draft);
void choose_kernels(Draft& draft);
void plan_buffers(Draft& draft);
void replay_on_gpu(Draft& draft);

struct Pass {
  std::string_view name;
  void (*run)(Draft& draft);
};

// In the order in which they run.
inline constexpr Pass kPasses[] = {{"freeze_weights", freeze_weights},
                                   {"simplify", simplify},
                                   {"remove_in_place", remove_in_place},
                                   {"fold_constants", fold_constants},
                                   {"remove_repeated", remove_repeated},
                                   {"remove_dead", remove_dead},
                                   {"find_layers", find_layers},
                                   {"fold_batch_norm", fold_batch_norm},
                                   {"fuse_into_layers", fuse_into_layers},
                                   {"merge_projections", merge_projections},
                                   {"use_channels_last", use_channels_last},
                                   {"choose_kernels", choose_kernels},
                                   {"plan_buffers", plan_buffers},
                                   {"replay_on_gpu", replay_on_gpu}};

}  // namespace capi::runtime::program
