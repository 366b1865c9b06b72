// The input is a file of torch.export.save.
#include "fuzz/harness.h"
#include "runtime/program/file/reader.h"
#include "runtime/program/listing.h"

// The graphs are read but never run, so the operators' preconditions need not be linked.
capi::checks::Checker capi::checks::checker_for(const c10::FunctionSchema& /*schema*/) { return {}; }

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  namespace program = capi::runtime::program;
  allowing_refusals([&] {
    std::vector<std::string> missing;
    const program::Parts parts = program::read_program(weights::in_memory("input", {data, size}), std::nullopt,
                                                       at::kCPU, &missing, weights::Checksums::Ignore);
    for (const program::Weight& weight : parts.weights) check_within_its_storage(weight.tensor);
    program::summary_text(parts, missing);
    program::graph_text(parts.graph);
  });
  return 0;
}
