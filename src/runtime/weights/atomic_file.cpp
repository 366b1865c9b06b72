#include "runtime/weights/atomic_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <tuple>
#include <vector>

#include "runtime/base/refusals.h"

namespace capi::runtime::weights {
namespace {

constexpr mode_t kUsualMode = 0666;  // less the umask
constexpr const char* kOpenFiles = "/proc/self/fd/";

constexpr const char* kAccessList = "system.posix_acl_access";

// The file that opening the path would write, which need not exist yet. Not by std::filesystem: the wheel's
// libtorch.so exports a copy of its own, parts of which crash.
std::string follow_links(const std::string& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::string target = path;
  std::array<char, PATH_MAX> text{};
  for (int links = 0; links <= kMostLinks; ++links) {
    const ssize_t size = readlink(target.c_str(), text.data(), text.size());
    if (size <= 0) return target;
    target.erase(text[0] == '/' ? 0 : target.rfind('/') + 1);
    target.append(text.data(), size);
  }
  throw FileError(path, "cannot be written: ", std::generic_category().message(ELOOP));
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  // Through the path as it was given, so that the system's rules on following another user's link apply.
  struct stat old{};
  const bool replaces = stat(path_.c_str(), &old) == 0;
  check(replaces || errno == ENOENT);
  if (replaces && !S_ISREG(old.st_mode)) throw FileError(path_, "is there already, and is not a regular file");
  if (replaces) {
    check(faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0);
    replaced_ = old;
  }
  target_ = follow_links(path_);
  const size_t slash = target_.rfind('/');
  folder_ = slash == std::string::npos ? "./" : target_.substr(0, slash + 1);

  // A file with no name leaves nothing behind if the process is killed. Not every file system has those.
  const mode_t mode = replaces ? old.st_mode & S_IRWXU : kUsualMode;
  if (access(kOpenFiles, X_OK) == 0)
    file_ = Descriptor(open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_) {
    find_name([&](const char* name) {
      const int number = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      if (number >= 0) file_ = Descriptor(number);
      return number >= 0;
    });
  }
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

// A step that this process may not take is skipped. The owner comes late, because only a privileged process can
// change a file that it has given away; and changing the owner clears the set-ID bits.
void AtomicFile::inherit(const struct stat& old) const {
  const int file = file_.get();
  std::ignore = fchown(file, static_cast<uid_t>(-1), old.st_gid);
  std::vector<char> list(XATTR_SIZE_MAX);
  if (const ssize_t size = getxattr(target_.c_str(), kAccessList, list.data(), list.size()); size > 0) {
    fsetxattr(file, kAccessList, list.data(), size, 0);
  } else {
    fremovexattr(file, kAccessList);  // the folder's default
  }
  fchmod(file, old.st_mode & ACCESSPERMS);
  if (fchown(file, old.st_uid, old.st_gid) == 0) fchmod(file, old.st_mode & ALLPERMS);
}

void AtomicFile::commit() {
  check(fdatasync(file_.get()) == 0);  // while it has no name, since this takes long
  if (temporary_.empty()) {
    const std::string nameless = kOpenFiles + std::to_string(file_.get());
    find_name([&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (replaced_) inherit(*replaced_);
  check(fsync(file_.get()) == 0);
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  // If this fails, a power cut may bring back the old file, which is whole too.
  if (const Descriptor folder{open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)}) fsync(folder.get());
}

}  // namespace capi::runtime::weights
