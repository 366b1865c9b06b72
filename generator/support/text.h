// Small string helpers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace capigen {

std::string_view trim(std::string_view text);

// Drop the prefix or suffix from `text` if it is there, and say whether it was.
bool strip_prefix(std::string_view& text, std::string_view prefix);
bool strip_suffix(std::string_view& text, std::string_view suffix);

// The trimmed, non-empty lines.
std::vector<std::string_view> lines_of(std::string_view text);

// The trimmed pieces between the commas that stand outside brackets and quotes.
std::vector<std::string_view> split_list(std::string_view text);

// Takes a leading "(...)" off `text`, and gives what was inside.
std::string_view take_parenthesized(std::string_view& text);

// Takes the first word off `text`.
std::string_view take_word(std::string_view& text);

std::string join(const std::vector<std::string>& pieces, std::string_view separator = ", ");
std::string upper(std::string_view text);

// These throw Error for text that is no such thing.
std::string identifier(std::string_view text);
int64_t integer(std::string_view text);

// From and to a C string literal, quotes included.
std::string unquote(std::string_view literal);
std::string quote(std::string_view text);

}  // namespace capigen
