// The names of the records in a .pt2 archive.
#pragma once

#include <string>

namespace capi::runtime::program {

inline constexpr const char* kUsualModel = "model";  // the only one that torch.export.load opens

inline std::string graph_record(const std::string& model) { return "models/" + model + ".json"; }
inline std::string examples_record(const std::string& model) { return "data/sample_inputs/" + model + ".pt"; }

// The state_dict has one folder, and the other tensors another. Each has an index.
inline std::string tensor_folder(bool state_dict) { return state_dict ? "data/weights/" : "data/constants/"; }
inline std::string index_record(const std::string& model, bool state_dict) {
  return tensor_folder(state_dict) + model + (state_dict ? "_weights_config.json" : "_constants_config.json");
}

}  // namespace capi::runtime::program
