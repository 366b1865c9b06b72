#pragma once

#include <sys/stat.h>

#include <optional>
#include <span>
#include <string>

#include "runtime/weights/descriptor.h"

namespace capi::runtime::weights {

// Writes a file beside its place, and moves it there only once all of it is on the disk. Until then, whatever
// happens, an old file of that name is as it was.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  void check(bool succeeded) const;

  // Takes over the old file's owner, group and permissions.
  void inherit(const struct stat& old) const;

  // Calls `create` with new names in the folder until one is free, and keeps that as temporary_.
  template <class Create>
  void find_name(Create create);

  std::string path_;    // as it was given
  std::string target_;  // with links followed
  std::string folder_;
  std::string temporary_;  // empty while the file has no name
  Descriptor file_;
  std::optional<struct stat> replaced_;
};

}  // namespace capi::runtime::weights
