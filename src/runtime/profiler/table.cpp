#include <algorithm>
#include <cstdio>

#include "declared/profiler/profiler_reports.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/refusals.h"
#include "runtime/profiler/summary.h"

namespace capi::runtime {
namespace {

using Cells = std::vector<std::string>;

std::string with_unit(int64_t amount, std::span<const char* const> units) {
  auto value = static_cast<double>(amount);
  size_t unit = 0;
  for (; std::abs(value) >= 1000 && unit + 1 < units.size(); ++unit) value /= 1000;
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f %s", unit == 0 ? 0 : 2, value, units[unit]);
  return text.data();
}

std::string cell_of(const ProfileRow& row, size_t column) {
  constexpr std::array kTimes = {"ns", "us", "ms", "s"};
  constexpr std::array kSizes = {"B", "kB", "MB", "GB"};
  const int64_t value = row.values.at(column);
  return column == kCalls ? std::to_string(value) : with_unit(value, column < kSelfCpuBytes ? kTimes : kSizes);
}

// The first column and any after the numbers are aligned to the left.
std::string aligned(const std::vector<Cells>& lines, size_t numbers) {
  const auto width_of = [](const std::string& cell) {
    return static_cast<size_t>(std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; }));
  };
  std::vector<size_t> widths(lines[0].size());
  for (const Cells& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], width_of(line[i]));
  }
  std::string text;
  for (const Cells& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string padding(i > numbers ? 0 : widths[i] - width_of(line[i]), ' ');
      text += i == 0 ? line[i] + padding : "  " + padding + line[i];
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::tuple<Cells, Cells, Cells, std::vector<int64_t>> profiler_summary(Profiler& self, bool group_by_shapes) {
  Cells names;
  Cells shapes;
  std::vector<int64_t> values;
  for (const ProfileRow& row : summarize(self.events(), group_by_shapes, kSelfCpuTime)) {
    names.push_back(row.name);
    shapes.push_back(row.shapes);
    values.insert(values.end(), row.values.begin(), row.values.end());
  }
  return {names, shapes, Cells(kProfileColumns.begin(), kProfileColumns.end()), values};
}

std::string profiler_table(Profiler& self, bool group_by_shapes, std::optional<std::string_view> sort_by,
                           std::optional<int64_t> row_limit) {
  constexpr std::array kHeadings = {"Calls",     "Self CPU",        "CPU",        "Self GPU",
                                    "GPU",       "Self CPU memory", "CPU memory", "Self GPU memory",
                                    "GPU memory"};
  const std::string_view key = sort_by.value_or(kProfileColumns[kSelfCpuTime]);
  const size_t sorted_column = std::ranges::find(kProfileColumns, key) - kProfileColumns.begin();
  if (sorted_column == kProfileColumns.size())
    throw InvalidArgument("sort_by", "is '", key, "', but the columns are ", c10::Join(", ", kProfileColumns));
  if (row_limit && *row_limit < 0) throw InvalidArgument("row_limit", "is negative");
  std::vector<ProfileRow> rows = summarize(self.events(), group_by_shapes, sorted_column);
  std::vector<size_t> shown;
  for (size_t column = 0; column < kProfileColumns.size(); ++column) {
    if (column <= kCpuTime ||
        std::ranges::any_of(rows, [=](const ProfileRow& row) { return row.values.at(column) != 0; }))
      shown.push_back(column);
  }
  rows.resize(std::min<size_t>(rows.size(), row_limit.value_or(INT64_MAX)));

  const CLocale locale;
  std::vector<Cells> lines{{"Name"}};
  for (const size_t column : shown) lines[0].emplace_back(kHeadings.at(column));
  if (group_by_shapes) lines[0].emplace_back("Input shapes");
  for (ProfileRow& row : rows) {
    std::ranges::replace_if(row.name, [](unsigned char byte) { return byte < ' '; }, ' ');
    Cells& line = lines.emplace_back(Cells{row.name});
    for (const size_t column : shown) line.push_back(cell_of(row, column));
    if (group_by_shapes) line.push_back(row.shapes);
  }
  return aligned(lines, shown.size());
}

}  // namespace capi::runtime
