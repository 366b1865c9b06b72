#include "runtime/program/file/writer.h"

#include <ATen/ops/empty.h>
#include <caffe2/serialize/inline_container.h>

#include "runtime/base/bounds.h"
#include "runtime/base/refusals.h"
#include "runtime/program/file/records.h"
#include "runtime/program/file/tensor_meta.h"
#include "runtime/weights/archive_file.h"
#include "runtime/weights/limits.h"

namespace capi::runtime::program {
namespace {

using Archive = caffe2::serialize::PyTorchStreamWriter;

void write_text(Archive& archive, const std::string& name, const std::string& text) {
  archive.writeRecord(name, text.data(), text.size());
}

// The host may have changed a weight in place, as resize_ or set_data do, after which the file could not be loaded.
void check_weights(const Program& program, const Json& in_graph) {
  weights::StorageDtypes dtypes;
  for (size_t i = 0; i < program.weights.size(); ++i) {
    const at::Tensor& tensor = program.weights[i].tensor;
    const auto refuse = [&](const auto&... what) {
      return InvalidArgument("self", "has the weight '", program.weights[i].name, "', which ", what...);
    };
    if (tensor.is_meta()) throw refuse("is on the meta device, and holds no values");
    if (tensor.layout() != at::kStrided || tensor.is_conj() || tensor.is_neg() || overruns_storage(tensor))
      throw refuse("is not a plain strided tensor");
    if (tensor.dim() > weights::kMostDimensions)
      throw refuse("has more than ", weights::kMostDimensions, " dimensions");
    if (weights::has_ragged_storage(tensor))
      throw refuse("views memory that is no whole number of its elements; clone it");
    dtypes.add(tensor, "self");
    const Json meta = tensor_meta(tensor.scalar_type(), tensor.device(), tensor.sizes(), {}, 0, false);
    const Json& expected = in_graph.at(program.graph().slots[program.graph().inputs[i]].name);
    if (meta["dtype"] != expected.at("dtype") || meta["sizes"] != expected.at("sizes"))
      throw refuse("no longer has the dtype and sizes that the graph needs");
  }
}

// One record for each storage, so that tied weights stay tied.
void write_tensors(Archive& archive, const std::vector<Weight>& weights, bool state_dict) {
  std::map<const c10::StorageImpl*, std::string> records;
  Json index = Json::object();
  for (const Weight& weight : weights) {
    if (weight.in_state_dict != state_dict) continue;
    const at::Tensor& tensor = weight.tensor;
    const auto [record, is_new] =
        records.emplace(tensor.storage().unsafeGetStorageImpl(),
                        (state_dict ? "weight_" : "tensor_") + std::to_string(records.size()));
    if (is_new) {
      const at::Tensor bytes = at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage()).cpu();
      archive.writeRecord(tensor_folder(state_dict) + record->second, bytes.const_data_ptr(), bytes.nbytes());
    }
    index[weight.name] = {
        {"path_name", record->second},
        {"is_param", weight.role == Weight::Role::Parameter},
        {"use_pickle", false},
        {"tensor_meta", tensor_meta(tensor.scalar_type(), weight.saved_device, tensor.sizes(), tensor.strides(),
                                    tensor.storage_offset(), tensor.requires_grad())}};
  }
  write_text(archive, index_record(kUsualModel, state_dict), Json{{"config", index}}.dump());
}

}  // namespace

void write_program(const Program& program, std::string_view path) {
  if (!program.why_unsaved.empty()) throw Unsupported("the program cannot be saved: " + program.why_unsaved);
  std::map<std::string, std::string> records = program.records;
  check_weights(program,
                Json::parse(records.at(graph_record(kUsualModel)))["graph_module"]["graph"]["tensor_values"]);
  records.try_emplace(examples_record(kUsualModel));  // Python needs the record, even if it is empty
  records["archive_format"] = "pt2";
  records["archive_version"] = "0";
  weights::write_archive(path, [&](const weights::WriteBytes& write) {
    Archive archive(write);
    archive.setMinVersion(6);  // which puts the version where Python's reader of this format looks for it
    for (const bool state_dict : {true, false}) write_tensors(archive, program.weights, state_dict);
    for (const auto& [name, text] : records) write_text(archive, name, text);
    archive.writeEndOfFile();
  });
}

}  // namespace capi::runtime::program
