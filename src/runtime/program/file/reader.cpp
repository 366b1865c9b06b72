#include "runtime/program/file/reader.h"

#include <ATen/core/functional.h>
#include <c10/core/InferenceMode.h>

#include "runtime/base/schema_call.h"
#include "runtime/program/file/graph_reader.h"
#include "runtime/program/file/records.h"
#include "runtime/program/file/signature_reader.h"
#include "runtime/weights/blob_reader.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/json.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/load.h"

namespace capi::runtime::program {
namespace {

class ArchiveReader {
 public:
  ArchiveReader(const weights::SharedSource& source, weights::Checksums checksums)
      : source_(source), zip_(weights::open_zip(source, "a .pt2 file", checksums)) {}

  Parts read(std::optional<std::string_view> name, at::Device device, std::vector<std::string>* missing_operators) {
    const std::string model = model_named(name);
    Parts parts;
    const Json exported = json_record(graph_record(model), &parts.records[graph_record(kUsualModel)]);
    check_version(exported.at("schema_version"));
    const Json& graph = exported.at("graph_module").at("graph");
    const Relocation relocation{home_of(graph), device};
    std::set<std::string> missing;
    parts.graph = GraphReader(graph, relocation, missing).graph;
    if (missing_operators != nullptr) {
      missing_operators->assign(missing.begin(), missing.end());
    } else if (!missing.empty()) {
      throw Unsupported(c10::str("'", source_->name(), "' needs operators that this LibTorch lacks: ",
                                 c10::Join(", ", c10::fmap(missing, weights::excerpt)),
                                 ". Load a custom operator first, with operator_load_library"));
    }
    read_signature(exported, relocation, parts);
    read_weights(model, graph.at("tensor_values"), relocation, parts);
    if (missing_operators != nullptr) return parts;
    if (zip_.has(examples_record(model)))
      parts.records[examples_record(kUsualModel)] = weights::read_blob(zip_.record(examples_record(model)));
    for (const std::string& extra : zip_.names_in("extra/"))
      parts.records[extra] = weights::read_blob(zip_.record(extra));
    return parts;
  }

 private:
  std::string model_named(std::optional<std::string_view> name) const {
    std::vector<std::string> models;
    for (const std::string& record : zip_.names_in("models/")) {
      if (record.ends_with(".json"))
        models.push_back(record.substr(std::strlen("models/"), record.size() - graph_record("").size()));
    }
    if (models.empty()) throw source_->error(what_else());
    if (!name && models.size() == 1) return models[0];
    std::string wanted(name.value_or(kUsualModel));
    if (std::ranges::count(models, wanted) > 0) return wanted;
    throw source_->error("has no model named ", weights::excerpt(wanted), ", but has ",
                         c10::Join(", ", c10::fmap(models, weights::excerpt)));
  }

  const char* what_else() const {
    if (!zip_.names_in("data/aotinductor/").empty()) return "is a compiled package; load it with aoti_model_load";
    if (zip_.has("constants.pkl")) return "is a TorchScript model; load it with script_module_load";
    if (zip_.has("data.pkl")) return "holds only weights; load it with weights_load";
    if (zip_.has("serialized_exported_program.json"))
      return "is in the format of PyTorch 2.7 or earlier; load and save it in a newer Python";
    return "is a zip archive, but torch.export.save did not write it";
  }

  Json json_record(const std::string& name, std::string* text = nullptr) const {
    if (!zip_.has(name)) {
      throw source_->error("lacks ", weights::excerpt(name),
                           ". If PyTorch 2.8 or earlier wrote it, load and save it in a newer Python");
    }
    const weights::Blob blob = zip_.record(name);
    if (blob.size > weights::kLargestHeader)
      throw source_->error("has ", weights::excerpt(name), " beyond the limit of ", weights::kLargestHeader,
                           " bytes");
    std::string own;
    std::string& bytes = text != nullptr ? *text : own;
    bytes = weights::read_blob(blob);
    // For its limit on nesting, and its message.
    weights::walk_json(*weights::in_memory(source_->name(), bytes), 0, blob.size, weights::excerpt(name).c_str(),
                       [](weights::JsonPath, const weights::JsonValue&) {});
    return Json::parse(bytes);
  }

  // A new minor version only adds to the schema, and what this reader does not know it refuses by name.
  void check_version(const Json& version) const {
    if (integer_in(version.at("major")) == kSchemaMajor) return;
    throw Unsupported(c10::str("'", source_->name(), "' has the schema version ", integer_in(version["major"]), ".",
                               integer_in(version.at("minor")), ", but this release reads only ", kSchemaMajor,
                               ".x"));
  }

  static at::DeviceType home_of(const Json& graph) {
    for (const Json& meta : graph.at("tensor_values")) {
      if (meta.at("device").at("type") != "cpu" && meta["device"]["type"] != "meta")
        return device_in(meta["device"]).type();
    }
    return at::kCPU;
  }

  static std::vector<int64_t> static_sizes(const Json& json) {
    return c10::fmap(list_in(json), [](const Json& size) { return integer_in(size.at("as_int")); });
  }

  weights::Part part_of(const Weight& weight, const Json& payload) {
    const std::string name = weights::excerpt(weight.name);
    if (payload.at("use_pickle").get<bool>())
      throw Unsupported("the weight " + name + " is of a subclass of Tensor, which only Python can load");
    const Json& meta = payload.at("tensor_meta");
    const std::string record = tensor_folder(weight.in_state_dict) + text_in(payload.at("path_name"));
    std::shared_ptr<const weights::Blob>& blob = blobs_[record];
    if (!blob) blob = std::make_shared<weights::Blob>(zip_.record(record));
    const weights::Part part{blob, enum_in<at::ScalarType>(meta.at("dtype")), static_sizes(meta.at("sizes")),
                             static_sizes(meta.at("strides")), integer_in(meta.at("storage_offset").at("as_int"))};
    const auto is_negative = [](int64_t number) { return number < 0; };
    if (part.sizes.size() != part.strides.size() || std::ssize(part.sizes) > weights::kMostDimensions ||
        part.offset < 0 || std::ranges::any_of(part.sizes, is_negative) ||
        std::ranges::any_of(part.strides, is_negative)) {
      throw Corrupt("the weight ", name, " has impossible sizes or strides");
    }
    const std::optional<int64_t> bytes = part.bytes_spanned();
    if (!bytes || *bytes > blob->size ||
        part.offset > (blob->size - *bytes) / static_cast<int64_t>(c10::elementSize(part.dtype))) {
      throw Corrupt("the weight ", name, " needs more than the ", blob->size, " bytes of its record");
    }
    return part;
  }

  void read_weights(const std::string& model, const Json& in_graph, const Relocation& relocation, Parts& parts) {
    const std::array indexes = {json_record(index_record(model, false)), json_record(index_record(model, true))};
    weights::Catalog catalog(source_);
    // Weights that are the same view of one record are tied.
    std::map<std::tuple<const void*, at::ScalarType, std::vector<int64_t>, std::vector<int64_t>, int64_t,
                        Weight::Role, bool>,
             size_t>
        views;
    std::vector<std::pair<size_t, bool>> places;
    for (Weight& weight : parts.weights) {
      const Json& index = indexes.at(weight.in_state_dict ? 1 : 0).at("config");
      if (!index.contains(weight.name)) throw Corrupt("it lacks the weight ", weights::excerpt(weight.name));
      const weights::Part part = part_of(weight, index[weight.name]);
      const Json& meta = index[weight.name]["tensor_meta"];
      const Json& expected = in_graph.at(parts.graph.slots[parts.graph.inputs[places.size()]].name);
      if (expected.at("dtype") != meta["dtype"] || expected.at("sizes") != meta["sizes"]) {
        throw Corrupt("the weight ", weights::excerpt(weight.name),
                      " has another dtype or other sizes than the graph needs");
      }
      weight.saved_device = device_in(meta.at("device"));
      const bool trains = weight.role == Weight::Role::Parameter && meta.at("requires_grad").get<bool>();
      // Python gives all empty tensors one record.
      const void* const storage = part.bytes_spanned() == 0 ? static_cast<const void*>(&weight) : part.blob.get();
      const auto [view, is_new] = views.try_emplace(
          {storage, part.dtype, part.sizes, part.strides, part.offset, weight.role, trains}, views.size());
      if (is_new) catalog.add({.name = std::to_string(view->second), .parts = {part}, .sizes = part.sizes});
      places.emplace_back(view->second, trains);
    }
    std::vector<at::Tensor> tensors = weights::load_all(catalog, relocation.target);
    for (size_t i = 0; i < places.size(); ++i) {
      at::Tensor& tensor = tensors[places[i].first];
      tensor = tensor.to(relocation(parts.weights[i].saved_device));
      if (places[i].second && (tensor.is_floating_point() || tensor.is_complex())) tensor.set_requires_grad(true);
      parts.weights[i].tensor = tensor;
    }
  }

  const weights::SharedSource& source_;
  weights::Zip zip_;
  std::map<std::string, std::shared_ptr<const weights::Blob>> blobs_;
};

}  // namespace

Parts read_program(const weights::SharedSource& source, std::optional<std::string_view> name, at::Device device,
                   std::vector<std::string>* missing_operators, weights::Checksums checksums) {
  const c10::InferenceMode not_inference(false);  // so that it can be trained later
  try {
    return ArchiveReader(source, checksums).read(name, device, missing_operators);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    throw source->error("is corrupt: its JSON does not follow the schema of torch.export: ",
                        weights::excerpt(message.substr(message.find(']') + 2)));
  } catch (const std::invalid_argument& failure) {
    throw source->error("is corrupt: ", failure.what());
  } catch (const Mismatch& failure) {
    throw source->error("is corrupt: it writes to an input, but ", failure.what());
  }
}

}  // namespace capi::runtime::program
