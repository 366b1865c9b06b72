#include "declared/weights/value_files.h"

#include <ATen/core/jit_type.h>
#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/serialization/pickler.h>

#include "runtime/base/capturing.h"
#include "runtime/base/nested_values.h"
#include "runtime/base/transformed.h"
#include "runtime/weights/archive_file.h"
#include "runtime/weights/pickle/pickled_value.h"

namespace capi::runtime {
namespace {

// The pickler writes a list of ints or of tensors as a call of TorchScript's, which torch.load refuses by default.
c10::IValue with_plain_lists(const c10::IValue& value) {
  if (value.isList()) {
    const c10::impl::GenericList list(c10::AnyType::get());
    for (const c10::IValue& item : value.toListRef()) list.push_back(with_plain_lists(item));
    return list;
  }
  if (value.isTuple())
    return c10::ivalue::Tuple::create(c10::fmap(value.toTupleRef().elements(), with_plain_lists));
  if (value.isGenericDict()) {
    const c10::impl::GenericDict dict(value.toGenericDict().keyType(), c10::AnyType::get());
    for (const auto& entry : value.toGenericDict())
      dict.insert(with_plain_lists(entry.key()), with_plain_lists(entry.value()));
    return dict;
  }
  if (value.isTensor()) {
    if (!value.toTensor().defined()) return {};
    weights::need_picklable(value.toTensor(), "self");
  } else if (!value.isNone() && !value.isScalar() && !value.isString() && !value.isDevice()) {
    throw InvalidArgument("self", "holds an object of the type ", value.type()->repr_str(),
                          ", which cannot be saved");
  }
  return value;
}

}  // namespace

void value_save(Value& self, std::string_view path) {
  refuse_in_a_capture("Saving");
  refuse_in_a_transform("Saving");
  check_expansion(self.boxed);
  std::string pickle;
  torch::jit::Pickler pickler([&](const char* bytes, size_t count) { pickle.append(bytes, count); }, nullptr,
                              nullptr, nullptr, nullptr, /*tag_aggregates=*/false);
  pickler.protocol();
  pickler.pushIValue(with_plain_lists(self.boxed));
  pickler.stop();
  weights::write_archive(path, [&](const weights::WriteBytes& write) {
    caffe2::serialize::PyTorchStreamWriter archive(write);
    archive.writeRecord("data.pkl", pickle.data(), pickle.size());
    size_t key = 0;
    for (const at::Tensor& tensor : pickler.tensorData()) {
      const torch::jit::WriteableTensorData storage = torch::jit::getWriteableTensorData(tensor);
      archive.writeRecord("data/" + std::to_string(key++), storage.data(), storage.sizeInBytes());
    }
    archive.writeEndOfFile();
  });
}

Ref<Value> value_load(std::string_view path, std::optional<at::Device> device) {
  const OutsideTransforms plain;
  return weights::load_value(weights::open_file(std::string(path)), device.value_or(at::kCPU));
}

}  // namespace capi::runtime
