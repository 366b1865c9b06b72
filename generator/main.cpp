// The command line of torch-capi-gen.
#include <CLI/CLI.hpp>
#include <iostream>

#include "generate.h"

namespace {

int run(int argc, char** argv) {
  capigen::Request request;
  CLI::App app("Writes the headers, both layers of wrappers and the manifest of torch-capi.", "torch-capi-gen");
  app.add_option("--declarations", request.declarations, "PyTorch's Declarations.yaml")
      ->required()
      ->type_name("FILE");
  app.add_option("--libtorch-include", request.libtorch_include,
                 "LibTorch's include folder, which the declarations must match")
      ->required()
      ->type_name("FOLDER");
  app.add_option("--libtorch-version", request.libtorch_version, "LibTorch's version, such as 2.11.0")->required();
  app.add_option("--spec", request.spec, "The project's spec folder")->required()->type_name("FOLDER");
  app.add_option("--output", request.output, "Where to write; without it, the input is only checked")
      ->type_name("FOLDER");
  app.add_option("--shards", request.shards, "How many source files each layer's operators are spread over")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
  auto* update = app.add_flag("--update-lock", request.update_lock,
                              "Record new names and types in the locks, and list what came and went");
  app.add_flag("--require-lock", request.require_lock, "Fail if a name or a type is not in the locks")
      ->excludes(update);
  CLI11_PARSE(app, argc, argv);
  capigen::generate(request, std::cout);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "torch-capi-gen: error: " << failure.what() << '\n';
    return 1;
  }
}
