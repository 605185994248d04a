//===- Options.cpp - What the user asked for ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Support/Options.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace muxopt;

/// Parses an enumerator. \p Names lists them in order.
template <typename Enum>
static Expected<Enum> parseChoice(StringRef What, StringRef Name,
                                  ArrayRef<StringRef> Names) {
  const StringRef *It = find(Names, Name);
  if (It == Names.end())
    return createStringError("unknown " + What + " '" + Name +
                             "'; valid values are " + join(Names, ", "));
  return static_cast<Enum>(It - Names.begin());
}

Expected<Policy> muxopt::parsePolicy(StringRef Name) {
  return parseChoice<Policy>("policy", Name,
                             {"auto", "hinted", "branchless", "off"});
}

static Expected<Stress> parseStress(StringRef Name) {
  return parseChoice<Stress>("stress mode", Name,
                             {"none", "flatten", "branch", "random"});
}

namespace {
/// Unlike LLVM's parser for enumerations, lists the valid values on an error.
template <typename Enum, Expected<Enum> (*Parse)(StringRef)>
struct ChoiceParser : cl::parser<std::string> {
  using cl::parser<std::string>::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &O, StringRef, StringRef Arg, std::string &Value) {
    Value = Arg.str();
    Expected<Enum> Parsed = Parse(Arg);
    return !Parsed && O.error(toString(Parsed.takeError()));
  }
};
} // namespace

static cl::OptionCategory Category("MuxOpt options");

static cl::opt<std::string, false, ChoiceParser<Policy, parsePolicy>>
    PolicyOpt("muxopt-policy", cl::init("auto"), cl::cat(Category),
              cl::desc("auto (default), hinted, branchless or off"));

static cl::opt<bool> GenerateOpt("muxopt-profile-generate", cl::cat(Category),
                                 cl::desc("Build for a training run"));

static cl::opt<std::string>
    UseOpt("muxopt-profile-use", cl::value_desc("file"), cl::cat(Category),
           cl::desc("Decide from the profile of a training run"));

static cl::opt<bool>
    SkipMaskedOpt("muxopt-skip-masked", cl::cat(Category),
                  cl::desc("Allow jumps on conditions written as masks"));

static cl::opt<std::string, false, ChoiceParser<Stress, parseStress>>
    StressOpt("muxopt-stress", cl::init("none"), cl::Hidden, cl::cat(Category),
              cl::desc("Force every legal choice: flatten, branch or random"));

static cl::opt<uint64_t> SeedOpt("muxopt-seed", cl::Hidden, cl::cat(Category),
                                 cl::desc("The seed of -muxopt-stress=random"));

// Nothing reads this. Build caches hash the command line, and not the files
// that it names, so a digest of those files is put here.
static cl::opt<std::string>
    CacheKeyOpt("muxopt-cache-key", cl::Hidden, cl::cat(Category),
                cl::desc("Ignored, but seen by build caches"));

Options Options::fromCommandLine() {
  Options Opts;
  Opts.Default = cantFail(parsePolicy(PolicyOpt));
  Opts.SkipMasked = SkipMaskedOpt;
  Opts.Instrument = GenerateOpt;
  Opts.ProfilePath = UseOpt;
  Opts.Mode = cantFail(parseStress(StressOpt));
  Opts.Seed = SeedOpt;
  return Opts;
}

Expected<Options> Options::fromPassParameters(StringRef Params) {
  Options Opts = fromCommandLine();
  for (StringRef Param : split(Params, ';')) {
    if (Param.consume_front("policy=")) {
      if (Error E = parsePolicy(Param).moveInto(Opts.Default))
        return E;
    } else if (Param.consume_front("stress=")) {
      if (Error E = parseStress(Param).moveInto(Opts.Mode))
        return E;
    } else if (Param.consume_front("profile-use=")) {
      Opts.ProfilePath = Param;
    } else if (Param == "profile-generate") {
      Opts.Instrument = true;
    } else if (Param == "skip-masked") {
      Opts.SkipMasked = true;
    } else if (!Param.empty()) {
      return createStringError(
          "unknown parameter '" + Param +
          "'; valid ones are policy=NAME, profile-generate, "
          "profile-use=FILE, skip-masked");
    }
  }
  return Opts;
}

Policy Options::getPolicy(const Function &F) const {
  if (Default == Policy::Off || F.isDeclaration() || F.hasOptNone() ||
      F.hasFnAttribute(Attribute::Naked) || isSanitized(F) ||
      F.getParent()->getTargetTriple().getArch() != Triple::x86_64)
    return Policy::Off;
  Attribute Own = F.getFnAttribute(PolicyAttr);
  if (!Own.isValid())
    return Default;
  return expectedToOptional(parsePolicy(Own.getValueAsString()))
      .value_or(Default);
}
