//===- Tune.cpp - muxopt tune ---------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Builds a program for training, trains it, builds it again, and checks and
/// times the result against a stock build.
///
//===----------------------------------------------------------------------===//

#include "Behaviour.h"
#include "Commands.h"
#include "Project.h"
#include "Workspace.h"
#include "muxopt/Driver/Installation.h"
#include "muxopt/Profile/Profile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace muxopt;
namespace fs = std::filesystem;

cl::SubCommand muxopt::TuneCommand(
    "tune", "Train, rebuild, check and time a Verilator model or any program");

static cl::opt<std::string> ModelFolder(cl::Positional,
                                        cl::desc("[OBJ_DIR] [-- SIM_ARGS]"),
                                        cl::sub(TuneCommand),
                                        cl::cat(getCategory()));
static cl::opt<std::string> BuildCommand(
    "build", cl::value_desc("CMD"),
    cl::desc("In place of OBJ_DIR: a shell command that builds the program"),
    cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::list<std::string>
    RunCommands("run", cl::value_desc("CMD"),
                cl::desc("A shell command of the test; may be repeated"),
                cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::opt<std::string> RunFolder(
    "cwd", cl::init("."), cl::value_desc("DIR"),
    cl::desc("The folder whose copies the commands run in (default: .)"),
    cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::opt<double> TrainSeconds(
    "train-seconds", cl::init(30), cl::value_desc("N"),
    cl::desc("Stop each training process after this long (default: 30)"),
    cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::list<std::string> IgnoredLines(
    "ignore", cl::value_desc("REGEX"),
    cl::desc("Leave matching lines out of the check; may be repeated"),
    cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::opt<bool>
    Compare("compare",
            cl::desc("Also time clang -Os and -O3, PGO, BOLT and GCC"),
            cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::opt<bool>
    SkipMasked("skip-masked",
               cl::desc("With --build: allow jumps on masks, as OBJ_DIR does"),
               cl::sub(TuneCommand), cl::cat(getCategory()));
static cl::opt<std::string> OutputFolder(
    "output", cl::init("muxopt-tuned"), cl::value_desc("DIR"),
    cl::desc(
        "Where to leave the profile and the simulator (default: muxopt-tuned)"),
    cl::sub(TuneCommand), cl::cat(getCategory()));

/// Short tests are repeated for about this long, and the best time counts.
static constexpr double TimingSeconds = 5;
static constexpr unsigned MaxRounds = 5;
/// Instrumented code passes some 10^8 sites a second. A program that passes far
/// fewer spends its time in code that the plugin did not compile.
static constexpr double MinSitesPerSecond = 1e6, MinJudgedSeconds = 0.05;

namespace {

class Tuner {
public:
  Tuner(const Installation &Home, Project P, std::vector<Regex> Ignored,
        ScratchFolder Scratch)
      : Home(Home), P(std::move(P)), Ignored(std::move(Ignored)),
        Scratch(std::move(Scratch)) {}

  Error run() {
    // Stock goes first, so that a broken build or test shows at once.
    Expected<Build> Stock = build("stock clang", getStock());
    if (!Stock)
      return Stock.takeError();
    if (Error E = takeReference(*Stock))
      return E;
    Expected<Build> Tuned = buildTuned();
    if (!Tuned)
      return Tuned.takeError();
    Entries.push_back({"MuxOpt", *Tuned});
    if (Compare)
      addPeers();
    if (Error E = timeAll())
      return E;
    return finish(*Tuned);
  }

private:
  struct Entry {
    std::string Name;
    Build Made;
    double Seconds = std::numeric_limits<double>::infinity();
    unsigned Runs = 0;
  };

  void say(const Twine &Step) const {
    const std::chrono::duration<double> Elapsed =
        std::chrono::steady_clock::now() - Start;
    errs() << formatv("[{0,4:F0} s] {1}\n", Elapsed.count(), Step.str());
  }

  /// Clang with the flags that the tuned build gets too, and then \p More.
  Toolchain getStock(const Words &More = {}) const {
    Toolchain Tools{Installation::getLLVMTool("clang"),
                    Installation::getLLVMTool("clang++")};
    if (P.isVerilated())
      Tools.Flags = {"-O3"};
    if (P.isVerilated() || SkipMasked)
      Tools.Flags.emplace_back("-fno-slp-vectorize");
    append_range(Tools.Flags, More);
    return Tools;
  }

  Toolchain getMuxOpt(const std::string &Flag) const {
    Toolchain Tools{Home.getTool("muxopt-cc"), Home.getTool("muxopt-c++"),
                    getStock({Flag}).Flags};
    if (P.isVerilated() || SkipMasked)
      Tools.Flags.emplace_back("-fmux-skip-masked");
    return Tools;
  }

  Expected<Build> build(const Twine &Name, const Toolchain &Tools) {
    say("building with " + Name);
    return P.build(Tools, Home, Scratch / ("build" + utostr(NumBuilds++)));
  }

  Expected<Behaviour> test(const Build &Made, const Environment &Env = {},
                           const Words &Wrapper = {}) {
    Expected<std::vector<Job>> Jobs = P.prepareTest(Made, Scratch / "run");
    if (!Jobs)
      return Jobs.takeError();
    for (Job &J : *Jobs) {
      J.Env.insert(Env.begin(), Env.end());
      J.Command.insert(J.Command.begin(), Wrapper.begin(), Wrapper.end());
    }
    return Behaviour::observe(*Jobs, Ignored);
  }

  Error takeReference(const Build &Stock) {
    say("running the stock build twice");
    std::optional<Behaviour> Again;
    if (Error E = test(Stock).moveInto(Reference))
      return E;
    if (Error E = test(Stock).moveInto(Again))
      return E;
    if (std::string Difference = Reference->findDifference(*Again);
        !Difference.empty())
      return createStringError(
          "the test is nondeterministic: between two runs of the stock "
          "build, " +
          Difference +
          "\nFix its seed, or leave such lines out with --ignore REGEX.");
    if (Reference->Status)
      WithColor::warning(errs(), "muxopt")
          << "the test fails with the stock build too: status "
          << Reference->Status << "\n";
    Entries.push_back({"stock clang", Stock,
                       std::min(Reference->Seconds, Again->Seconds), 1});
    return Error::success();
  }

  Path getProfile() const { return Scratch / "profile.muxprof"; }

  Error checkCoverage(double UserSeconds) const {
    double Sites = 0;
    if (std::error_code EC; exists(getProfile(), EC)) {
      Expected<Profile> Data = Profile::read(getProfile().c_str());
      if (!Data)
        return Data.takeError();
      for (const Profile::Unit &U : Data->units())
        for (const Counters &C : U.Counts)
          Sites += static_cast<double>(C.Count);
    }
    if (Sites > 0 && (UserSeconds < MinJudgedSeconds ||
                      Sites >= UserSeconds * MinSitesPerSecond))
      return Error::success();
    return createStringError(
        formatv("the plugin touched no hot function: {0:F0} muxes ran in "
                "{1:F2} s of training. "
                "The build must compile the hot code afresh, with $CC or $CXX "
                "and with -O1 or more, "
                "and the test must run what it builds and not crash.",
                Sites, UserSeconds));
  }

  Expected<Build> buildTuned() {
    Expected<Build> Training =
        build("MuxOpt, for training", getMuxOpt("-fmux-profile-generate"));
    if (!Training)
      return Training;
    say(formatv("training for up to {0} s", TrainSeconds.getValue()));
    Expected<Behaviour> Run =
        test(*Training, {{"MUXOPT_PROFILE_FILE", getProfile()},
                         {"MUXOPT_TRAIN_SECONDS", getTrainSeconds()}});
    if (!Run)
      return Run.takeError();
    if (Error E = checkCoverage(Run->UserSeconds))
      return E;
    return build("MuxOpt, from the profile",
                 getMuxOpt("-fmux-profile-use=" + getProfile().string()));
  }

  static std::string getTrainSeconds() {
    return std::to_string(TrainSeconds.getValue());
  }

  /// Continuous mode keeps the counts of a run that the time limit ends.
  Expected<Build> buildWithPGO() {
    Expected<Build> Training =
        build("PGO, for training",
              getStock({"-fprofile-generate", "-fprofile-continuous"}));
    if (!Training)
      return Training;
    const Path Raw = Scratch / "pgo", Merged = Scratch / "pgo.profdata";
    if (Error E =
            test(*Training, {{"LLVM_PROFILE_FILE", Raw / "%c%p-%m.profraw"}},
                 {"timeout", getTrainSeconds()})
                .takeError())
      return E;
    if (Error E = Job{{Installation::getLLVMTool("llvm-profdata"), "merge",
                       "-o", Merged, Raw}}
                      .check()
                      .takeError())
      return E;
    return build("PGO", getStock({"-fprofile-use=" + Merged.string()}));
  }

  /// BOLT writes its counts only at exit, so it trains on the whole test.
  Expected<Build> buildWithBOLT() {
    if (!P.isVerilated())
      return createStringError(
          "with --build, the program's files are not known");
    Expected<Build> Made =
        build("BOLT", getStock({"-Qunused-arguments", "-Wl,--emit-relocs"}));
    if (!Made)
      return Made;
    const std::string Plain = Made->Simulator, Counts = Scratch / "bolt.fdata";
    auto Rewrite = [&](const char *Name, const Words &Options) {
      Made->Simulator = Made->Folder / Name;
      Job Bolt{{Installation::getLLVMTool("llvm-bolt"), Plain, "-o",
                Made->Simulator}};
      append_range(Bolt.Command, Options);
      return Bolt.check().takeError();
    };
    if (Error E = Rewrite("bolt-training",
                          {"-instrument", "-instrumentation-file=" + Counts}))
      return E;
    if (Error E = test(*Made).takeError())
      return E;
    if (Error E = Rewrite("bolt-result",
                          {"-data=" + Counts, "-reorder-blocks=ext-tsp",
                           "-reorder-functions=cdsort", "-split-functions",
                           "-split-all-cold"}))
      return E;
    return Made;
  }

  Expected<Build> buildWithGCC() {
    auto CC = sys::findProgramByName("gcc"),
         CXX = sys::findProgramByName("g++");
    if (!CC || !CXX)
      return createStringError("it is not installed");
    return build("GCC -O3", {*CC, *CXX, {"-O3"}, /*IsGCC=*/true});
  }

  void addPeers() {
    auto Add = [&](const std::string &Name, Expected<Build> Made) {
      if (Made)
        Entries.push_back({Name, *Made});
      else
        WithColor::warning(errs(), "muxopt")
            << "leaving out " << Name << ": " << toString(Made.takeError())
            << "\n";
    };
    for (const char *Level : {"-Os", "-O3"}) {
      Toolchain Tools = getStock();
      Tools.Flags = {Level};
      Add(std::string("clang ") + Level, build(Twine("clang ") + Level, Tools));
    }
    Add("clang PGO", buildWithPGO());
    Add("BOLT", buildWithBOLT());
    Add("GCC -O3", buildWithGCC());
  }

  Error timeAll() {
    const double Affordable = TimingSeconds / Reference->Seconds;
    const auto Rounds =
        static_cast<unsigned>(std::clamp<double>(Affordable, 1, MaxRounds));
    for (unsigned Round = 1; Round <= Rounds; ++Round) {
      say(formatv("checking and timing, round {0} of {1}", Round, Rounds));
      for (Entry &E : Entries) {
        // A long test is not worth a third stock run.
        if (Rounds == 1 && E.Runs)
          continue;
        Expected<Behaviour> Run = test(E.Made);
        if (!Run)
          return Run.takeError();
        if (std::string Difference = Reference->findDifference(*Run);
            !Difference.empty())
          return createStringError(
              "the check failed: between the stock build (<) and " + E.Name +
              " (>), " + Difference);
        E.Seconds = std::min(E.Seconds, Run->Seconds);
      }
    }
    return Error::success();
  }

  Error finish(const Build &Tuned) const {
    const double Ours = Entries[1].Seconds;
    outs() << "The exit status, output and written files match the stock "
              "build's.\n\n";
    for (const Entry &E : Entries)
      outs()
          << formatv("{0,-12} {1,9:F3} s", E.Name, E.Seconds)
          << (&E == &Entries[1]
                  ? "\n"
                  : formatv("   speed-up {0:F2}x\n", E.Seconds / Ours).str());
    outs() << "\n";

    std::error_code EC;
    fs::create_directories(P.OutputFolder, EC);
    for (const Path &File : {getProfile(), Tuned.Simulator}) {
      if (File.empty())
        continue;
      const Path Copy = P.OutputFolder / File.filename();
      if (fs::copy_file(File, Copy, fs::copy_options::overwrite_existing, EC);
          EC)
        return checkFile(Copy, EC);
      outs() << "Wrote " << Copy.string() << "\n";
    }
    const Words Flags =
        getMuxOpt("-fmux-profile-use=" +
                  (P.OutputFolder / getProfile().filename()).string())
            .Flags;
    outs() << "To build it yourself, compile with muxopt-cc or muxopt-c++ and: "
           << join(Flags, " ") << "\n";
    return Error::success();
  }

  const Installation &Home;
  const Project P;
  const std::vector<Regex> Ignored;
  const ScratchFolder Scratch;
  const std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  unsigned NumBuilds = 0;
  std::optional<Behaviour> Reference;
  /// The stock build, the tuned one, and then any peers.
  std::vector<Entry> Entries;
};

} // namespace

static Error findFolder(const std::string &Name, Path &Folder) {
  std::error_code EC;
  Folder = fs::canonical(Name, EC);
  if (!EC && !is_directory(Folder, EC))
    EC = make_error_code(std::errc::not_a_directory);
  return checkFile(Name, EC);
}

static Expected<Project> getProject(ArrayRef<std::string> Rest) {
  if (ModelFolder.empty() == BuildCommand.empty())
    return createStringError("give either a verilated folder or --build CMD");
  if (!BuildCommand.empty() && RunCommands.empty())
    return createStringError("--build needs at least one --run CMD");
  if (!RunCommands.empty() && !Rest.empty())
    return createStringError(
        "with --run, arguments go in the command, not after '--'");
  if (!(TrainSeconds >= 0.001 && TrainSeconds <= 1e9))
    return createStringError("--train-seconds must be a positive number");

  std::error_code EC;
  Project P{
      {},
      {},
      BuildCommand,
      RunCommands,
      Rest,
      fs::weakly_canonical(fs::absolute(OutputFolder.getValue(), EC), EC)};
  if (Error E = findFolder(RunFolder, P.RunFolder))
    return E;
  if (!ModelFolder.empty())
    if (Error E = findFolder(ModelFolder, P.ModelFolder))
      return E;
  if (P.OutputFolder == P.ModelFolder ||
      (exists(P.OutputFolder, EC) && !is_directory(P.OutputFolder, EC)))
    return createStringError(
        "--output must be a folder, and not the verilated one");
  return P;
}

Error muxopt::tune(const Installation &Home, ArrayRef<std::string> Rest) {
  Expected<Project> P = getProject(Rest);
  if (!P)
    return P.takeError();
  std::vector<Regex> Ignored;
  for (const std::string &Pattern : IgnoredLines)
    if (std::string Problem; !Ignored.emplace_back(Pattern).isValid(Problem))
      return createStringError("--ignore '" + Twine(Pattern) + "': " + Problem);
  Expected<ScratchFolder> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  return Tuner(Home, std::move(*P), std::move(Ignored), std::move(*Scratch))
      .run();
}
