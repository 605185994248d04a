//===- Dumps.cpp - Muxes in LLVM's dumps after each pass ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dumps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace muxopt;

static StringRef getIRForm(StringRef Text) {
  if (Text.starts_with("br i1 ") || Text.starts_with("switch "))
    return "branch";
  if (Text.contains("@llvm.masked.load.v1"))
    return "masked load";
  if (Text.contains("@llvm.masked.store.v1"))
    return "masked store";
  static const Regex Select(R"(= select ([a-z]+ )*i1 |@llvm\.[su]m(in|ax)\.i)");
  return (Text.contains("select ") || Text.contains("@llvm.")) &&
                 Select.match(Text)
             ? "select"
             : "";
}

static StringRef getMachineForm(StringRef Text) {
  if (Text.contains("CFCMOV"))
    return "cfcmov";
  // The pseudo-instructions with an underscore are expanded later.
  if (Text.contains(" CMOV"))
    return Text.contains(" CMOV_") ? "select" : "cmov";
  return Text.contains("JCC_") || Text.contains("TCRETURNdi64cc") ||
                 Text.contains("TAILJMPd64_CC")
             ? "branch"
             : "";
}

/// The innermost line of a comment such as `; a.h:3:7 @[ b.c:9:1 ]`.
static unsigned getLine(StringRef Comment) {
  auto [Rest, Last] = Comment.split(" @[").first.rtrim().rsplit(':');
  unsigned Line = 0;
  // The column is left out when it is 0.
  if (!to_integer(Rest.rsplit(':').second, Line, 10))
    to_integer(Last, Line, 10);
  return Line;
}

/// An instruction with no line of its own is given \p LastLine, the one before.
static void readInstruction(StringRef Line, Snapshot &S, unsigned &LastLine) {
  auto [Text, Comment] = Line.trim().split("; ");
  if (unsigned Own = getLine(Comment))
    LastLine = Own;
  // Slot indexes lead some machine dumps.
  if (S.IsMachineCode && Text.contains('\t'))
    Text = Text.rsplit('\t').second.ltrim();
  StringRef Form = S.IsMachineCode ? getMachineForm(Text) : getIRForm(Text);
  if (Form.empty() || Text.starts_with("declare "))
    return;
  const bool HasHint = Text.contains("unpredictable") || Text.contains("!prof");
  for (StringRef Tail : {", !", ", implicit", ", debug-location", " :: "})
    Text = Text.split(Tail).first;
  S.Muxes.push_back({LastLine, Form, HasHint, Text.rtrim().str()});
}

/// "X on f" is a pass of the optimizer, and "Long name (x)" one of the back
/// end.
static std::string getPassName(StringRef Banner) {
  StringRef Name = Banner.rsplit(" ***").first;
  if (!Name.ends_with(")") || Name.contains(" on "))
    return Name.split(" on ").first.str();
  static const Regex Converter("^X86 cmov Conversion");
  return Converter.sub("X86CmovConversion", Name);
}

std::vector<Snapshot> muxopt::readDumps(StringRef Log, StringRef Function) {
  std::vector<Snapshot> Snapshots;
  const std::string Plain = formatv("@{0}(", Function),
                    Quoted = formatv("@\"{0}\"(", Function);
  const std::string Machine =
      formatv("# Machine code for function {0}:", Function);
  StringRef Banner;
  bool IsInside = false;
  unsigned LastLine = 0;
  for (StringRef Line : split(Log, '\n')) {
    if (size_t At = Line.find("*** IR Dump "); At != StringRef::npos) {
      Banner = Line.drop_front(At).split("After ").second;
      IsInside = false;
    } else if (Line.starts_with(Machine) ||
               (Line.starts_with("define ") &&
                (Line.contains(Plain) || Line.contains(Quoted)))) {
      Snapshots.push_back({getPassName(Banner), Line.starts_with(Machine), {}});
      IsInside = true;
      LastLine = 0;
    } else if (Line == "}" || Line.starts_with("# End machine code")) {
      IsInside = false;
    } else if (IsInside) {
      readInstruction(Line, Snapshots.back(), LastLine);
    }
  }

  StringMap<unsigned> Runs, Seen;
  for (const Snapshot &S : Snapshots)
    ++Runs[S.Pass];
  for (Snapshot &S : Snapshots)
    if (unsigned Total = Runs[S.Pass]; Total > 1)
      S.Pass += formatv(", run {0} of {1}", ++Seen[S.Pass], Total).str();
  return Snapshots;
}
