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

void inflate_into(const Blob& blob, std::span<std::byte> destination) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const auto end = c10::make_scope_exit([&] { inflateEnd(&stream); });
  const int64_t stored = blob.deflated_size.value_or(0);
  std::string input;
  Bytef no_room = 0;  // zlib wants an address even for no output
  int status = Z_OK;
  while (status == Z_OK) {
    if (const auto taken = static_cast<int64_t>(stream.total_in); stream.avail_in == 0) {
      input = blob.source->read_string(blob.offset + taken, std::min(kPieceSize, stored - taken), "a record");
      stream.next_in = reinterpret_cast<Bytef*>(input.data());
      stream.avail_in = input.size();
    }
    const std::span<std::byte> rest = destination.subspan(stream.total_out);
    stream.next_out = rest.empty() ? &no_room : reinterpret_cast<Bytef*>(rest.data());
    stream.avail_out = std::min<size_t>(rest.size(), UINT32_MAX);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_STREAM_END || stream.total_out != destination.size()) {
    throw blob.source->error("is corrupt: the record at byte ", blob.offset, " does not inflate to its size");
  }
}

// One call for all the pages costs less than a fault for each. Huge pages would cost less still, but far more in a
// virtual machine that hands its free ones back to its host.
void fault_in([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef MADV_POPULATE_WRITE
  constexpr size_t kPage = 4096;
  void* start = bytes.data();
  size_t size = bytes.size();
  if (std::align(kPage, kPage, start, size) != nullptr) madvise(start, size / kPage * kPage, MADV_POPULATE_WRITE);
#endif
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
    crc = piece.offset == 0 ? piece.crc : crc32_combine(crc, piece.crc, piece.size);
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

std::string read_blob(const Blob& blob) {
  std::string bytes(blob.size, '\0');
  read_blobs({{&blob, 0, std::as_writable_bytes(std::span(bytes))}});
  return bytes;
}

}  // namespace capi::runtime::weights
