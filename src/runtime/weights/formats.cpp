#include "runtime/weights/formats.h"

#include <algorithm>

#include "runtime/weights/json.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/numpy.h"
#include "runtime/weights/pickle/checkpoint.h"
#include "runtime/weights/safetensors.h"

namespace capi::runtime::weights {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

std::string start_of(const Source& source) {
  return source.read_string(0, std::min<int64_t>(source.size(), 512), "its start");
}

// The size at the start of a safetensors file may look like a brace too, but it has zeros in it.
bool is_json(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  const size_t first = start.find_first_not_of(kWhiteSpace);
  return first != std::string_view::npos && start[first] == '{' &&
         start.substr(0, 8).find('\0') == std::string_view::npos;
}

bool is_plain_text(std::string_view start) {
  return std::ranges::none_of(start, [](char byte) {
    return static_cast<uint8_t>(byte) < ' ' && kWhiteSpace.find(byte) == std::string_view::npos;
  });
}

FileError foreign(const Source& source, std::string_view start, const char* wanted) {
  constexpr std::pair<std::string_view, std::string_view> kKnown[] = {
      {"version https://git-lfs", "a Git LFS pointer, not the file itself; fetch that with 'git lfs pull'"},
      {"<", "a web page or XML, as a download that failed leaves"},
      {"GGUF", "a GGUF file, which is not supported"},
      {"\x89HDF", "an HDF5 file, which is not supported"},
      {kNpyStart, "a NumPy array; load it with weights_load"},
      {"\x1F\x8B", "compressed with gzip; unpack it first"},
      {"\xFF\xFE", "text in UTF-16; an index must be in UTF-8"},
      {"\xFE\xFF", "text in UTF-16; an index must be in UTF-8"}};
  if (start.empty()) return source.error("is empty");
  for (const auto& [sign, what] : kKnown) {
    if (start.starts_with(sign)) return source.error("is ", what);
  }
  if (start.size() > 262 && start.substr(257, 5) == "ustar") {
    return source.error("is a tar archive, as PyTorch wrote before 0.1.10; unpack it, or save it again in Python");
  }
  // Such as an index that was pasted with its Markdown fence, or under a comment.
  if (is_plain_text(start) && (start.find('{') != std::string_view::npos || source.name().ends_with(".json")) &&
      !is_json(start)) {
    return source.error("is text, but is not valid JSON: it begins with ", excerpt(start.substr(0, 16)));
  }
  return source.error("is cut short, or is not ", wanted, ": it begins with ", excerpt(start.substr(0, 16)));
}

// A header is an object, perhaps after white space. Neither of torch.save's formats has a brace there, whatever the
// size before it looks like.
bool is_safetensors(std::string_view start) {
  constexpr size_t kSize = sizeof(int64_t);
  if (start.size() <= kSize || is_plain_text(start)) return false;
  return start[kSize] == '{' ||
         (kWhiteSpace.find(start[kSize]) != std::string_view::npos && little_endian<uint32_t>(start, 4) == 0);
}

Catalog read_one_file(const SharedSource& source, Checksums checksums) {
  const std::string start = start_of(*source);
  if (start.starts_with(kNpyStart)) return read_npy(source);
  if (is_safetensors(start)) return read_safetensors(source);
  Catalog catalog(source);
  const auto find_tensors = [&](const Storages& storages, const Pickle& pickle) {
    catalog = catalog_of_checkpoint(source, storages, pickle);
  };
  if (start.starts_with(kZipStart) || start.starts_with(kZipEnd)) {
    const Zip zip(source, checksums);
    if (!zip.has("data.pkl") && !zip.has("archive_format") && is_npz(zip)) return read_npz(source, zip);
    if (zip.has("constants.pkl")) {
      throw source->error(
          "is a TorchScript model; load it with script_module_load, or with archive_load_tensors if torch::save "
          "wrote it");
    }
    open_torch_zip(source, zip, find_tensors);
  } else if (starts_like_torch_pickles(start)) {
    open_torch_pickles(source, find_tensors);
  } else {
    throw foreign(*source, start, "safetensors, an index of shards, NumPy's or what torch.save writes");
  }
  return catalog;
}

// From each tensor's name to the file that holds it, in the index's order.
std::vector<std::pair<std::string, std::string>> read_weight_map(const Source& index) {
  std::vector<std::pair<std::string, std::string>> map;
  bool found = false;
  walk_json(index, 0, index.size(), "its text", [&](JsonPath path, const JsonValue& value) {
    if (path.empty() || path[0] != "weight_map") return;
    found = true;
    if (path.size() == 1 && value == JsonValue(JsonMark::Object)) return;
    const auto* const file = std::get_if<std::string>(&value);
    if (path.size() != 2 || file == nullptr)
      throw index.error("is corrupt: its weight_map is not from names to files");
    if (std::ssize(map) == kMostTensors) throw index.error("has more than the limit of ", kMostTensors, " tensors");
    map.emplace_back(path[1], *file);
  });
  if (!found) throw index.error("is JSON, but no index of shards: it has no weight_map");
  return map;
}

// Links are not followed to find the folder: a model hub's cache is a folder of links into another. A shard has
// only one spelling, or a small index could have it loaded any number of times.
std::string shard_path(const Source& index, std::string file) {
  if (file.starts_with("./")) file.erase(0, 2);
  const auto has = [path = "/" + file + "/"](const char* part) { return path.find(part) != std::string::npos; };
  if (!is_text(file) || has("//") || has("/./") || has("/../")) {
    throw index.error("names the shard ", excerpt(file), ", which is no plain path within its own folder");
  }
  return index.name().substr(0, index.name().rfind('/') + 1) + file;
}

Catalog read_shards(const SharedSource& index, Checksums checksums, const OpenShard& open_shard) {
  Catalog catalog(index);
  std::map<std::string, Catalog> shards;
  for (const auto& [name, file] : read_weight_map(*index)) {
    const std::string path = shard_path(*index, file);
    auto shard = shards.find(path);
    if (shard == shards.end()) {
      shard = shards.emplace(path, read_one_file(open_shard(path), checksums)).first;
      catalog.metadata.merge(shard->second.metadata);
    }
    const Entry* const entry = shard->second.find(name);
    if (entry == nullptr)
      throw shard->second.source->error("lacks ", excerpt(name), ", which '", index->name(), "' says it has");
    catalog.add(*entry);
  }
  // As in Python, a shard gives all that it has, listed or not.
  for (const auto& shard : shards) {
    for (const Entry& entry : shard.second.entries()) {
      if (catalog.find(entry.name) == nullptr) catalog.add(entry);
    }
  }
  return catalog;
}

}  // namespace

Catalog read_catalog(const SharedSource& source, Checksums checksums, const OpenShard& open_shard) {
  return is_json(start_of(*source)) ? read_shards(source, checksums, open_shard) : read_one_file(source, checksums);
}

void open_pickle(const SharedSource& source, const UsePickle& use) {
  const std::string start = start_of(*source);
  if (is_safetensors(start)) throw source->error("is a safetensors file; load it with weights_load");
  if (starts_like_torch_pickles(start)) return open_torch_pickles(source, use);
  open_torch_zip(source, open_zip(source, "what torch.save writes"), use);
}

Zip open_zip(const SharedSource& source, const char* wanted, Checksums checksums) {
  if (const std::string start = start_of(*source); !start.starts_with(kZipStart))
    throw foreign(*source, start, wanted);
  return Zip(source, checksums);
}

}  // namespace capi::runtime::weights
