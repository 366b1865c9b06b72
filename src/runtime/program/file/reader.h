#pragma once

#include "runtime/program/program.h"
#include "runtime/weights/zip.h"

namespace capi::runtime::program {

// Reads what torch.export.save wrote. An operator that this process lacks is refused, unless there is a list for
// those.
Parts read_program(const weights::SharedSource& source, std::optional<std::string_view> name, at::Device device,
                   std::vector<std::string>* missing_operators = nullptr,
                   weights::Checksums checksums = weights::Checksums::Verify);

}  // namespace capi::runtime::program
