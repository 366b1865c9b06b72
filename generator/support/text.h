// Small string helpers.
#pragma once

#include <array>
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

// "channels_last" gives "ChannelsLast".
std::string camel_case(std::string_view name);

// These throw Error for text that is no such thing.
std::string identifier(std::string_view text);
int64_t integer(std::string_view text);

// "0.10.2" gives {0, 10, 2}, which compare as releases do. Throws Error for any other form.
using VersionNumbers = std::array<int64_t, 3>;
VersionNumbers version_numbers(std::string_view text);

// From and to a C string literal, quotes included.
std::string unquote(std::string_view literal);
std::string quote(std::string_view text);

}  // namespace capigen
