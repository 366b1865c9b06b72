// The command line of torch-capi.
#include <getopt.h>

#include <array>
#include <iostream>

#include "report.h"
#include "search.h"

namespace {

constexpr const char* kUsage = R"(usage: torch-capi [--exact] [--unmanaged] NAME
       torch-capi --info

Prints each function whose name holds NAME, with its schema, its C prototype and its Haskell type. Those of the
operator with exactly that name come first.

  -e, --exact      print only those
  -u, --unmanaged  show the unmanaged layer, and not the managed one
  -i, --info       print the versions, the LibTorch in use and the GPUs, for a bug report
      --version    print the version
  -h, --help       print this text
)";

constexpr int kMisuse = 2;

int misuse(const char* why) {
  std::cerr << why << kUsage;
  return kMisuse;
}

int print_matches(const std::string& query, bool exact, const std::string& layer) {
  const auto found = capitool::search(capitool::read_functions(capitool::find_manifest(), layer), query, exact);
  for (const capitool::Function& function : found) std::cout << (&function == found.data() ? "" : "\n") << function;
  if (found.empty())
    std::cerr << "torch-capi: no function " << (exact ? "is named '" : "matches '") << query << "'\n";
  return found.empty() ? 1 : 0;
}

int run(int argc, char** argv) {
  constexpr std::array<option, 6> kOptions{{{"exact", no_argument, nullptr, 'e'},
                                            {"unmanaged", no_argument, nullptr, 'u'},
                                            {"info", no_argument, nullptr, 'i'},
                                            {"version", no_argument, nullptr, 'v'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}}};
  bool exact = false;
  bool info = false;
  std::string layer = "managed";
  for (int letter = 0; (letter = getopt_long(argc, argv, "euih", kOptions.data(), nullptr)) != -1;) {
    switch (letter) {
      case 'e': exact = true; break;
      case 'u': layer = "unmanaged"; break;
      case 'i': info = true; break;
      case 'v': std::cout << "torch-capi " CAPI_TOOL_VERSION "\n"; return 0;
      case 'h': std::cout << kUsage; return 0;
      default: return misuse("");
    }
  }
  if (info && optind < argc) return misuse("torch-capi: --info takes no name\n");
  if (info) return capitool::report(std::cout) ? 0 : 1;
  if (argc - optind != 1 || *argv[optind] == '\0') return misuse("torch-capi: one name is needed\n");
  return print_matches(argv[optind], exact, layer);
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
