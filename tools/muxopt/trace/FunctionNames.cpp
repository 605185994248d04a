//===- FunctionNames.cpp - From a name in the source to a symbol ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static constexpr size_t MaxSuggestions = 5;

/// The ways to name \p Symbol, the most exact first.
static std::array<std::string, 4> getSpellings(const std::string &Symbol) {
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return {Symbol, Symbol, Symbol, Symbol};
  auto Take = [](char *Text) {
    std::unique_ptr<char, decltype(&free)> Owner(Text, free);
    return std::string(Text ? Text : "");
  };
  return {Symbol, demangle(Symbol),
          Take(Demangler.getFunctionName(nullptr, nullptr)),
          Take(Demangler.getFunctionBaseName(nullptr, nullptr))};
}

Expected<std::string> muxopt::findSymbol(const Module &M, StringRef Name) {
  std::vector<std::array<std::string, 4>> Functions;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Functions.push_back(getSpellings(F.getName().str()));

  for (size_t Level = 0; Level != 4; ++Level) {
    SmallVector<StringRef> Symbols, Names;
    for (const auto &F : Functions)
      if (F[Level] == Name ||
          (Level == 2 && StringRef(F[Level]).ends_with(("::" + Name).str()))) {
        Symbols.push_back(F[0]);
        Names.push_back(F[1]);
      }
    if (Symbols.size() == 1)
      return Symbols.front().str();
    std::string List;
    for (auto [Symbol, Plain] : zip_equal(Symbols, Names))
      List += ("\n  " + Plain + "  (" + Symbol + ")").str();
    if (!Symbols.empty())
      return createStringError(
          "'" + Name + "' fits several functions; give one of these:" + List);
  }

  std::vector<std::pair<unsigned, StringRef>> Ranked;
  for (const auto &F : Functions) {
    unsigned Distance = UINT_MAX;
    for (const std::string &Spelling : F)
      Distance = std::min(Distance, Name.edit_distance_insensitive(Spelling));
    Ranked.emplace_back(Distance, F[1]);
  }
  sort(Ranked);
  if (Ranked.empty())
    return createStringError("no function is named '" + Name +
                             "': the file defines none that is used");
  return createStringError(
      "no function is named '" + Name + "'; the closest are:\n  " +
      join(make_second_range(ArrayRef(Ranked).take_front(MaxSuggestions)),
           "\n  "));
}
