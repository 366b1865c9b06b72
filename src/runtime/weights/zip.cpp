// The offsets of the fields are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "runtime/weights/zip.h"

#include <algorithm>

#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

constexpr int64_t kEndSize = 22;
constexpr int64_t kLocatorSize = 20;
constexpr int64_t kEnd64Size = 56;
constexpr size_t kRecordSize = 46;
constexpr int64_t kLocalHeaderSize = 30;
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr int64_t kMostDeflation = 1032;  // no deflate stream expands more than this

std::string read_directory(const Source& source) {
  const int64_t tail_size =
      std::min(source.size(), kLocatorSize + kEndSize + UINT16_MAX);  // with the longest comment
  const std::string tail = source.read_string(source.size() - tail_size, tail_size, "its end");
  const size_t end = tail_size < kEndSize ? std::string::npos : tail.rfind(kZipEnd, tail_size - kEndSize);
  if (end == std::string::npos)
    throw source.error("is cut short or corrupt: it is a zip archive with no directory at its end");
  int64_t size = little_endian<uint32_t>(tail, end + 12);
  int64_t offset = little_endian<uint32_t>(tail, end + 16);
  if (end >= kLocatorSize && tail.compare(end - kLocatorSize, 4, "PK\6\7") == 0) {
    const std::string end64 = source.read_string(little_endian<int64_t>(tail, end - kLocatorSize + 8), kEnd64Size,
                                                 "its zip64 end record");
    if (!end64.starts_with("PK\6\6"))
      throw source.error("is corrupt: its zip64 end record is not where it should be");
    size = little_endian<int64_t>(end64, 40);
    offset = little_endian<int64_t>(end64, 48);
  }
  if (size > kLargestHeader) {
    throw source.error("is corrupt or too large: its zip directory takes ", size, " bytes, and the limit is ",
                       kLargestHeader);
  }
  return source.read_string(offset, size, "its zip directory");
}

// The extra field that holds the numbers which did not fit in 32 bits; empty if there is none.
std::string_view zip64_field(std::string_view extra) {
  while (extra.size() >= 4) {
    const std::string_view field = extra.substr(4, little_endian<uint16_t>(extra, 2));
    if (little_endian<uint16_t>(extra, 0) == 1) return field;
    extra.remove_prefix(4 + field.size());
  }
  return {};
}

}  // namespace

Zip::Zip(SharedSource source, Checksums checksums) : source_(std::move(source)), checksums_(checksums) {
  const std::string bytes = read_directory(*source_);
  for (std::string_view directory = bytes; !directory.empty();) add_record(directory);
}

void Zip::add_record(std::string_view& directory) {
  const auto corrupt = [&] {
    return source_->error("is corrupt: record ", records_.size(), " of its zip directory makes no sense");
  };
  if (directory.size() < kRecordSize || !directory.starts_with("PK\1\2")) throw corrupt();
  const auto u16 = [&](size_t at) { return little_endian<uint16_t>(directory, at); };
  const auto u32 = [&](size_t at) { return little_endian<uint32_t>(directory, at); };
  const size_t whole = kRecordSize + u16(28) + u16(30) + u16(32);
  if (directory.size() < whole) throw corrupt();
  const std::string name(directory.substr(kRecordSize, u16(28)));
  Record record{u32(42), u32(20), u32(24), u32(16), u16(10), (u16(8) & 1) != 0};

  std::string_view wide = zip64_field(directory.substr(kRecordSize + name.size(), u16(30)));
  for (int64_t* number : {&record.size, &record.stored_size, &record.header_offset}) {
    if (*number != UINT32_MAX || wide.size() < sizeof(int64_t)) continue;
    *number = little_endian<int64_t>(wide, 0);
    wide.remove_prefix(sizeof(int64_t));
  }
  source_->require(record.header_offset, record.stored_size, "the record " + excerpt(name));
  // Records that overlapped could make a small file ask for any amount of memory.
  stored_bytes_ += record.stored_size;
  if (stored_bytes_ > source_->size())
    throw source_->error("is corrupt: its records together are larger than it is");
  if (records_.empty()) folder_ = name.substr(0, name.find('/') + 1);
  if (!records_.emplace(name, record).second)
    throw source_->error("is corrupt: it has the record ", excerpt(name), " twice");
  directory.remove_prefix(whole);
}

std::vector<std::string> Zip::names_in(const std::string& folder) const {
  const std::string start = folder_ + folder;
  std::vector<std::string> names;
  for (auto next = records_.lower_bound(start); next != records_.end() && next->first.starts_with(start); ++next)
    names.push_back(next->first.substr(folder_.size()));
  return names;
}

std::vector<std::string> Zip::paths() const {
  std::vector<std::string> all;
  all.reserve(records_.size());
  for (const auto& record : records_) all.push_back(record.first);
  std::ranges::stable_sort(all, {}, [&](const std::string& path) { return records_.at(path).header_offset; });
  return all;
}

Blob Zip::record_at(const std::string& path) const {
  const std::string what = "the record " + excerpt(path.starts_with(folder_) ? path.substr(folder_.size()) : path);
  const auto found = records_.find(path);
  if (found == records_.end()) throw source_->error("is corrupt: it lacks ", what);
  const Record& record = found->second;
  if (record.encrypted || (record.method != kStored && record.method != kDeflated)) {
    throw source_->error("has ", what, " encrypted, or compressed other than by deflate");
  }
  const bool fits = record.method == kStored
                        ? record.size == record.stored_size
                        : record.size >= 0 && record.size / kMostDeflation <= record.stored_size;
  if (!fits)
    throw source_->error("is corrupt: ", what, " cannot have ", record.size, " bytes in ", record.stored_size);

  const std::string header = source_->read_string(record.header_offset, kLocalHeaderSize, what);
  if (!header.starts_with(kZipStart))
    throw source_->error("is corrupt: ", what, " is not where its directory says");
  Blob blob{source_,
            record.header_offset + kLocalHeaderSize + little_endian<uint16_t>(header, 26) +
                little_endian<uint16_t>(header, 28),
            record.size};
  source_->require(blob.offset, record.stored_size, what);
  if (record.method == kDeflated) blob.deflated_size = record.stored_size;
  // PyTorch can be told to write 0 instead.
  if (checksums_ == Checksums::Verify && record.crc != 0) blob.crc = record.crc;
  return blob;
}

}  // namespace capi::runtime::weights
