// An archive that is not compressed, as numpy.savez writes. All sizes are in zip64's fields, so any size takes the
// same path. The records are those of PKWARE's APPNOTE.TXT, section 4.3.
#include <zlib.h>
#include <unordered_set>

#include "runtime/weights/atomic_file.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/numpy.h"
#include "runtime/weights/saving.h"

namespace capi::runtime::weights {
namespace {

constexpr size_t kArrayAlignment = 64;
constexpr uint16_t kZip64Version = 45;
constexpr uint32_t kInZip64 = UINT32_MAX;

// Each as many bytes as its type has.
template <class... Numbers>
std::string packed(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

size_t padding_after(size_t size) { return (kArrayAlignment - (size % kArrayAlignment)) % kArrayAlignment; }

std::string npy_header(const at::Tensor& tensor) {
  std::string text = std::string("{'descr': '") + (tensor.element_size() == 1 ? '|' : '<');
  text += std::string(numpy_code(tensor.scalar_type())) + "', 'fortran_order': False, 'shape': (";
  for (const int64_t size : tensor.sizes()) text += std::to_string(size) + ", ";
  text += "), }";
  text += std::string(padding_after(10 + text.size() + 1), ' ') + '\n';
  return std::string(kNpyStart) + packed(uint8_t{1}, uint8_t{0}, static_cast<uint16_t>(text.size())) + text;
}

class NpzWriter {
 public:
  explicit NpzWriter(std::string_view path) : file_(std::string(path)) {}

  void add(const std::string& name, const std::string& head, std::span<const std::byte> data) {
    constexpr uint16_t kUtf8 = 0x800;
    constexpr uint16_t kFirstDay = 0x21;  // 1 January 1980, so that the same tensors give the same file
    constexpr uint16_t kPaddingField = 0xD935;
    const uint64_t size = head.size() + data.size();
    uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(head.data()), head.size());
    if (!data.empty()) crc = crc32_z(crc, reinterpret_cast<const Bytef*>(data.data()), data.size());
    const std::string common =
        packed(kZip64Version, kUtf8, uint16_t{0}, uint16_t{0}, kFirstDay, static_cast<uint32_t>(crc), kInZip64,
               kInZip64, static_cast<uint16_t>(name.size()));
    directory_ += "PK\1\2" + packed(kZip64Version) + common +
                  packed(uint16_t{28}, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, kInZip64) + name +
                  packed(uint16_t{1}, uint16_t{24}, size, size, written_);
    ++count_;
    // The padding aligns the data, so that it can be mapped.
    const auto padding = static_cast<uint16_t>(padding_after(written_ + 30 + name.size() + 24));
    const std::string extra =
        packed(uint16_t{1}, uint16_t{16}, size, size, kPaddingField, padding) + std::string(padding, '\0');
    write(std::string(kZipStart) + common + packed(static_cast<uint16_t>(extra.size())) + name + extra + head);
    file_.write(data);
    written_ += data.size();
  }

  void commit() {
    const uint64_t start = written_;
    const uint64_t size = directory_.size();
    write(directory_);
    if (count_ == 0) {
      write(std::string(kZipEnd) + std::string(18, '\0'));  // NumPy knows an empty archive by this start
    } else {
      write("PK\6\6" + packed(uint64_t{44}, kZip64Version, kZip64Version, uint32_t{0}, uint32_t{0}, count_, count_,
                              size, start));
      write("PK\6\7" + packed(uint32_t{0}, start + size, uint32_t{1}));
      write(std::string(kZipEnd) + packed(uint32_t{0}, kInZip64, kInZip64, kInZip64, uint16_t{0}));
    }
    file_.commit();
  }

 private:
  void write(const std::string& bytes) {
    file_.write(std::as_bytes(std::span(bytes)));
    written_ += bytes.size();
  }

  AtomicFile file_;
  std::string directory_;
  uint64_t written_ = 0;
  uint64_t count_ = 0;
};

}  // namespace

void write_npz(std::string_view path, Strings names, at::TensorList tensors) {
  size_t directory_size = 0;
  const std::unordered_set<std::string_view> all(names.begin(), names.end());
  for (size_t i = 0; i < names.size(); ++i) {
    if (all.contains(std::string(names[i]).append(kNpyEnding)))
      throw InvalidArgument("names", "has ", excerpt(names[i]),
                            " also with .npy, which NumPy takes for the same name");
    if (names[i].starts_with("__MACOSX/"))
      throw InvalidArgument("names", "has ", excerpt(names[i]), ", which readers of zip archives skip");
    if (numpy_code(tensors[i].scalar_type()).empty()) throw lacks_dtype("NumPy", names[i], tensors[i]);
    if (names[i].size() + kNpyEnding.size() > UINT16_MAX)
      throw InvalidArgument("names", "has ", excerpt(names[i]), ", which is too long for a zip archive");
    directory_size += 78 + names[i].size();
  }
  if (directory_size > kLargestHeader)
    throw InvalidArgument("names", "need a directory beyond the limit of ", kLargestHeader, " bytes");
  NpzWriter writer(path);
  for (size_t i = 0; i < names.size(); ++i)
    writer.add(std::string(names[i]).append(kNpyEnding), npy_header(tensors[i]), TensorBytes(tensors[i]).bytes);
  writer.commit();
}

}  // namespace capi::runtime::weights
