//===- Predictor.cpp - One branch on a chosen pattern ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     predictor PERIOD LENGTH
///
/// The branch is false once in PERIOD. With a LENGTH of 0 that is regular; else
/// it is random, and repeats after LENGTH outcomes. Prints the seconds taken.
///
//===----------------------------------------------------------------------===//

#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <vector>

static volatile int Sink;

extern "C" __attribute__((noinline)) void follow(const char *Outcome,
                                                 const char *End) {
#pragma nounroll
  for (; Outcome != End; ++Outcome)
    if (*Outcome)
      Sink = 1;
}

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    std::cerr << "usage: predictor PERIOD LENGTH\n";
    return 1;
  }
  const size_t Period = std::stoul(Argv[1]), Length = std::stoul(Argv[2]);
  std::vector<char> Outcomes(4'000'000);
  std::mt19937 Random;
  for (size_t I = 0; I != Outcomes.size(); ++I)
    if (Length && I >= Length)
      Outcomes[I] = Outcomes[I - Length];
    else
      Outcomes[I] = static_cast<char>((Length ? Random() : I) % Period != 0);

  const auto Start = std::chrono::steady_clock::now();
  follow(Outcomes.data(), Outcomes.data() + Outcomes.size());
  const std::chrono::duration<double> Took =
      std::chrono::steady_clock::now() - Start;
  std::cout << Took.count() << "\n";
  return 0;
}
