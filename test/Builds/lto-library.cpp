// LTO removes results that nothing uses, here references from the standard library.
// RUN: for Flags in -flto -flto=thin "-flto -fmux-skip-masked"; do \
// RUN:   %cxx -O2 $Flags %s -o %t && %t || exit 1; done

#include <map>
#include <string>
#include <vector>

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int Argc, char **Argv) {
  std::vector<std::string> Words;
  std::map<std::string, int> Seen;
  for (int I = 0; I != Argc; ++I) {
    Words.emplace_back(Argv[I]);
    Words.emplace_back("more");
    Seen[Words.front()];
    Seen[Words.back()];
  }
  return Seen.size() != 2;
}
