#include "runtime/weights/blob_reader.h"

#include <ATen/Parallel.h>
#include <c10/util/ScopeExit.h>
#include <sys/mman.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <new>

namespace capi::runtime::weights {
namespace {

// Small enough to be still in the cache when its checksum is taken.
constexpr int64_t kPieceSize = 1 << 20;

struct Piece {
  const BlobRead* read;
  int64_t offset;
  int64_t size;
  uint32_t crc = 0;
};

bool is_checked(const BlobRead& read) { return read.blob->crc && std::ssize(read.destination) == read.blob->size; }

class Inflater {
 public:
  explicit Inflater(const Blob& blob) : blob_(blob) {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  // Fills the destination. The last one must take all that is left.
  void read(std::span<std::byte> destination, bool is_last) {
    const uLong before = stream_.total_out;
    const auto rest = [&] { return destination.subspan(stream_.total_out - before); };
    while (status_ == Z_OK && (is_last || !rest().empty())) step(rest());
    if (status_ == Z_MEM_ERROR) throw std::bad_alloc();
    if (!rest().empty() || (is_last && status_ != Z_STREAM_END))
      throw blob_.source->error("is corrupt: the record at byte ", blob_.offset, " does not inflate to its size");
  }

 private:
  void step(std::span<std::byte> room) {
    if (const auto taken = static_cast<int64_t>(stream_.total_in); stream_.avail_in == 0) {
      // The first piece is small, since only a header may be wanted.
      const int64_t size = std::min(taken == 0 ? 4096 : kPieceSize, blob_.deflated_size.value_or(0) - taken);
      input_ = blob_.source->read_string(blob_.offset + taken, size, "a record");
      stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
      stream_.avail_in = input_.size();
    }
    stream_.next_out = room.empty() ? &no_room_ : reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = std::min<size_t>(room.size(), UINT32_MAX);
    status_ = inflate(&stream_, Z_NO_FLUSH);
  }

  const Blob& blob_;
  z_stream stream_{};
  std::string input_;
  Bytef no_room_ = 0;  // zlib wants an address even for no output
  int status_ = Z_OK;
};

void inflate_into(const Blob& blob, std::span<std::byte> destination) {
  Inflater inflater(blob);
  std::vector<std::byte> header(blob.deflated_header);
  inflater.read(header, false);
  inflater.read(destination, true);
}

// One call for all the pages costs less than a fault for each. Huge pages would cost less still, but far more in a
// virtual machine that hands its free ones back to its host.
void fault_in(std::span<std::byte> bytes) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which the wheel's older headers lack
  constexpr size_t kPage = 4096;
  void* start = bytes.data();
  size_t size = bytes.size();
  if (std::align(kPage, kPage, start, size) != nullptr) madvise(start, size / kPage * kPage, kPopulateWrite);
}

void read_piece(Piece& piece) {
  const Blob& blob = *piece.read->blob;
  const std::span<std::byte> bytes = piece.read->destination.subspan(piece.offset, piece.size);
  if (blob.deflated_size) {
    inflate_into(blob, bytes);
  } else {
    fault_in(bytes);
    blob.source->read(blob.offset + piece.read->from + piece.offset, bytes, "a tensor");
  }
  if (is_checked(*piece.read)) piece.crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  if (blob.swapped_unit < 2) return;
  for (auto number = bytes.begin(); number != bytes.end(); number += blob.swapped_unit)
    std::reverse(number, number + blob.swapped_unit);
}

// Threads of our own, since at::parallel_for runs on one unless its caller is compiled with LibTorch's OpenMP.
void read_pieces(std::vector<Piece>& pieces) {
  constexpr size_t kRun = 8;  // a thread takes this many in a row, so that the system reads ahead for it
  std::atomic<size_t> next{0};
  const auto work = [&] {
    const auto stop_the_others = c10::make_scope_exit([&] { next = pieces.size(); });
    for (size_t first = next.fetch_add(kRun); first < pieces.size(); first = next.fetch_add(kRun)) {
      for (size_t i = first; i < std::min(first + kRun, pieces.size()); ++i) read_piece(pieces[i]);
    }
  };
  size_t bytes = 0;
  for (const Piece& piece : pieces) bytes += piece.size;
  std::vector<std::future<void>> helpers(std::min<size_t>(at::get_num_threads() - 1, bytes / (kRun * kPieceSize)));
  // Where no thread can be made, the policy leaves the work to this one.
  for (std::future<void>& helper : helpers) helper = std::async(std::launch::async | std::launch::deferred, work);
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

void check_sums(const std::vector<Piece>& pieces) {
  uLong crc = 0;
  for (const Piece& piece : pieces) {
    if (!is_checked(*piece.read)) continue;
    const Blob& blob = *piece.read->blob;
    crc = crc32_combine(piece.offset == 0 ? blob.crc_of_header : crc, piece.crc, piece.size);
    if (piece.offset + piece.size == blob.size && crc != blob.crc) {
      throw blob.source->error(
          "is corrupt, or was edited in place as torch.load(mmap=True) can do: the record at byte ", blob.offset,
          " does not match its checksum. weights_load_unverified loads it anyway");
    }
  }
}

}  // namespace

void read_blobs(const std::vector<BlobRead>& reads) {
  std::vector<Piece> pieces;
  for (const BlobRead& read : reads) {
    const int64_t size = std::ssize(read.destination);
    const int64_t step = read.blob->deflated_size ? size : kPieceSize;
    for (int64_t offset = 0; offset < size; offset += step)
      pieces.push_back({&read, offset, std::min(step, size - offset)});
  }
  read_pieces(pieces);
  check_sums(pieces);
}

std::string read_start(const Blob& blob, int64_t size) {
  size = std::min(size, blob.size);
  if (!blob.deflated_size) return blob.source->read_string(blob.offset, size, "a record");
  std::string bytes(size, '\0');
  Inflater(blob).read(std::as_writable_bytes(std::span(bytes)), false);
  return bytes;
}

std::string read_blob(const Blob& blob) {
  std::string bytes(blob.size, '\0');
  read_blobs({{&blob, 0, std::as_writable_bytes(std::span(bytes))}});
  return bytes;
}

}  // namespace capi::runtime::weights
