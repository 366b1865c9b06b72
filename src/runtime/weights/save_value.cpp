// A nested value as torch.save writes it. LibTorch's pickler writes the numbers, strings and most tensors. It would
// write containers, sparse tensors and the newer dtypes in forms that torch.load refuses, so those are written
// here.
#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/serialization/pickler.h>

#include <algorithm>
#include <array>
#include <map>

#include "runtime/weights/archive_file.h"
#include "runtime/weights/pickle/pickle_writer.h"
#include "runtime/weights/saving.h"

namespace capi::runtime::weights {
namespace {

// LibTorch's pickler names a dtype by a class such as torch.FloatStorage. Python has one only for these.
bool has_storage_class(at::ScalarType dtype) {
  constexpr std::array kOlder = {at::kBool,         at::kByte,          at::kChar,  at::kShort,
                                 at::kInt,          at::kLong,          at::kHalf,  at::kBFloat16,
                                 at::kComplexFloat, at::kComplexDouble, at::kFloat, at::kDouble};
  return c10::isQIntType(dtype) || std::ranges::find(kOlder, dtype) != kOlder.end();
}

class ValueWriter {
 public:
  void write(const c10::IValue& value) {
    if (value.isList()) {
      pickle_.bytes += "](";
      for (const c10::IValue& item : value.toListRef()) write(item);
      pickle_.bytes += 'e';
    } else if (value.isTuple()) {
      pickle_.bytes += '(';
      for (const c10::IValue& item : value.toTupleRef().elements()) write(item);
      pickle_.bytes += 't';
    } else if (value.isGenericDict()) {
      pickle_.bytes += "}(";
      for (const auto& entry : value.toGenericDict()) {
        write(entry.key());
        write(entry.value());
      }
      pickle_.bytes += 'u';
    } else if (value.isTensor()) {
      write_tensor(value.toTensor());
    } else if (value.isString() && !is_text(value.toStringRef())) {
      throw InvalidArgument("self", "holds the string ", excerpt(value.toStringRef()), ", which is not UTF-8");
    } else if (value.isNone() || value.isScalar() || value.isString() || value.isDevice()) {
      by_libtorch(value);
    } else {
      throw InvalidArgument("self", "holds an object of the type ", value.type()->repr_str(),
                            ", which cannot be saved");
    }
  }

  void finish(const WriteBytes& out) {
    pickle_.bytes += '.';
    caffe2::serialize::PyTorchStreamWriter archive(out);
    archive.writeRecord("data.pkl", pickle_.bytes.data(), pickle_.bytes.size());
    size_t key = 0;
    for (const at::Tensor& tensor : pickler_.tensorData()) {
      const torch::jit::WriteableTensorData storage = torch::jit::getWriteableTensorData(tensor);
      archive.writeRecord("data/" + std::to_string(key++), storage.data(), storage.sizeInBytes());
    }
    for (size_t i = 0; i < copied_.size(); ++i) {
      const TensorBytes data(copied_[i]);
      archive.writeRecord("data/" + key_of_copy(i), data.bytes.data(), data.bytes.size());
    }
    archive.writeEndOfFile();
  }

 private:
  static std::string key_of_copy(size_t place) { return "copy" + std::to_string(place); }

  // The pickler hands over its buffer only when it ends a pickle, so that last opcode is taken off again.
  void by_libtorch(const c10::IValue& value) {
    pickler_.pushIValue(value);
    pickler_.stop();
    pickle_.bytes.pop_back();
  }

  void write_tensor(const at::Tensor& tensor) {
    if (!tensor.defined()) return by_libtorch({});
    need_savable(tensor, "self");
    const bool is_strided = tensor.layout() == at::kStrided;
    if (is_strided && has_storage_class(tensor.scalar_type()) && !has_ragged_storage(tensor)) {
      dtypes_.add(tensor, "self");
      return by_libtorch(tensor);
    }
    // Python can restore requires_grad for the others only if they are parameters.
    if (tensor.requires_grad()) {
      pickle_.global("torch._utils", "_rebuild_parameter");
      pickle_.bytes += '(';
    }
    is_strided ? write_copy(tensor) : write_sparse(tensor.detach());
    if (tensor.requires_grad()) {
      pickle_.gradient(true);
      pickle_.bytes += "tR";
    }
  }

  void write_copy(const at::Tensor& tensor) {
    const auto [place, is_new] = places_.emplace(tensor.unsafeGetTensorImpl(), copied_.size());
    if (is_new) copied_.push_back(tensor);
    pickle_.tensor(tensor, key_of_copy(place->second), tensor.device());
  }

  void write_sparse(const at::Tensor& tensor) {
    pickle_.global("torch._utils", "_rebuild_sparse_tensor");
    pickle_.bytes += '(';
    pickle_.global("torch.serialization", "_get_layout");
    pickle_.bytes += '(';
    pickle_.text(sparse_layouts().at(tensor.layout()));
    pickle_.bytes += "tR(";
    const bool by_rows = tensor.layout() == at::kSparseCsr || tensor.layout() == at::kSparseBsr;
    if (tensor.is_sparse()) {
      write_tensor(tensor._indices().contiguous());
      write_tensor(tensor._values());
    } else {
      write_tensor((by_rows ? tensor.crow_indices() : tensor.ccol_indices()).contiguous());
      write_tensor((by_rows ? tensor.col_indices() : tensor.row_indices()).contiguous());
      write_tensor(tensor.values());
    }
    pickle_.integers(tensor.sizes());
    if (tensor.is_sparse()) pickle_.boolean(tensor.is_coalesced());
    pickle_.bytes += "ttR";
  }

  PickleWriter pickle_;
  torch::jit::Pickler pickler_{[this](const char* bytes, size_t count) { pickle_.bytes.append(bytes, count); },
                               nullptr,
                               nullptr,
                               nullptr,
                               nullptr,
                               /*tag_aggregates=*/false};
  StorageDtypes dtypes_;
  std::vector<at::Tensor> copied_;
  std::map<const void*, size_t> places_;  // in that list
};

}  // namespace

void write_torch_value(std::string_view path, const c10::IValue& value) {
  write_archive(path, [&](const WriteBytes& out) {
    ValueWriter writer;
    writer.write(value);
    writer.finish(out);
  });
}

}  // namespace capi::runtime::weights
