#pragma once

#include "runtime/program/program.h"

namespace capi::runtime::program {

// As torch.export.save does, but atomically.
void write_program(const Program& program, std::string_view path);

}  // namespace capi::runtime::program
