// spec/names.lock and spec/types.lock.
#pragma once

#include <filesystem>

#include "model/model.h"

namespace capigen {

Lock parse_lock(const std::filesystem::path& path, const Spec& spec);

// Fails where a line of the types' lock no longer holds. Returns the number of lines that it lacks.
size_t check_types_lock(const std::filesystem::path& path, const Spec& spec);

}  // namespace capigen
