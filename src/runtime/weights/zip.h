// The directory of a zip archive. LibTorch's own reader allocates what a record claims before it checks that, and
// tells neither a record's checksum nor whether it is compressed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

inline constexpr std::string_view kZipStart = "PK\3\4";  // of the archive, and of each record
inline constexpr std::string_view kZipEnd = "PK\5\6";    // with which an empty archive starts

enum class Checksums : uint8_t { Verify, Ignore };

class Zip {
 public:
  explicit Zip(SharedSource source, Checksums checksums = Checksums::Verify);

  // Names are given without the one folder that torch.save puts everything in.
  [[nodiscard]] bool has(const std::string& name) const { return records_.contains(folder_ + name); }
  [[nodiscard]] std::vector<std::string> names_in(const std::string& folder) const;
  [[nodiscard]] Blob record(const std::string& name) const { return record_at(folder_ + name); }

  // For other archives: the whole names, in the order of the file.
  [[nodiscard]] std::vector<std::string> paths() const;
  [[nodiscard]] Blob record_at(const std::string& path) const;

 private:
  struct Record {
    int64_t header_offset;
    int64_t stored_size;
    int64_t size;
    uint32_t crc;
    uint16_t method;
    bool encrypted;
  };

  // Takes one record off the front of the directory.
  void add_record(std::string_view& directory);

  SharedSource source_;
  Checksums checksums_;
  std::string folder_;
  std::map<std::string, Record> records_;
  int64_t stored_bytes_ = 0;
};

}  // namespace capi::runtime::weights
