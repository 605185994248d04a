// bench CASE: disturbs an idle model now and then, and prints what it does.
// compare.sh builds it with GCC, after Verilator has written the headers.

#if __has_include("Vpoked.h")

#include "Vblocks.h"
#include "Vpoked.h"
#include "Vpoked__Dpi.h"
#include "Vpoked__Syms.h"
#include "Vthreaded.h"
#include "Vtimed.h"
#include "Vtimed___024root.h"
#include "verilated_cov.h"
#include "verilated_save.h"
#include "verilated_vcd_c.h"
#include "verilated_vpi.h"
#include <cstdio>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <sys/mman.h>
#include <thread>

namespace {

/// As in poked.sv.
enum Command : uint8_t {
  None,
  SetHidden,
  ShiftWide,
  WriteFew,
  WriteMany,
  CallBack,
  Fetch,
  ReadFew,
  ReadMany,
  Draw,
  Display,
  WriteLane,
};

/// Tracking starts within the first pause, and pays in every window.
constexpr unsigned Rounds = 24, Pause = 40;

struct Context : VerilatedContext {
  explicit Context(unsigned Threads = 1) {
    threads(Threads);
    randSeed(7);
    traceEverOn(true);
  }
  /// A saved state includes the context's padding, so that must start as zero.
  static void *operator new(size_t Size) { return calloc(1, Size); }
  static void operator delete(void *Memory) { free(Memory); }
};

/// A model of poked.sv. It ends by printing its outputs' changes and saving its
/// state.
struct Rig {
  explicit Rig(const std::string &Name, unsigned Seed = 1)
      : Name(Name), Random(Seed) {
    Top.trace(&Waves, 99);
    Waves.open((Name + ".vcd").c_str());
    Top.port = 5;
    idle(Pause);
  }
  ~Rig() {
    Verilated::threadContextp(Time.get());
    Top.final();
    save(Name + ".state");
    printf("%s%s ends at %lu\n", Log.c_str(), Name.c_str(), Time->time());
  }

  void step(bool Clock) {
    Verilated::threadContextp(Time.get());
    Top.clk = Clock;
    Top.eval();
    Waves.dump(++Steps);
    Time->timeInc(1);
    const std::string Now = std::to_string(Top.result) + " " +
                            std::to_string(Top.sum) + " " +
                            std::to_string(Top.digest) + "\n";
    if (Now != Outputs)
      Log += std::to_string(Steps) + ": " + (Outputs = Now);
  }
  void idle(unsigned Cycles) {
    while (Cycles--) {
      step(false);
      step(true);
    }
  }
  void send(Command What, uint32_t Data, unsigned Cycles = 1) {
    Top.command = What;
    Top.data = Data;
    idle(Cycles);
    Top.command = None;
  }
  /// Changes some of the state through the ports, and lets it settle.
  void work() {
    constexpr Command Choices[] = {SetHidden, ShiftWide, WriteFew, WriteLane};
    const Command What = Choices[Random() % std::size(Choices)];
    send(What, Random());
    idle(Pause);
  }
  void save(const std::string &Path) {
    VerilatedSave File;
    File.open(Path);
    File << Top;
  }

  const std::string Name;
  std::mt19937 Random;
  const std::unique_ptr<Context> Time = std::make_unique<Context>();
  Vpoked Top{Time.get()};
  Vpoked___024root &Root = *Top.rootp;
  VerilatedVcdC Waves;
  std::string Log, Outputs;
  uint64_t Steps = 0;
};

} // namespace

/// The model that DPI calls reach.
static Rig *Current;

/// Calls \p Disturb with the round and a random value, between pauses.
template <typename F> static void disturb(F Disturb) {
  Rig R("model");
  Current = &R;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    Disturb(R, Round, static_cast<uint32_t>(R.Random()));
    R.idle(Pause);
  }
}

static void putByVpi(uint32_t Bits) {
  char Name[] = "TOP.poked.shown";
  vpiHandle Signal = vpi_handle_by_name(Name, nullptr);
  if (!Signal)
    abort();
  s_vpi_value Value{vpiIntVal, {}};
  Value.value.integer = static_cast<int>(Bits);
  vpi_put_value(Signal, &Value, nullptr, vpiNoDelay);
  vpi_release_handle(Signal);
}

static void writeSignals(Rig &R, unsigned Round, uint32_t Value) {
  IData *const Signals[] = {&R.Top.port,
                            &R.Root.poked__DOT__shown,
                            &R.Root.poked__DOT__hidden,
                            &R.Root.poked__DOT__wide[2],
                            &R.Root.poked__DOT__few[R.Top.port % 8],
                            &R.Root.poked__DOT__many[R.Top.port % 4096]};
  IData &Signal = *Signals[Round % std::size(Signals)];
  const IData Old = Signal;
  // One bit changes, on either edge, and sometimes for only one cycle.
  if (Value & 32)
    R.step(false);
  Signal ^= 1U << (Value % 32);
  if (Value & 64) {
    R.idle(1);
    Signal = Old;
  }
}

/// The logic must put these right, although its inputs have not changed.
static void writeOutputs(Rig &R, unsigned Round, uint32_t Value) {
  IData *const Signals[] = {&R.Top.result,
                            &R.Top.sum,
                            &R.Top.digest,
                            &R.Root.poked__DOT__mixed,
                            &R.Root.poked__DOT__late,
                            &R.Root.poked__DOT__loaded};
  // The second write looks like the first, which the logic has undone.
  for (unsigned Time = 0; Time != 2; ++Time) {
    *Signals[Round % std::size(Signals)] = Value;
    R.idle(1);
  }
}

static void useDpi(Rig &R, unsigned Round, uint32_t Value) {
  if (Round % 6 < 3) {
    R.send(CallBack, (Value & ~3U) | (Round % 6));
  } else if (Round % 6 == 3) {
    R.send(Fetch, 0, Pause);
  } else {
    svSetScope(svGetScopeFromName("TOP.poked"));
    setExported(static_cast<int>(Value) + getResult());
  }
}

static void useVpi(Rig &R, unsigned Round, uint32_t Value) {
  if (Round % 2)
    R.send(CallBack, Value | 3);
  else
    putByVpi(Value);
}

static void readMemories(Rig &R, unsigned Round, uint32_t Value) {
  if (Round % 3 == 2)
    return R.send(Round % 2 ? WriteFew : WriteMany, Value << 12 | R.Top.port);
  FILE *File = fopen(Round % 3 ? "few.hex" : "many.hex", "w");
  if (!File)
    abort();
  fprintf(File, "@%x %x\n", R.Top.port, Value);
  fclose(File);
  R.send(Round % 3 ? ReadFew : ReadMany, 0);
}

static void restore(Rig &R, unsigned Round, uint32_t) {
  R.work();
  if (Round % 3 == 0)
    return R.save("checkpoint");
  VerilatedRestore File;
  File.open("checkpoint");
  File >> R.Top;
}

/// The command stands still, yet has its effect in every cycle.
static void useTasks(Rig &R, unsigned Round, uint32_t) {
  R.send(Round % 2 ? Draw : Display, 0, 5);
}

static void writeLanes(Rig &R, unsigned Round, uint32_t Value) {
  if (Round % 3 == 0)
    R.Root.__PVT__poked__DOT__lanes__BRA__7__KET____DOT__one->__PVT__held =
        Value;
  else
    R.send(WriteLane, Value);
}

static void keepWorking(Rig &R) {
  for (unsigned Round = 0; Round != Rounds / 2; ++Round)
    R.work();
}

static void alternateModels() {
  Rig A("a", 1), B("b", 2);
  for (unsigned Round = 0; Round != Rounds * Pause; ++Round)
    for (Rig *R : {&A, &B})
      R->send(R->Random() % Pause ? None : SetHidden, Round);
}

static void runOnTwoThreads() {
  Rig A("a", 1), B("b", 2);
  // Each model comes back to this thread, changed by another.
  for (Rig *Away : {&A, &B, &A}) {
    std::thread Other(keepWorking, std::ref(*Away));
    keepWorking(Away == &A ? B : A);
    Other.join();
  }
}

/// Some models get the address of an earlier one, and some its inputs too.
static void remakeModels() {
  constexpr unsigned Lives = 6;
  std::set<const void *> Addresses;
  for (unsigned Life = 0; Life != Lives; ++Life) {
    Rig R("life" + std::to_string(Life), Life / 2);
    Addresses.insert(&R.Root);
    R.work();
    R.work();
  }
  if (Addresses.size() == Lives)
    abort();
}

static void runTimed(bool Forces) {
  Context Time;
  Vtimed Top(&Time);
  VerilatedVcdC Waves;
  Top.trace(&Waves, 99);
  Waves.open("timed.vcd");
  Top.forces = Forces;
  for (; !Time.gotFinish(); Time.time(Top.nextTimeSlot())) {
    if (Forces) {
      Top.rootp->timed__DOT__forceable__VforceVal = Time.time() / 1900;
      Top.rootp->timed__DOT__forceable__VforceEn =
          Time.time() / 2700 % 2 ? 0xffff : 0;
    }
    Top.eval();
    Waves.dump(Time.time());
  }
  Top.final();
  Time.coveragep()->write("coverage.dat");
}

template <typename Model> static void runSplit(unsigned Threads) {
  Context Time(Threads);
  Model Top(&Time);
  for (unsigned Step = 0; Step != 8 * Pause; ++Step) {
    if (Step % 97 == 0)
      (Step % 2 ? Top.a : Top.b) = Step;
    if (Step % 131 == 0)
      Top.y = Step;
    Top.clk = Step % 2;
    Top.eval();
    printf("%x %x %x %x\n", Top.w, Top.x, Top.y, Top.z);
  }
  Top.final();
}

/// Models are the objects that ask for alignment. Each gets pages of its own, so
/// that it faults once it is destroyed, until the next one takes its address.
constexpr size_t Page = 4096;

void *operator new(size_t Size, std::align_val_t) {
  void *Start = mmap(nullptr, Page + Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED)
    abort();
  *static_cast<size_t *>(Start) = Page + Size;
  return static_cast<char *>(Start) + Page;
}

void operator delete(void *Object, std::align_val_t) noexcept {
  void *Start = static_cast<char *>(Object) - Page;
  munmap(Start, *static_cast<size_t *>(Start));
}

void callBack(int How, int Value) {
  if (How == 0)
    setExported(Value + getResult());
  else if (How == 1)
    Current->Root.poked__DOT__hidden = Value;
  else if (How == 2)
    Current->Root.poked__DOT__mixed = Value;
  else
    putByVpi(Value);
}

int fetch(int *Second) {
  static int Calls = 0;
  *Second = ++Calls / 7;
  return Calls / 11;
}

// NOLINTNEXTLINE(readability-identifier-naming)
double sc_time_stamp() { return 0; }

int main(int, char **Args) {
  const std::map<std::string, void (*)()> Cases = {
      {"signals", [] { disturb(writeSignals); }},
      {"outputs", [] { disturb(writeOutputs); }},
      {"dpi", [] { disturb(useDpi); }},
      {"vpi", [] { disturb(useVpi); }},
      {"readmem", [] { disturb(readMemories); }},
      {"restore", [] { disturb(restore); }},
      {"tasks", [] { disturb(useTasks); }},
      {"instances", [] { disturb(writeLanes); }},
      {"two-models", alternateModels},
      {"two-threads", runOnTwoThreads},
      {"remade", remakeModels},
      {"timing", [] { runTimed(false); }},
      {"force", [] { runTimed(true); }},
      {"threads", [] { runSplit<Vthreaded>(2); }},
      {"hierarchical", [] { runSplit<Vblocks>(1); }},
  };
  if (Args[1])
    Cases.at(Args[1])();
  else
    for (const auto &Case : Cases)
      puts(Case.first.c_str());
}

#endif
