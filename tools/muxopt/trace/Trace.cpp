//===- Trace.cpp - muxopt trace -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Compiles a file with a dump after every pass, and shows only the passes that
/// change what the muxes of a source line look like.
///
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "CompileCommands.h"
#include "Dumps.h"
#include "FunctionNames.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include <set>

using namespace llvm;
using namespace muxopt;

cl::SubCommand
    muxopt::TraceCommand("trace",
                         "Show the passes that change a function's muxes");

static cl::opt<std::string> File(cl::Positional, cl::Required, cl::desc("FILE"),
                                 cl::sub(TraceCommand), cl::cat(getCategory()));
static cl::list<std::string> Names(cl::Positional, cl::OneOrMore,
                                   cl::desc("FUNC [FUNC2] [-- FLAGS]"),
                                   cl::sub(TraceCommand),
                                   cl::cat(getCategory()));
static cl::opt<bool> Stock("stock", cl::desc("Leave the plugin out"),
                           cl::sub(TraceCommand), cl::cat(getCategory()));
static cl::opt<std::string>
    Database("p", cl::value_desc("PATH"),
             cl::desc("The compile_commands.json, or its folder"),
             cl::sub(TraceCommand), cl::cat(getCategory()));

static constexpr size_t MaxDiffLines = 4;

static SmallVector<const DumpedMux *> getMuxes(const Snapshot &S,
                                               std::optional<unsigned> Line) {
  SmallVector<const DumpedMux *> Found;
  for (const DumpedMux &Mux : S.Muxes)
    if (Mux.Line == Line.value_or(Mux.Line))
      Found.push_back(&Mux);
  return Found;
}

/// The forms in use. Their numbers are left out, since copying code changes no
/// mux's form.
static std::string describe(ArrayRef<const DumpedMux *> Muxes) {
  std::set<StringRef> Forms;
  for (const DumpedMux *Mux : Muxes)
    Forms.insert(Mux->Form);
  return Forms.empty() ? "none" : join(Forms, " + ");
}

/// A machine branch has no place for a hint: its weights are on the block. With
/// the plugin, a cmov no longer needs one.
static bool losesHint(const Snapshot &After, ArrayRef<const DumpedMux *> Old,
                      ArrayRef<const DumpedMux *> New) {
  auto HasHint = [](const DumpedMux *Mux) { return Mux->HasHint; };
  return any_of(Old, HasHint) && none_of(New, HasHint) &&
         any_of(New, [&](const DumpedMux *Mux) {
           return !After.IsMachineCode || (Stock && Mux->Form == "cmov");
         });
}

static std::string compare(const Snapshot &Before, const Snapshot &After) {
  std::set<unsigned> Lines;
  for (const DumpedMux &Mux :
       concat<const DumpedMux>(Before.Muxes, After.Muxes))
    Lines.insert(Mux.Line);
  std::string Changes;
  raw_string_ostream OS(Changes);
  for (unsigned Line : Lines) {
    auto Old = getMuxes(Before, Line), New = getMuxes(After, Line);
    const bool Loses = losesHint(After, Old, New);
    if (describe(Old) == describe(New) && !Loses)
      continue;
    OS << formatv("  {0}: {1} -> {2}{3}\n",
                  Line ? "line " + utostr(Line) : "no line", describe(Old),
                  describe(New), Loses ? ", and its hint is lost" : "");
    for (auto [Sign, Muxes] :
         {std::pair('-', ArrayRef(Old)), std::pair('+', ArrayRef(New))})
      for (const DumpedMux *Mux : Muxes.take_front(MaxDiffLines))
        OS << "    " << Sign << ' ' << Mux->Text << '\n';
  }
  return Changes;
}

static void printHistory(StringRef Name, ArrayRef<Snapshot> History) {
  outs() << formatv("{0}: {1} passes; it starts with: {2}\n", Name,
                    History.size(), describe(getMuxes(History.front(), {})));
  for (auto [Before, After] : zip(History, History.drop_front()))
    if (std::string Changes = compare(Before, After); !Changes.empty())
      outs() << "\n" << After.Pass << "\n" << Changes;
  outs() << "\nIt ends with: " << describe(getMuxes(History.back(), {}))
         << "\n";
  if (!History.back().IsMachineCode)
    outs() << "It was inlined and removed after that; trace a caller for the "
              "rest.\n";
}

/// Compares two functions after each pass that both go through.
static void printParting(ArrayRef<std::string> Labels, ArrayRef<Snapshot> First,
                         ArrayRef<Snapshot> Second) {
  std::array<std::string, 2> Last;
  bool HaveParted = false;
  for (const Snapshot &A : First) {
    const Snapshot *B =
        find_if(Second, [&](const Snapshot &S) { return S.Pass == A.Pass; });
    if (B == Second.end())
      continue;
    std::array<std::string, 2> Now{describe(getMuxes(A, {})),
                                   describe(getMuxes(*B, {}))};
    if (Now != Last && Now[0] != Now[1]) {
      outs() << formatv("{0} at {1}: {2} has {3}, {4} has {5}\n",
                        Last[0] == Last[1] ? "They part ways"
                                           : "They still differ",
                        A.Pass, Labels[0], Now[0], Labels[1], Now[1]);
      HaveParted = true;
    } else if (Now[0] == Now[1] && Last[0] != Last[1]) {
      outs() << formatv("They meet again at {0}: both have {1}\n", A.Pass,
                        Now[0]);
    }
    Last = Now;
  }
  if (!HaveParted)
    outs() << "Their muxes have the same forms after every pass.\n";
}

/// The compiler's command, less any flag about its output.
static Expected<Job> getCompileJob(const Installation &Home,
                                   ArrayRef<std::string> Rest) {
  std::error_code EC;
  const Path Source = std::filesystem::canonical(File.getValue(), EC);
  if (EC)
    return createFileError(File, EC);
  Expected<std::optional<CompileCommand>> Known =
      findCompileCommand(Source, Database.getValue());
  if (!Known)
    return Known.takeError();

  Job Compile{{Home.getTool("muxopt-cc"), "-O2"}};
  if (const std::optional<CompileCommand> &Command = *Known) {
    errs() << "using flags from " << Command->Database << "\n";
    Compile.Folder = Command->Folder;
    append_range(Compile.Command, Command->Flags);
  }
  append_range(Compile.Command, Rest);
  if (Stock)
    Compile.Command.emplace_back("-fmux-policy=off");
  append_values(Compile.Command, "-w", "-fno-lto", "-gline-tables-only",
                "-fno-discard-value-names", "-c", Source.string());
  return Compile;
}

static Expected<Words> findSymbols(Job Compile) {
  append_values(Compile.Command, "-emit-llvm", "-Xclang",
                "-disable-llvm-passes", "-o-");
  Expected<Outcome> Compiled = Compile.check();
  if (!Compiled)
    return Compiled.takeError();
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      parseIR(MemoryBufferRef(Compiled->Output, File), Problem, Context);
  if (!M)
    return createStringError("cannot read the compiler's output: " +
                             Problem.getMessage());
  Words Symbols;
  for (const std::string &Name : Names)
    if (Error E = findSymbol(*M, Name).moveInto(Symbols.emplace_back()))
      return E;
  return Symbols;
}

Error muxopt::trace(const Installation &Home, ArrayRef<std::string> Rest) {
  if (Names.size() > 2)
    return createStringError(
        "give one function or two; compiler flags go after '--'");
  Expected<Job> Compile = getCompileJob(Home, Rest);
  if (!Compile)
    return Compile.takeError();
  Expected<Words> Symbols = findSymbols(*Compile);
  if (!Symbols)
    return Symbols.takeError();

  for (const std::string &Option :
       Words{"-print-after-all", "-print-inst-debug-locs",
             "-print-loop-func-scope",
             "-filter-print-funcs=" + join(*Symbols, ",")})
    append_values(Compile->Command, "-mllvm", Option);
  Compile->Command.emplace_back("-o/dev/null");
  Expected<Outcome> Log = Compile->check();
  if (!Log)
    return Log.takeError();

  std::vector<std::vector<Snapshot>> Histories;
  for (const std::string &Symbol : *Symbols) {
    Histories.push_back(readDumps(Log->Errors, Symbol));
    if (Histories.back().empty())
      return createStringError("no pass ran on '" + demangle(Symbol) + "'");
  }
  if (Histories.size() == 2)
    printParting(Names, Histories[0], Histories[1]);
  for (auto [Symbol, History] : zip_equal(*Symbols, Histories)) {
    outs() << (Histories.size() == 2 ? "\n== " : "");
    printHistory(demangle(Symbol), History);
  }
  return Error::success();
}
