//===- Report.cpp - muxopt report -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Activity.h"
#include "Commands.h"
#include "Files.h"
#include "Findings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace muxopt;

cl::SubCommand muxopt::ReportCommand(
    "report", "Rank a profile's muxes by the cycles that they lose");

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("PROFILE"), cl::sub(ReportCommand),
                                  cl::cat(getCategory()));
static cl::opt<bool> AsJSON("json", cl::desc("Write JSON"),
                            cl::sub(ReportCommand), cl::cat(getCategory()));
static cl::opt<bool> AsHTML("html",
                            cl::desc("Write one self-contained web page"),
                            cl::sub(ReportCommand), cl::cat(getCategory()));
static cl::opt<unsigned>
    Top("top", cl::value_desc("N"),
        cl::desc("How many muxes to list; 0 for all (default: 30 in text, 300 "
                 "in HTML, all in JSON)"),
        cl::sub(ReportCommand), cl::cat(getCategory()));
static cl::opt<std::string>
    Output("o", cl::init("-"), cl::value_desc("FILE"),
           cl::desc("Where to write (default: standard output)"),
           cl::sub(ReportCommand), cl::cat(getCategory()));

static uint64_t getRuns(const Profile &P) {
  uint64_t Runs = 0;
  for (const Profile::Unit &U : P.units())
    Runs = std::max(Runs, U.Place.Header.Runs);
  return Runs;
}

static void writeText(raw_ostream &OS, StringRef Summary,
                      ArrayRef<Finding> Findings) {
  OS << Summary << "\n\n";
  constexpr const char *Row = "{0,15} {1,15} {2,7} {3,7}  {4}\n";
  OS << formatv(Row, "cycles lost", "executions", "bias", "missed", "mux");
  for (const Finding &F : Findings) {
    OS << formatv(
        Row,
        formatv("{0:N}", static_cast<uint64_t>(std::min(F.CyclesLost, 1e18))),
        formatv("{0:N}", F.Counts.Count), formatv("{0:P1}", F.getBias()),
        formatv("{0:P1}", F.getMissRate()),
        F.getLocation() + " in " + F.Function);
    OS << formatv(Row, "", "", "", "", F.getAdvice());
  }
}

static void writeJSON(raw_ostream &OS, uint64_t Runs,
                      const std::optional<Activity> &Idle,
                      ArrayRef<Finding> Findings) {
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute("runs", Runs);
    if (Idle) {
      J.attribute("idle_share", Idle->IdleShare);
      J.attributeArray("busy_modules", [&] {
        for (const Activity::Module &M : Idle->Modules)
          J.value(json::Object{{"name", json::fixUTF8(M.Name)},
                               {"share", M.Share}});
      });
    }
    J.attributeArray("sites", [&] {
      for (const Finding &F : Findings)
        J.object([&] {
          J.attribute("file", json::fixUTF8(F.File));
          J.attribute("line", F.Line);
          J.attribute("column", F.Column);
          J.attribute("function", json::fixUTF8(F.Function));
          J.attribute("kind", F.Kind);
          J.attribute("executions", F.Counts.Count);
          J.attribute("true", F.Counts.True);
          J.attribute("bias", F.getBias());
          J.attribute("miss_rate", F.getMissRate());
          J.attribute("lone_miss_rate", getEvidence(F.Counts).Miss);
          J.attribute("cycles_lost", std::round(F.CyclesLost));
          J.attribute("default_form", getName(F.Default));
          J.attribute("form", getName(F.Chosen));
          J.attribute("reason", json::fixUTF8(F.Reason));
          J.attribute("blocked", F.IsBlocked);
        });
    });
  });
  OS << "\n";
}

/// A report may replace neither its profile nor a source file that it tells of.
static Error checkOutput(ArrayRef<Finding> Findings) {
  SetVector<StringRef> Inputs;
  Inputs.insert(Input);
  for (const Finding &F : Findings)
    Inputs.insert(F.File);
  for (StringRef File : Inputs)
    if (wouldOverwrite(Output.getValue(), File.str()))
      return createStringError("the report would overwrite its input '" + File +
                               "'");
  return Error::success();
}

Error muxopt::report() {
  if (AsJSON && AsHTML)
    return createStringError("give --json or --html, not both");
  Expected<Profile> P = Profile::read(Input);
  if (!P)
    return P.takeError();
  const std::vector<Finding> All = getFindings(*P);
  if (Error E = checkOutput(All))
    return E;
  size_t Limit = Top;
  if (!Top.getNumOccurrences() && !AsJSON)
    Limit = AsHTML ? 300 : 30;
  ArrayRef<Finding> Listed =
      ArrayRef(All).take_front(Limit ? Limit : All.size());
  std::string Summary =
      formatv("{0}: {1} run(s); the costliest {2} of {3} muxes that ran",
              Input.getValue(), getRuns(*P), Listed.size(), All.size());
  const std::optional<Activity> Idle = Activity::find(*P);
  std::string Text, IdleText;
  if (raw_string_ostream IdleOS(IdleText); Idle)
    Idle->print(IdleOS);
  raw_string_ostream OS(Text);
  if (AsJSON)
    writeJSON(OS, getRuns(*P), Idle, Listed);
  else if (AsHTML)
    writeHTML(OS, Summary, IdleText, Listed);
  else
    writeText(OS << IdleText << (Idle ? "\n" : ""), Summary, Listed);
  return writeFile(Output.getValue(), Text);
}
