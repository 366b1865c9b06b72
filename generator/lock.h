// The locks: what has been published, and so may never change.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "model/model.h"

namespace capigen {

// spec/names.lock, by name.
using Lock = std::map<std::string, Published>;

Lock parse_lock(const std::filesystem::path& path);
std::string show_lock(const Model& model);

// spec/types.lock: each enum value, each struct's layout, and the C spelling of each type.
std::string show_types_lock(const Spec& spec);

// Fails where a line of that file no longer holds. Gives the number of lines that it lacks.
size_t check_types_lock(const std::filesystem::path& path, const Spec& spec);

}  // namespace capigen
