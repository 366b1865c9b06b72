#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "support/error.h"

namespace capigen {
namespace {

constexpr std::string_view kBlank = " \t\r\n";

// The first place of `wanted` outside brackets and quotes.
size_t find_outer(std::string_view text, char wanted) {
  int depth = 0;
  char open_quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (open_quote != 0) {
      if (c == '\\') ++i;
      if (c == open_quote) open_quote = 0;
    } else if (depth == 0 && c == wanted) {
      return i;
    } else if (c == '"' || c == '\'') {
      open_quote = c;
    } else if (c == '(' || c == '[') {
      ++depth;
    } else if (c == ')' || c == ']') {
      --depth;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

bool strip_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool strip_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    if (const auto line = trim(text.substr(0, end + 1)); !line.empty()) lines.push_back(line);
    text.remove_prefix(end + 1);
  }
  return lines;
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> pieces;
  if (trim(text).empty()) return pieces;
  for (;;) {
    const size_t comma = find_outer(text, ',');
    pieces.push_back(trim(text.substr(0, comma)));
    if (comma == std::string_view::npos) return pieces;
    text.remove_prefix(comma + 1);
  }
}

std::string_view take_parenthesized(std::string_view& text) {
  text = trim(text);
  if (!strip_prefix(text, "(")) throw Error("expected '(' at '{}'", text);
  const size_t close = find_outer(text, ')');
  if (close == std::string_view::npos) throw Error("')' is missing after '{}'", text);
  const std::string_view inside = text.substr(0, close);
  text = trim(text.substr(close + 1));
  return inside;
}

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const size_t end = std::min({find_outer(text, ' '), text.find('\t'), text.size()});
  const std::string_view word = text.substr(0, end);
  text = trim(text.substr(end));
  return word;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) text += separator;
    text += pieces[i];
  }
  return text;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::string camel_case(std::string_view name) {
  std::string text;
  bool starts_word = true;
  for (const unsigned char c : name) {
    if (c != '_') text += static_cast<char>(starts_word ? std::toupper(c) : std::tolower(c));
    starts_word = c == '_';
  }
  return text;
}

std::string identifier(std::string_view text) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0 ||
      !std::ranges::all_of(text, allowed)) {
    throw Error("'{}' is not a C identifier", text);
  }
  return std::string(text);
}

int64_t integer(std::string_view text) {
  int64_t value = 0;
  const char* const last = std::to_address(text.end());
  const auto [end, status] = std::from_chars(std::to_address(text.begin()), last, value);
  if (status != std::errc() || end != last) throw Error("'{}' is not a 64-bit integer", text);
  return value;
}

VersionNumbers version_numbers(std::string_view text) {
  VersionNumbers numbers{};
  const char* next = std::to_address(text.begin());
  const char* const end = std::to_address(text.end());
  for (int64_t& number : numbers) {
    next = std::from_chars(next, end, number).ptr;
    if (next != end) ++next;
  }
  if (std::ranges::min(numbers) < 0 || fmt::format("{}", fmt::join(numbers, ".")) != text) {
    throw Error("'{}' is not a version such as 1.2.0", text);
  }
  return numbers;
}

std::string unquote(std::string_view literal) {
  std::string_view inside = literal;
  if (!strip_prefix(inside, "\"") || !strip_suffix(inside, "\"")) {
    throw Error("'{}' is not a string literal", literal);
  }
  constexpr std::string_view kEscapes = "\\\"'nrt";
  constexpr std::string_view kMeanings = "\\\"'\n\r\t";
  std::string text;
  for (size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] != '\\') {
      text += inside[i];
      continue;
    }
    const size_t escape = ++i < inside.size() ? kEscapes.find(inside[i]) : std::string_view::npos;
    if (escape == std::string_view::npos) throw Error("unknown escape in {}", literal);
    text += kMeanings[escape];
  }
  return text;
}

std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? fmt::format("\\{:03o}", static_cast<int>(c))
                                                                : std::string(1, c);
  }
  return literal + '"';
}

}  // namespace capigen
