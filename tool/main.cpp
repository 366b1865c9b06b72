// The command line of torch-capi.
#include <CLI/CLI.hpp>
#include <iostream>
#include <string>
#include <utility>

#include "flags.h"
#include "inspect.h"
#include "listing.h"
#include "report.h"
#include "search.h"

namespace {

constexpr const char* kUsage = R"(usage: torch-capi [--all] [--details] [--exact] [--unmanaged] NAME
       torch-capi --inspect FILE
       torch-capi --info
       torch-capi [--cflags] [--libs] | --prefix | --cabal-project

Lists the functions that match NAME, the best first. NAME is a function's name or part of one, or what you would
write in Python, such as F.cross_entropy, Tensor.view or torch.no_grad.

  -a, --all        list every match, and not only the first 20
  -d, --details    show each one's schema, C prototype and Haskell type
  -e, --exact      show those details, and leave out the partial matches
  -u, --unmanaged  show those details for the unmanaged layer
      --inspect    describe a model from torch.export, or list the tensors in a file of weights
  -i, --info       print the versions, the LibTorch in use and the GPUs, for a bug report
      --cflags     print the flags that compile a C program against the library
      --libs       print the flags that link it, and let it find the library when it runs
      --prefix     print the folder in which the library is installed
      --cabal-project
                   print a cabal.project that uses the Haskell packages
      --version    print the version
  -h, --help       print this text
)";

constexpr int kMisuse = 2;

int misuse(const std::string& why) {
  std::cerr << "torch-capi: " << why << '\n' << kUsage;
  return kMisuse;
}

int print_matches(const std::string& query, bool all, bool details, bool exact, bool unmanaged) {
  constexpr size_t kMostLines = 20;
  const auto functions = capitool::read_functions(capitool::find_manifest(), unmanaged ? "unmanaged" : "managed");
  const auto found = capitool::search(functions, query, exact);
  if (details || exact || unmanaged) {
    capitool::print_in_full(std::cout, found);
  } else {
    capitool::print_briefly(std::cout, found, all ? SIZE_MAX : kMostLines);
  }
  if (!found.empty()) return 0;
  std::cerr << "torch-capi: no function " << (exact ? "is named '" : "matches '") << query << "'";
  const char* separator = "; the nearest names are ";
  for (const std::string& name : capitool::near_names(functions, query))
    std::cerr << std::exchange(separator, ", ") << name;
  std::cerr << '\n';
  return 1;
}

// A long flag may be abbreviated, which CLI11 allows only if each prefix is a name. No two begin with the same
// letter.
CLI::Option* add_flag(CLI::App& app, std::string names) {
  for (std::string prefix = names.substr(names.find("--")); prefix.size() > std::size("--");) {
    prefix.pop_back();
    names += "," + prefix;
  }
  return app.add_flag(names)->disable_flag_override();
}

// --help and --version answer at once, whatever follows them, unless an unknown flag came first.
void answer_with(CLI::App& app, const std::string& names, const std::string& text) {
  add_flag(app, names)->trigger_on_parse()->each([&app, text](const std::string&) {
    if (app.remaining_size() == 0) throw CLI::Success(text, 0);
  });
}

int run(int argc, char** argv) {
  CLI::App app;
  app.set_help_flag();
  answer_with(app, "-h,--help", kUsage);
  answer_with(app, "--version", "torch-capi " CAPI_TOOL_VERSION "\n");
  const CLI::Option* all = add_flag(app, "-a,--all");
  const CLI::Option* details = add_flag(app, "-d,--details");
  const CLI::Option* exact = add_flag(app, "-e,--exact");
  const CLI::Option* unmanaged = add_flag(app, "-u,--unmanaged");
  const CLI::Option* info = add_flag(app, "-i,--info");
  const CLI::Option* cflags = app.add_flag("--cflags")->disable_flag_override();
  const CLI::Option* libs = app.add_flag("--libs")->disable_flag_override();
  const CLI::Option* prefix = app.add_flag("--prefix")->disable_flag_override();
  const CLI::Option* cabal = app.add_flag("--cabal-project")->disable_flag_override();
  std::string file;
  const CLI::Option* inspect = app.add_option("--inspect", file);
  // Apart from the rest, because CLI11 reads "[a]" as a list where it expects several words.
  std::string name;
  const CLI::Option* named = app.add_option("NAME", name);
  const CLI::Option* more = app.add_option("MORE")->expected(0, -1)->allow_extra_args();
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    std::cout << answer.what();
    return 0;
  } catch (const CLI::ParseError& mistake) {
    return misuse(mistake.what());
  }
  // CLI11 takes a word such as -1 for a name, even with no -- before it.
  if (name.size() > 1 && name[0] == '-' && app.remaining().empty()) return misuse("unknown option '" + name + "'");
  if (*cflags || *libs || *prefix || *cabal) {
    if (app.parse_order().size() > (*prefix || *cabal ? 1 : cflags->count() + libs->count()))
      return misuse("--cflags and --libs go together, but --prefix and --cabal-project stand alone");
    if (*prefix) std::cout << capitool::prefix().string();
    if (*cabal) std::cout << capitool::cabal_project();
    if (*cflags) std::cout << capitool::compiler_flags() << (*libs ? " " : "");
    if (*libs) std::cout << capitool::linker_flags();
    std::cout << '\n';
    return 0;
  }
  if (*inspect && (*info || *named)) return misuse("--inspect takes one file, and nothing else");
  if (*inspect) {
    std::cout << capitool::inspect(file);
    return 0;
  }
  if (*info && *named) return misuse("--info takes no name");
  if (*info) return capitool::report(std::cout) ? 0 : 1;
  if (name.empty() || *more) return misuse("one name is needed");
  return print_matches(name, !all->empty(), !details->empty(), !exact->empty(), !unmanaged->empty());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "torch-capi: " << failure.what() << '\n';
    return kMisuse;
  }
}
