#include "listing.h"

#include <algorithm>
#include <map>
#include <sstream>

namespace capitool {

void print_briefly(std::ostream& out, const std::vector<Function>& functions, size_t most_lines) {
  std::vector<std::vector<const Function*>> lines;
  std::map<std::pair<std::string, bool>, size_t> places;
  for (const Function& function : functions) {
    const bool stands_alone = function.overload.empty() || !function.is_available;
    const auto [place, is_new] = places.emplace(
        std::pair(stands_alone ? function.name : function.overload, function.is_method), lines.size());
    (is_new ? lines.emplace_back() : lines[place->second]).push_back(&function);
  }
  for (size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    std::vector<const Function*>& line = lines[i];
    std::ranges::sort(line, {}, &Function::omitted);
    out << line[0]->name << line[0]->summary << (line[0]->is_available ? "" : "; not in this LibTorch");
    for (size_t j = 1; j < line.size(); ++j) out << (j == 1 ? "; shorter: " : ", ") << line[j]->name;
    out << '\n';
  }
  if (lines.size() > most_lines) out << "  and " << lines.size() - most_lines << " more, which --all shows\n";
}

void print_in_full(std::ostream& out, const std::vector<Function>& functions) {
  for (const Function& function : functions) {
    out << (&function == functions.data() ? "" : "\n") << function.name << '\n';
    std::istringstream doc(function.doc);
    for (std::string line; std::getline(doc, line);) out << "  " << line << '\n';
    out << "  " << function.prototype << "\n  " << function.haskell << '\n';
  }
}

}  // namespace capitool
