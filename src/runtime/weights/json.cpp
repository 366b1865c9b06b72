#include "runtime/weights/json.h"

#include <nlohmann/json.hpp>
#include <vector>

#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

class Walker final : public nlohmann::json::json_sax_t {
 public:
  Walker(const Source& source, const char* what, const std::function<void(JsonPath, const JsonValue&)>& visit)
      : source_(source), what_(what), visit_(visit) {}

  bool null() override { return found(JsonMark::Null); }
  bool boolean(bool /*value*/) override { return found(JsonMark::Other); }
  bool number_integer(number_integer_t /*negative*/) override { return found(JsonMark::Other); }
  bool number_unsigned(number_unsigned_t value) override {
    return value <= INT64_MAX ? found(static_cast<int64_t>(value)) : found(JsonMark::Other);
  }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return found(JsonMark::Other); }
  bool binary(binary_t& /*value*/) override { return found(JsonMark::Other); }
  bool string(string_t& value) override { return found(std::move(value)); }
  bool start_object(size_t /*size*/) override { return enter(JsonMark::Object); }
  bool start_array(size_t /*size*/) override { return enter(JsonMark::Array); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t& name) override {
    path_.back() = name;
    return true;
  }
  bool parse_error(size_t position, const std::string& token, const nlohmann::json::exception& /*error*/) override {
    throw source_.error("is cut short or corrupt: ", what_, " is not valid JSON at byte ", position,
                        " of it, near ", excerpt(token.substr(token.size() - std::min<size_t>(token.size(), 30))));
  }

 private:
  bool found(const JsonValue& value) {
    visit_(path_, value);
    return true;
  }
  bool enter(JsonMark mark) {
    if (std::ssize(path_) == kMostNesting) throw source_.error("nests deeper than the limit of ", kMostNesting);
    found(mark);
    path_.emplace_back();
    return true;
  }
  bool leave() {
    path_.pop_back();
    return true;
  }

  const Source& source_;
  const char* what_;
  const std::function<void(JsonPath, const JsonValue&)>& visit_;
  std::vector<std::string> path_;
};

}  // namespace

void walk_json(const Source& source, int64_t offset, int64_t size, const char* what,
               const std::function<void(JsonPath, const JsonValue&)>& visit) {
  if (size < 0 || size > kLargestHeader) {
    throw source.error("is corrupt or too large: ", what, " takes ", static_cast<uint64_t>(size),
                       " bytes, and the limit is ", kLargestHeader);
  }
  Walker walker(source, what, visit);
  nlohmann::json::sax_parse(source.read_string(offset, size, what), &walker);
}

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

}  // namespace capi::runtime::weights
