#include "inspect.h"

#include <algorithm>
#include <span>

#include "library.h"
#include "manifest.h"

namespace capitool {
namespace {

// A file's names must not be able to send commands to the terminal.
std::string printable(std::string text, bool keeps_lines) {
  std::ranges::replace_if(
      text, [&](unsigned char c) { return (c < ' ' || c == 0x7F) && (!keeps_lines || c != '\n'); }, '?');
  return text;
}

// The process is about to end, so the results of these calls are not freed.
std::string list_weights(const Library& library, capi_u_weights_file file) {
  char** names = nullptr;
  int64_t count = 0;
  check(library, CALL(capi_u_weights_file_names)(file, &names, &count));
  const std::map<int32_t, std::string> dtypes = read_enum(find_manifest(), "dtype");
  std::string text;
  uint64_t total = 0;
  for (const char* name : std::span(names, count)) {
    int32_t dtype = 0;
    int64_t* sizes = nullptr;
    int64_t dims = 0;
    text += "  " + printable(name, false) + ": ";
    if (capi_error* const error = CALL(capi_u_weights_file_describe)(file, name, &dtype, &sizes, &dims)) {
      text += printable(CALL(capi_error_message)(error), false) + "\n";
      continue;
    }
    std::string shape;
    uint64_t elements = 1;
    for (const int64_t size : std::span(sizes, dims)) {
      shape += (shape.empty() ? "" : ", ") + std::to_string(size);
      elements *= size;
    }
    text += dtypes.at(dtype) + "[" + shape + "]\n";
    total += elements;
  }
  return "Weights:\n" + text + "Elements: " + std::to_string(total) + " in " + std::to_string(count) + " tensors\n";
}

}  // namespace

std::string inspect(const std::string& path) {
  const Library library(CAPI_TOOL_LIBRARY);
  capi_u_weights_file file = nullptr;
  capi_error* const not_weights = CALL(capi_u_weights_file_open)(path.c_str(), &file);
  if (not_weights == nullptr) return list_weights(library, file);
  char* text = nullptr;
  capi_error* const not_a_program = CALL(capi_program_inspect)(path.c_str(), nullptr, &text);
  if (not_a_program == nullptr) return printable(text, true);
  const bool is_package =
      path.ends_with(".pt2") ||
      std::string_view(CALL(capi_error_message)(not_weights)).find("program_load") != std::string_view::npos;
  throw std::runtime_error(CALL(capi_error_message)(is_package ? not_a_program : not_weights));
}

}  // namespace capitool
