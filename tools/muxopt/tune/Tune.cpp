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

#include "Commands.h"
#include "Workbench.h"
#include "report/Activity.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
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
  explicit Tuner(Workbench &Bench) : Bench(Bench) {}

  Error run() {
    // A run folder that cannot be copied is refused before a long build.
    if (Bench.Subject.isVerilated())
      if (Error E = Bench.Subject
                        .prepareTest({}, Bench.Scratch, Bench.Scratch / "run")
                        .takeError())
        return E;
    // Stock goes first, so that a broken build or test shows at once.
    Expected<Build> Stock = Bench.build("stock clang", Bench.getStock());
    if (!Stock)
      return Stock.takeError();
    if (Error E = takeReference(*Stock))
      return E;
    Expected<Build> Tuned = buildTuned();
    if (!Tuned)
      return Tuned.takeError();
    if (Bench.Subject.isVerilated())
      if (Error E = checkIdle(Bench, *Tuned, Reference->Status)
                        .moveInto(SkippedShare))
        return E;
    Entries.push_back({"MuxOpt", *Tuned});
    if (Compare)
      for (auto &[Name, Made] : buildPeers(Bench))
        Entries.push_back({Name, Made});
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

  Error takeReference(const Build &Stock) {
    Bench.say("running the stock build twice");
    std::optional<Behaviour> Again;
    if (Error E = Bench.test(Stock).moveInto(Reference))
      return E;
    if (Error E = Bench.test(Stock).moveInto(Again))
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

  Path getProfile() const { return Bench.Scratch / "profile.muxprof"; }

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
    Toolchain Tools = Bench.getMuxOpt("-fmux-profile-generate");
    // The profile outlives the copy in which the model is built.
    if (Bench.Subject.isVerilated())
      Tools.Flags.push_back("-fdebug-compilation-dir=" +
                            Bench.Subject.ModelFolder.string());
    Expected<Build> Training = Bench.build("MuxOpt, for training", Tools);
    if (!Training)
      return Training;
    Bench.say(formatv("training for up to {0} s", TrainSeconds.getValue()));
    Expected<Behaviour> Run = Bench.test(
        *Training,
        {{"MUXOPT_PROFILE_FILE", getProfile()},
         {"MUXOPT_TRAIN_SECONDS", std::to_string(Bench.TrainSeconds)}});
    if (!Run)
      return Run.takeError();
    if (Error E = checkCoverage(Run->UserSeconds))
      return E;
    return Bench.build(
        "MuxOpt, from the profile",
        Bench.getMuxOpt("-fmux-profile-use=" + getProfile().string()));
  }

  Error timeAll() {
    const double Affordable = TimingSeconds / Reference->Seconds;
    const auto Rounds =
        static_cast<unsigned>(std::clamp<double>(Affordable, 1, MaxRounds));
    for (unsigned Round = 1; Round <= Rounds; ++Round) {
      Bench.say(
          formatv("checking and timing, round {0} of {1}", Round, Rounds));
      for (Entry &E : Entries) {
        // A long test is not worth a third stock run.
        if (Rounds == 1 && E.Runs)
          continue;
        Expected<Behaviour> Run = Bench.test(E.Made);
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

  Error printActivity() const {
    if (!Bench.Subject.isVerilated())
      return Error::success();
    Expected<Profile> Data = Profile::read(getProfile().c_str());
    if (!Data)
      return Data.takeError();
    if (SkippedShare)
      outs() << formatv("The test skipped {0:P1} of the tracked logic.\n",
                        *SkippedShare);
    if (const std::optional<Activity> Idle = Activity::find(*Data))
      Idle->print(outs());
    outs() << "\n";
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
    if (Error E = printActivity())
      return E;

    std::error_code EC;
    if (fs::create_directories(Bench.Subject.OutputFolder, EC); EC)
      return checkFile(Bench.Subject.OutputFolder, EC);
    const Path Library = Bench.Subject.isVerilated()
                             ? Tuned.Copy.Folder / MUXOPT_MODEL_LIBRARY
                             : "";
    for (const Path &File : {getProfile(), Library, Tuned.Simulator}) {
      if (File.empty())
        continue;
      const Path Copy = Bench.Subject.OutputFolder / File.filename();
      auto Buffer = MemoryBuffer::getFile(File.c_str());
      if (!Buffer)
        return checkFile(File, Buffer.getError());
      if (Error E = writeFile(Copy, (*Buffer)->getBuffer(),
                              /*IsProgram=*/File == Tuned.Simulator))
        return E;
      outs() << "Wrote " << Copy.string() << "\n";
    }
    Words Flags =
        Bench
            .getMuxOpt(
                "-fmux-profile-use=" +
                (Bench.Subject.OutputFolder / getProfile().filename()).string())
            .Flags;
    if (!Library.empty())
      Flags.push_back(
          "-fmux-inline-from=" +
          (Bench.Subject.OutputFolder / Library.filename()).string());
    outs() << "To build it yourself, compile "
           << (Bench.Subject.isVerilated() ? "the generated files " : "")
           << "with muxopt-cc or muxopt-c++ and: " << join(Flags, " ") << "\n";
    return Error::success();
  }

  Workbench &Bench;
  std::optional<Behaviour> Reference;
  std::optional<double> SkippedShare;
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

  const ErrorOr<Path> Output = followLinks(OutputFolder.getValue());
  if (!Output)
    return checkFile(OutputFolder.getValue(), Output.getError());
  Project P{{}, {}, BuildCommand, RunCommands, Rest, *Output};
  if (Error E = findFolder(RunFolder, P.RunFolder))
    return E;
  if (!ModelFolder.empty())
    if (Error E = findFolder(ModelFolder, P.ModelFolder))
      return E;
  std::error_code EC;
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
  const bool SkipsMasked = SkipMasked || P->isVerilated();
  Workbench Bench{
      Home,         std::move(*P), std::move(Ignored), std::move(*Scratch),
      TrainSeconds, SkipsMasked};
  return Tuner(Bench).run();
}
