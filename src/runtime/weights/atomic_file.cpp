#include "runtime/weights/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/refusals.h"

namespace capi::runtime::weights {
namespace {

constexpr mode_t kUsualMode = 0666;  // less the umask
constexpr const char* kOpenFiles = "/proc/self/fd/";

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), target_(path_) {
  struct stat old{};
  const bool replaces = stat(path_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) throw FileError(path_, "is there already, and is not a regular file");
  if (replaces) {
    check(faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0);
    // Not std::filesystem: the wheel's libtorch.so exports a copy of its own, parts of which crash.
    if (std::array<char, PATH_MAX> resolved{}; realpath(path_.c_str(), resolved.data()) != nullptr)
      target_ = resolved.data();
  }
  const size_t slash = target_.rfind('/');
  folder_ = slash == std::string::npos ? "./" : target_.substr(0, slash + 1);

  // A file with no name leaves nothing behind if the process is killed. Not every file system has those.
  const mode_t mode = replaces ? old.st_mode & ACCESSPERMS : kUsualMode;
  if (access(kOpenFiles, X_OK) == 0)
    file_ = Descriptor(open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_) {
    find_name([&](const char* name) {
      const int number = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      if (number >= 0) file_ = Descriptor(number);
      return number >= 0;
    });
  }
  if (replaces) fchmod(file_.get(), mode);  // where that fails, the file is no more open to others than the old one
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::check(bool succeeded) const {
  if (!succeeded) throw FileError(path_, "cannot be written: ", last_system_error());
}

template <class Create>
void AtomicFile::find_name(Create create) {
  static std::atomic<uint64_t> attempts{0};
  for (;;) {
    std::string name = folder_ + ".torch-capi-" + std::to_string(getpid()) + "-" + std::to_string(++attempts);
    if (create(name.c_str())) return temporary_.swap(name);
    check(errno == EEXIST);
  }
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void AtomicFile::commit() {
  check(fsync(file_.get()) == 0);
  if (temporary_.empty()) {
    const std::string nameless = kOpenFiles + std::to_string(file_.get());
    find_name([&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  // If this fails, a power cut may bring back the old file, which is whole too.
  if (const Descriptor folder{open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)}) fsync(folder.get());
}

}  // namespace capi::runtime::weights
