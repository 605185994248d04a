//===- Arguments.cpp - A launcher's command line --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace muxopt;

static constexpr StringLiteral Prefix = "-fmux-";
static constexpr StringLiteral BranchlessAlias = "-funpredictable-branches";

namespace {
struct KnownOption {
  StringLiteral Name, Usage, Help;
  bool IsHidden;
};
} // namespace

static constexpr KnownOption KnownOptions[] = {
#define MUXOPT_FLAG(Member, Name, IsHidden, Help) {Name, Name, Help, IsHidden},
#define MUXOPT_VALUE(Type, Member, Name, ValueName, IsHidden, Help)            \
  {Name, Name "=" ValueName, Help, IsHidden},
#include "muxopt/Support/Options.def"
};

void Arguments::printHelp(raw_ostream &OS) {
  constexpr const char *Line = "  {0,-26}{1}\n";
  OS << "\nMUXOPT OPTIONS:\n";
  for (const KnownOption &O : KnownOptions)
    if (!O.IsHidden)
      OS << formatv(Line, (Prefix + O.Usage).str(), O.Help);
  OS << formatv(Line, BranchlessAlias, "The same as -fmux-policy=branchless")
     << '\n';
}

static bool isOurs(StringRef Arg) {
  return Arg.starts_with(Prefix) || Arg == BranchlessAlias;
}

static Error takeOption(StringRef Arg, Arguments &Args) {
  StringRef Option = Arg == BranchlessAlias ? "policy=branchless"
                                            : Arg.drop_front(Prefix.size());
  auto [Name, Value] = Option.split('=');
  if (none_of(KnownOptions, [&](const KnownOption &O) {
        return O.Name == Option.split('=').first;
      })) {
    SmallVector<std::string> Valid;
    for (const KnownOption &O : KnownOptions)
      if (!O.IsHidden)
        Valid.push_back((Prefix + O.Usage).str());
    return createStringError("unknown option '" + Arg + "'; valid ones are " +
                             join(Valid, ", "));
  }
  if (Name == "profile-use" && Value.empty())
    return createStringError("'" + Arg +
                             "' needs a file: -fmux-profile-use=FILE");
  if (Name == "profile-use")
    Args.Profile = Value;
  if (Name == "inline-from")
    Args.Library = Value;
  Args.Instruments |= Option == "profile-generate";
  Args.ForPlugin.push_back(("-muxopt-" + Option).str());
  return Error::success();
}

static bool takesSeparateValue(StringRef Arg) {
  return is_contained({"-o",
                       "-x",
                       "-D",
                       "-U",
                       "-I",
                       "-L",
                       "-MF",
                       "-MT",
                       "-MQ",
                       "-B",
                       "-include",
                       "-include-pch",
                       "-imacros",
                       "-isystem",
                       "-iquote",
                       "-idirafter",
                       "-isysroot",
                       "-target",
                       "-mllvm",
                       "-Xclang",
                       "-Xlinker",
                       "-Xassembler",
                       "-Xpreprocessor"},
                      Arg);
}

/// Works out what clang will do with \p Words.
static void classify(ArrayRef<StringRef> Words, Arguments &Args) {
  bool StopsEarly = false, HasLinkerInput = false;
  StringRef Language = "none";
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Arg = Words[I];
    StringRef Value =
        takesSeparateValue(Arg) && I + 1 < Words.size() ? Words[++I] : "";
    if (Arg == "-o") {
      Args.Output = Value;
    } else if (Arg.consume_front("-x")) {
      Language = Arg.empty() ? Value : Arg;
    } else if (Arg.consume_front("-fuse-ld=") ||
               Arg.consume_front("--ld-path=")) {
      Args.Linker = Arg;
    } else if (Arg == "-flto" || Arg.starts_with("-flto=") ||
               Arg == "-fno-lto") {
      Args.UsesLTO = Arg != "-fno-lto";
    } else if (is_contained({"-g", "-g0", "-g1", "-g2", "-g3"}, Arg) ||
               Arg.starts_with("-ggdb") || Arg.starts_with("-gdwarf")) {
      Args.HasDebugInfo = Arg != "-g0";
    } else if (is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only",
                             "--precompile"},
                            Arg)) {
      StopsEarly = true;
      Args.Preprocesses |= Arg == "-E";
    } else if (Arg == "-" || !Arg.starts_with("-")) {
      HasLinkerInput |= Language == "none"
                            ? !is_contained({".h", ".hh", ".hpp", ".hxx", ".H"},
                                            sys::path::extension(Arg))
                            : !Language.ends_with("-header");
    }
  }
  Args.Links = HasLinkerInput && !StopsEarly;
}

Expected<Arguments> Arguments::parse(ArrayRef<const char *> Argv) {
  Arguments Args;
  BumpPtrAllocator Storage;
  cl::ExpansionContext Expander(Storage, cl::TokenizeGNUCommandLine);
  SmallVector<StringRef> Words;
  for (const char *Given : Argv) {
    SmallVector<const char *> Expanded{Given};
    if (Error E = Expander.expandResponseFiles(Expanded))
      return E;
    bool HasOurs = any_of(Expanded, isOurs);
    if (!HasOurs)
      Args.ForClang.emplace_back(Given);
    for (StringRef Word : Expanded) {
      if (isOurs(Word)) {
        if (Error E = takeOption(Word, Args))
          return E;
        continue;
      }
      Words.push_back(Word);
      if (HasOurs)
        Args.ForClang.push_back(Word.str());
    }
  }
  classify(Words, Args);
  // Coverage is counted after the optimizer, and a flat mux has no edges.
  // Unlike -fsanitize=fuzzer, this flag leaves the plugin no sign in the IR.
  auto HasPrefix = [&](const auto &List, StringRef Start) {
    return any_of(List,
                  [&](StringRef Word) { return Word.starts_with(Start); });
  };
  if (HasPrefix(Words, "-fsanitize-coverage=") &&
      !HasPrefix(Args.ForPlugin, "-muxopt-policy="))
    Args.ForPlugin.emplace_back("-muxopt-policy=off");
  return Args;
}
