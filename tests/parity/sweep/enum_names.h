// LibTorch's enum values to the manifest's numbers, by the names that Python has for them.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/Layout.h>
#include <c10/core/MemoryFormat.h>
#include <c10/core/QScheme.h>
#include <c10/core/ScalarType.h>

#include <map>
#include <string>

#include "support/manifest.h"

template <class Enum>
std::map<int64_t, std::string> by_number(const std::map<Enum, std::string>& names) {
  std::map<int64_t, std::string> numbered;
  for (const auto& [member, name] : names) numbered[static_cast<int64_t>(member)] = name;
  return numbered;
}

inline std::string python_name(const std::string& type, int64_t value) {
  using c10::Layout;
  using c10::MemoryFormat;
  static const auto layouts = by_number<Layout>({{Layout::Strided, "strided"},
                                                 {Layout::Sparse, "sparse_coo"},
                                                 {Layout::SparseCsr, "sparse_csr"},
                                                 {Layout::SparseCsc, "sparse_csc"},
                                                 {Layout::SparseBsr, "sparse_bsr"},
                                                 {Layout::SparseBsc, "sparse_bsc"},
                                                 {Layout::Mkldnn, "_mkldnn"},
                                                 {Layout::Jagged, "jagged"}});
  static const auto formats = by_number<MemoryFormat>({{MemoryFormat::Contiguous, "contiguous_format"},
                                                       {MemoryFormat::Preserve, "preserve_format"},
                                                       {MemoryFormat::ChannelsLast, "channels_last"},
                                                       {MemoryFormat::ChannelsLast3d, "channels_last_3d"}});
  if (type == "layout") return layouts.at(value);
  if (type == "memory_format") return formats.at(value);
  if (type == "qscheme") return c10::toString(static_cast<c10::QScheme>(value));
  if (type == "device_type") return c10::DeviceTypeName(static_cast<c10::DeviceType>(value), true);
  return c10::str(c10::getDtypeNames(static_cast<c10::ScalarType>(value)).first);
}

inline int32_t manifest_number(const std::string& type, int64_t value) {
  return manifest().at("enums").at(type).at(python_name(type, value));
}

// Throws if no value of LibTorch's has that number.
inline int64_t libtorch_number(const std::string& type, int32_t number) {
  int64_t value = 0;
  while (manifest_number(type, value) != number) ++value;
  return value;
}
