#include "runtime/weights/pickle/torch_save.h"

#include "runtime/weights/blob_reader.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::weights {
namespace {

// By key. The storages within values that are passed over count too, since they take room in the file.
std::map<std::string, StorageId> storages_named(const Source& source, const Pickle& pickle) {
  std::map<std::string, StorageId> storages;
  for (const Node* id : pickle.persistent_ids) {
    if (const std::optional<StorageId> storage = storage_id(source, *id)) storages.emplace(storage->key, *storage);
  }
  return storages;
}

FileError big_endian(const Source& source) {
  return source.error("was saved on a big-endian machine; load and save it once in Python on this one");
}

// The older format begins with the integer 0x1950a86a20f9469cfc6c, which protocol 1 writes like this.
constexpr std::string_view kDecimalMagic = "L119547037146038801333356";

// The later protocols write it in binary, after their own number and perhaps a frame.
bool has_magic_number(const Source& source) {
  constexpr std::string_view kMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  const std::string start = source.read_string(0, std::min<int64_t>(source.size(), 32), "its start");
  return start.starts_with(kDecimalMagic) || start.find(kMagic) != std::string::npos;
}

}  // namespace

void open_torch_zip(const SharedSource& source, const Zip& zip, const UsePickle& use) {
  if (zip.has("archive_format"))
    throw source->error("is a .pt2 package; load it with program_load, or with aoti_model_load if it is compiled");
  if (!zip.has("data.pkl"))
    throw source->error("is a zip archive, but torch.save did not write it: it has no data.pkl");
  if (zip.has("byteorder") && zip.record("byteorder").size != std::ssize(std::string_view("little")))
    throw big_endian(*source);

  const Blob record = zip.record("data.pkl");
  if (record.size > kLargestPickle)
    throw source->error("has a pickle beyond the limit of ", kLargestPickle, " bytes");
  const SharedSource pickled = in_memory(source->name(), read_blob(record));
  const Pickle pickle(*pickled, 0);
  Storages storages;
  for (const auto& [key, id] : storages_named(*source, pickle)) {
    const auto& blob = storages[key] = std::make_shared<Blob>(zip.record("data/" + key));
    if (blob->size == id.bytes) continue;
    throw source->error("is corrupt: the storage ", excerpt(key), " has ", blob->size, " bytes, not ", id.bytes);
  }
  use(storages, pickle);
}

bool starts_like_torch_pickles(std::string_view start) {
  return start.starts_with('\x80') || start.starts_with(kDecimalMagic);
}

void open_torch_pickles(const SharedSource& source, const UsePickle& use) {
  if (!has_magic_number(*source))
    throw source->error("is a pickle, but is cut short or torch.save did not write it");
  int64_t offset = Pickle(*source, 0).end;
  offset = Pickle(*source, offset).end;  // the format's version, of which there has only been one
  offset = Pickle(*source, offset).end;  // the machine's; the storages are little-endian whatever that was
  const Pickle pickle(*source, offset);
  const Pickle keys(*source, pickle.end);

  const std::map<std::string, StorageId> named = storages_named(*source, pickle);
  Storages storages;
  offset = keys.end;
  for (const Node* key : (*keys.root)->items) {
    const std::string what = "the storage " + excerpt((*key)->text);
    const auto id = named.find((*key)->text);
    if (id == named.end()) throw source->error("is corrupt: nothing refers to ", what);
    const auto elements = little_endian<int64_t>(source->read_string(offset, sizeof(int64_t), what), 0);
    const Blob blob{source, offset + static_cast<int64_t>(sizeof elements), id->second.bytes};
    if (elements != blob.size / static_cast<int64_t>(c10::elementSize(id->second.dtype))) {
      throw source->error("is corrupt: ", what, " has another size than the pickle says");
    }
    source->require(blob.offset, blob.size, what);
    storages[id->first] = std::make_shared<Blob>(blob);
    offset = blob.offset + blob.size;
  }
  use(storages, pickle);
}

}  // namespace capi::runtime::weights
