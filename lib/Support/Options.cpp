//===- Options.cpp - What the user asked for ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace muxopt;

/// The names of the enumerators, in order.
static constexpr StringLiteral PolicyNames[] = {"auto", "hinted", "branchless",
                                                "off"};
static constexpr StringLiteral StressNames[] = {"none", "flatten", "branch",
                                                "random"};
static constexpr StringLiteral ToggleNames[] = {"true", "false"};

template <typename Enum>
static Error parseEnum(StringRef Text, Enum &Value, StringRef What,
                       ArrayRef<StringLiteral> Names) {
  const StringLiteral *It = find(Names, Text);
  if (It == Names.end())
    return createStringError("unknown " + What + " '" + Text +
                             "'; valid values are " + join(Names, ", "));
  Value = static_cast<Enum>(It - Names.begin());
  return Error::success();
}

static Error parse(StringRef Text, Policy &Value) {
  return parseEnum(Text, Value, "policy", PolicyNames);
}
static Error parse(StringRef Text, Stress &Value) {
  return parseEnum(Text, Value, "stress mode", StressNames);
}
static Error parse(StringRef Text, Toggle &Value) {
  return parseEnum(Text.empty() ? "true" : Text, Value, "value", ToggleNames);
}
static Error parse(StringRef Text, uint64_t &Value) {
  return to_integer(Text, Value)
             ? Error::success()
             : createStringError("'" + Text + "' is not a number");
}
static Error parse(StringRef Text, std::string &Value) {
  Value = Text;
  return Error::success();
}

static StringRef print(Policy P) {
  return PolicyNames[static_cast<unsigned>(P)];
}
static StringRef print(Stress S) {
  return StressNames[static_cast<unsigned>(S)];
}
static StringRef print(Toggle T) {
  return ToggleNames[static_cast<unsigned>(T)];
}
static std::string print(uint64_t Number) { return utostr(Number); }
static StringRef print(StringRef Text) { return Text; }

Expected<Policy> muxopt::parsePolicy(StringRef Name) {
  Policy P{};
  if (Error E = parse(Name, P))
    return E;
  return P;
}

/// Applies one `name` or `name=value`.
static Error set(Options &Opts, StringRef Item) {
  SmallVector<StringRef> Valid;
#define MUXOPT_FLAG(Member, Name, IsHidden, Help)                              \
  if (Item == (Name)) {                                                        \
    Opts.Member = true;                                                        \
    return Error::success();                                                   \
  }                                                                            \
  if (!(IsHidden))                                                             \
    Valid.push_back(Name);
#define MUXOPT_VALUE(Type, Member, Name, ValueName, IsHidden, Help)            \
  if (Item.consume_front(Name "="))                                            \
    return parse(Item, Opts.Member);                                           \
  if (!(IsHidden))                                                             \
    Valid.push_back(Name "=" ValueName);
#include "muxopt/Support/Options.def"
  return createStringError("unknown parameter '" + Item + "'; valid ones are " +
                           join(Valid, ", "));
}

Expected<Options> Options::with(StringRef Text) const {
  Options Opts = *this;
  for (StringRef Item : split(Text, ';'))
    if (Error E = Item.empty() ? Error::success() : set(Opts, Item))
      return E;
  if (std::exchange(Opts.SkipMasked, false))
    Opts.BranchOnMasks = Opts.FrontendBound = Opts.ProfileValues =
        Opts.ModelRewrites = Opts.BindReferences = true;
  return Opts;
}

std::string Options::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Next(";");
#define MUXOPT_FLAG(Member, Name, ...)                                         \
  if (Member)                                                                  \
    OS << Next << (Name);
#define MUXOPT_VALUE(Type, Member, Name, ...)                                  \
  if (Member != Options().Member)                                              \
    OS << Next << Name "=" << print(Member);
#include "muxopt/Support/Options.def"
  return Text;
}

static Options CommandLine;

Options Options::fromCommandLine() { return cantFail(CommandLine.with("")); }

namespace {
/// Stores an option's value in CommandLine. Unlike LLVM's parser for
/// enumerations, it lists the valid values on an error.
template <auto Member> struct ValueParser : cl::parser<std::string> {
  using cl::parser<std::string>::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  cl::ValueExpected getValueExpectedFlagDefault() const {
    return std::is_same_v<decltype(Member), Toggle Options::*>
               ? cl::ValueOptional
               : cl::ValueRequired;
  }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &O, StringRef, StringRef Arg, std::string &) {
    Error E = ::parse(Arg, CommandLine.*Member);
    return E && O.error(toString(std::move(E)));
  }
};
} // namespace

static cl::OptionCategory Category("MuxOpt options");

#define MUXOPT_FLAG(Member, Name, IsHidden, Help)                              \
  static cl::opt<bool, true> Member##Opt(                                      \
      "muxopt-" Name, cl::location(CommandLine.Member), cl::desc(Help),        \
      cl::cat(Category), (IsHidden) ? cl::Hidden : cl::NotHidden);
#define MUXOPT_VALUE(Type, Member, Name, ValueName, IsHidden, Help)            \
  static cl::opt<std::string, false, ValueParser<&Options::Member>>            \
      Member##Opt("muxopt-" Name, cl::value_desc(ValueName), cl::desc(Help),   \
                  cl::cat(Category), (IsHidden) ? cl::Hidden : cl::NotHidden);
#include "muxopt/Support/Options.def"

// Nothing reads this. Build caches hash the command line, and not the files
// that it names, so a digest of those files is put here.
static cl::opt<std::string>
    CacheKeyOpt("muxopt-cache-key", cl::Hidden, cl::cat(Category),
                cl::desc("Ignored, but seen by build caches"));
