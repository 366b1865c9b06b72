// Usage: weaken-imports LIBRARY
//
// Makes a library's references to LibTorch weak, for which the linker has no option. Otherwise the loader would
// refuse another release over one missing symbol, before src/process/libtorch_release.cpp could name the cause.
#include <elf.h>

#include <cstdio>
#include <fstream>
#include <vector>

namespace {

template <class Item>
std::vector<Item> read_items(std::fstream& file, Elf64_Off offset, size_t count) {
  std::vector<Item> items(count);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(Item)));
  return items;
}

void weaken(const char* path) {
  std::fstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::in | std::ios::out | std::ios::binary);
  const Elf64_Ehdr header = read_items<Elf64_Ehdr>(file, 0, 1)[0];
  Elf64_Shdr table{};
  Elf64_Shdr version_table{};
  for (const Elf64_Shdr& section : read_items<Elf64_Shdr>(file, header.e_shoff, header.e_shnum)) {
    if (section.sh_type == SHT_DYNSYM) table = section;
    if (section.sh_type == SHT_GNU_versym) version_table = section;
  }
  auto symbols = read_items<Elf64_Sym>(file, table.sh_offset, table.sh_size / sizeof(Elf64_Sym));
  const auto versions = read_items<Elf64_Versym>(file, version_table.sh_offset, symbols.size());
  for (size_t i = 0; i < symbols.size(); ++i) {
    Elf64_Sym& symbol = symbols[i];
    // The system's symbols have versions, and LibTorch's have none.
    if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL &&
        versions[i] <= VER_NDX_GLOBAL)
      symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
  }
  file.seekp(static_cast<std::streamoff>(table.sh_offset));
  file.write(reinterpret_cast<const char*>(symbols.data()), static_cast<std::streamsize>(table.sh_size));
  file.close();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    for (int i = 1; i < argc; ++i) weaken(argv[i]);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "weaken-imports: %s\n", failure.what());
    return 1;
  }
}
