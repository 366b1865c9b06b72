#include "runtime/weights/source.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <tuple>

#include "runtime/weights/descriptor.h"

namespace capi::runtime::weights {
namespace {

struct OpenFile {
  Descriptor descriptor;
  struct stat status{};
};

// `name` is the path as it was given.
OpenFile open_regular(const std::string& path, const std::string& name) {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  OpenFile file{Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))};
  if (!file.descriptor || fstat(file.descriptor.get(), &file.status) != 0)
    throw FileError(name, "cannot be opened: ", last_system_error());
  if (S_ISDIR(file.status.st_mode)) throw FileError(name, "is a folder; name a file in it");
  if (!S_ISREG(file.status.st_mode)) throw FileError(name, "is not a regular file");
  return file;
}

void read_fully(const Source& source, const Descriptor& file, int64_t offset, std::span<std::byte> destination) {
  while (!destination.empty()) {
    const ssize_t got = pread(file.get(), destination.data(), destination.size(), offset);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw source.error("cannot be read: ", last_system_error());
    if (got == 0) throw source.error("has become shorter since it was opened");
    destination = destination.subspan(got);
    offset += got;
  }
}

std::shared_ptr<std::byte> map_privately(const Source& source, const Descriptor& file) {
  const auto size = static_cast<size_t>(source.size());
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file.get(), 0);
  if (start == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (start == MAP_FAILED) throw source.error("cannot be mapped: ", last_system_error(), "; use weights_load");
  return {static_cast<std::byte*>(start), [size](std::byte* pages) { munmap(pages, size); }};
}

class File final : public Source {
 public:
  File(const std::string& path, OpenFile file)
      : Source(path, file.status.st_size), descriptor_(std::move(file.descriptor)) {}

  [[nodiscard]] std::shared_ptr<std::byte> map() const override { return map_privately(*this, descriptor_); }

 private:
  void read_within(int64_t offset, std::span<std::byte> destination) const override {
    read_fully(*this, descriptor_, offset, destination);
  }

  Descriptor descriptor_;
};

class ReopenedFile final : public Source {
 public:
  ReopenedFile(const std::string& path, const struct stat& status) : Source(path, status.st_size), status_(status) {
    // The host may change its working folder.
    std::array<char, PATH_MAX> resolved{};
    if (realpath(path.c_str(), resolved.data()) == nullptr) throw error("cannot be opened: ", last_system_error());
    absolute_ = resolved.data();
  }

  [[nodiscard]] std::shared_ptr<std::byte> map() const override { return map_privately(*this, reopen()); }

 private:
  // A new file may get the inode of one that was deleted.
  static auto identity(const struct stat& status) {
    return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }

  [[nodiscard]] Descriptor reopen() const {
    OpenFile file = open_regular(absolute_, name());
    if (identity(file.status) != identity(status_)) throw error("has been replaced since it was opened");
    return std::move(file.descriptor);
  }

  void read_within(int64_t offset, std::span<std::byte> destination) const override {
    read_fully(*this, reopen(), offset, destination);
  }

  struct stat status_;
  std::string absolute_;
};

class Memory final : public Source {
 public:
  Memory(std::string name, std::string bytes)
      : Source(std::move(name), std::ssize(bytes)), bytes_(std::move(bytes)) {}

 private:
  void read_within(int64_t offset, std::span<std::byte> destination) const override {
    std::ranges::copy(std::as_bytes(std::span(bytes_)).subspan(offset, destination.size()), destination.begin());
  }

  std::string bytes_;
};

}  // namespace

void Source::require(int64_t offset, int64_t size, std::string_view what) const {
  if (offset >= 0 && size >= 0 && offset <= size_ && size <= size_ - offset) return;
  throw error("is cut short or corrupt: it has ", size_, " bytes, but ", what, " takes ",
              static_cast<uint64_t>(size), " from byte ", static_cast<uint64_t>(offset));
}

void Source::read(int64_t offset, std::span<std::byte> destination, std::string_view what) const {
  require(offset, std::ssize(destination), what);
  read_within(offset, destination);
}

std::string Source::read_string(int64_t offset, int64_t size, std::string_view what) const {
  require(offset, size, what);
  std::string bytes(size, '\0');
  read_within(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

SharedSource open_file(const std::string& path) { return std::make_shared<File>(path, open_regular(path, path)); }

// A new descriptor has the lowest free number, so that tells how many the process holds. The host keeps half of its
// limit.
SharedSource open_one_of_many(const std::string& path) {
  OpenFile file = open_regular(path, path);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (static_cast<rlim_t>(file.descriptor.get()) < limit.rlim_cur / 2)
    return std::make_shared<File>(path, std::move(file));
  return std::make_shared<ReopenedFile>(path, file.status);
}

SharedSource in_memory(std::string name, std::string bytes) {
  return std::make_shared<Memory>(std::move(name), std::move(bytes));
}

bool is_text(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    const auto first = static_cast<uint8_t>(bytes[at++]);
    const int length = std::countl_one(first);
    if (first == 0 || length == 1 || length > 4) return false;
    if (length == 0) continue;
    uint32_t code = first & (0x7FU >> length);
    for (int i = 1; i < length; ++i, ++at) {
      if (at == bytes.size() || std::countl_one(static_cast<uint8_t>(bytes[at])) != 1) return false;
      code = (code << 6) | (bytes[at] & 0x3FU);
    }
    constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};  // a smaller one has a shorter spelling
    if (code < kLeast[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
  }
  return true;
}

std::string excerpt(std::string_view bytes) {
  constexpr size_t kLongest = 300;
  std::string text(bytes.substr(0, kLongest));
  const bool valid = is_text(text);
  std::ranges::replace_if(text, [&](uint8_t byte) { return byte < ' ' || (!valid && byte > '~'); }, '?');
  return "'" + text + (bytes.size() > kLongest ? "...'" : "'");
}

}  // namespace capi::runtime::weights
