// bench STIMULUS: takes each design through random phases, and now and then
// prints its seed, the step, and a digest of all the states that it has had.

#include "RandomBench.h"
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <string>

namespace {

constexpr unsigned Steps = 4096, StepsPerLine = 256;

class Driver {
public:
  Driver(unsigned Seed, unsigned Stimulus) : Random((Seed * 16) + Stimulus) {}

  void add(const Signal &S) {
    All.push_back(S);
    if (S.Kind == 'c')
      Clock = static_cast<uint8_t *>(S.Address);
    else if (S.Kind == 'n')
      Reset = static_cast<uint8_t *>(S.Address);
    else if (S.Kind != 'g')
      (S.Kind == 'i' ? Inputs : Inner).push_back(S);
  }

  void drive() {
    if (!StepsLeft--) {
      Now = Phases[Random() % std::size(Phases)];
      StepsLeft = Random() % Now.MaxSteps;
    }
    *Clock ^= happens(Now.Tick);
    *Reset = *Reset ? !happens(Now.Reset) : happens(3);
    if (Undo && happens(2)) {
      *Undo = Before;
      Undo = nullptr;
    }
    for (const Signal &S : Inputs)
      if (happens(Now.Input))
        change(S);
    if (happens(Now.Poke))
      change(Inner[Random() % Inner.size()]);
  }

  /// Large memories take too long to be read in every step.
  uint64_t observe(bool InFull) {
    for (const Signal &S : All)
      if (InFull || S.Size <= 64)
        for (size_t Byte = 0; Byte != S.Size; ++Byte)
          Digest = (Digest ^ (Digest >> 32) ^
                    static_cast<const uint8_t *>(S.Address)[Byte]) *
                   0x9e3779b97f4a7c15;
    return Digest;
  }

private:
  /// Each event comes once in so many steps, or never for 0.
  struct Phase {
    unsigned MaxSteps, Tick, Reset, Input, Poke;
  };
  static constexpr Phase Phases[] = {
      {600, 1, 0, 0, 0},     // Idle.
      {600, 1, 0, 0, 25},    // Idle, but for writes to the inside.
      {600, 1, 400, 60, 90}, // Quiet.
      {300, 1, 150, 2, 0},   // Busy.
      {100, 2, 20, 4, 2},    // Erratic.
      {100, 0, 50, 10, 10},  // Without a clock.
  };

  bool happens(unsigned Period) { return Period && Random() % Period == 0; }

  /// Flips a bit, perhaps for only a moment, or replaces a whole value.
  void change(const Signal &S) {
    size_t Bytes = S.Width > 64 ? (S.Width + 31) / 32 * 4 : 1;
    while (Bytes * 8 < S.Width)
      Bytes *= 2;
    // Designs use the start of a memory the most.
    const size_t Count = S.Size / Bytes;
    const size_t Limit = Count > 8 && happens(2) ? 8 : Count;
    auto *Value =
        static_cast<uint8_t *>(S.Address) + (Random() % Limit * Bytes);
    if (happens(2)) {
      const unsigned Bit = Random() % S.Width;
      if (happens(3)) {
        Undo = &Value[Bit / 8];
        Before = *Undo;
      }
      Value[Bit / 8] ^= 1 << (Bit % 8);
      return;
    }
    memset(Value, 0, Bytes);
    if (!happens(8))
      for (unsigned Bit = 0; Bit != S.Width; ++Bit)
        Value[Bit / 8] |= happens(2) << (Bit % 8);
  }

  std::mt19937 Random;
  std::vector<Signal> All, Inputs, Inner;
  uint8_t *Clock = nullptr, *Reset = nullptr, *Undo = nullptr;
  uint8_t Before = 0;
  Phase Now = Phases[3];
  unsigned StepsLeft = 50;
  uint64_t Digest = 0;
};

} // namespace

int main(int, char **Args) {
  const unsigned Stimulus = std::stoul(Args[1]);
  std::map<unsigned, Driver> Drivers;
  for (const Signal &S : makeModel())
    Drivers.try_emplace(S.Seed, S.Seed, Stimulus).first->second.add(S);
  for (unsigned Step = 1; Step <= Steps; ++Step) {
    for (auto &[Seed, D] : Drivers)
      D.drive();
    evaluate();
    const bool Prints = Step % StepsPerLine == 0;
    for (auto &[Seed, D] : Drivers)
      if (const uint64_t Digest = D.observe(Prints); Prints)
        printf("%u %u %016lx\n", Seed, Step, Digest);
  }
}
