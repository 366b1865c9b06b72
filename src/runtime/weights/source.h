// The bytes that a parser reads. Each read is checked against their size.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/refusals.h"

namespace capi::runtime::weights {

class Source {
 public:
  Source(std::string name, int64_t size) : name_(std::move(name)), size_(size) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int64_t size() const { return size_; }

  // The pieces continue "'<name>' ...".
  template <class... Pieces>
  [[nodiscard]] FileError error(const Pieces&... pieces) const {
    return FileError(name_, pieces...);
  }

  // Each throws unless the range lies within the source. `what` names the range. Any thread may read at any time.
  void require(int64_t offset, int64_t size, std::string_view what) const;
  void read(int64_t offset, std::span<std::byte> destination, std::string_view what) const;
  [[nodiscard]] std::string read_string(int64_t offset, int64_t size, std::string_view what) const;

  // All the bytes, in pages that are the file's until they are written to. nullptr if it is no file.
  [[nodiscard]] virtual std::shared_ptr<std::byte> map() const { return nullptr; }

 private:
  virtual void read_within(int64_t offset, std::span<std::byte> destination) const = 0;

  std::string name_;
  int64_t size_;
};

using SharedSource = std::shared_ptr<const Source>;

// The file stays open, so another that replaces it under its name is not seen.
SharedSource open_file(const std::string& path);
// The same while the process has descriptors to spare. After that the file is opened for each read, which fails if
// it has been replaced.
SharedSource open_one_of_many(const std::string& path);
SharedSource in_memory(std::string name, std::string bytes);

// Throws std::out_of_range if the bytes end before the number does.
template <class Number>
Number little_endian(std::string_view bytes, size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  Number number;
  static_cast<void>(bytes.at(offset + sizeof number - 1));
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

// Whether it can be a string of the C API: UTF-8, with no NUL.
bool is_text(std::string_view bytes);

// A file's own words, quoted and made fit for a message.
std::string excerpt(std::string_view bytes);

}  // namespace capi::runtime::weights
