//===- Driver.cpp - Times builds of the kernels side by side --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     driver [--benchmark_*] SEED PATTERN[/LENGTH] NAME=LIBRARY...
///
/// Registers KERNEL/NAME for each library, after checking that all libraries
/// compute the same. With a LENGTH, each call gets only that many elements, and
/// kernels that cannot work on slices are left out.
///
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include <benchmark/benchmark.h>
#include <chrono>
#include <dlfcn.h>
#include <iostream>
#include <memory>
#include <optional>
#include <string>

static uint64_t runInSlices(Kernel *Run, Data D, size_t Length) {
  uint64_t Sum = 0;
  size_t Slices = D.Size / Length;
  for (D.Size = Length; Slices; --Slices) {
    Sum += Run(D);
    D.X += Length;
    D.Y += Length;
    D.Out += Length;
    D.Wires += D.Wires ? Length : 0;
    D.Pointers += D.Pointers ? Length : 0;
    D.Reals += D.Reals ? Length : 0;
  }
  return Sum;
}

static void measure(benchmark::State &State, Kernel *Run,
                    const std::shared_ptr<Input> &In, size_t Length) {
  while (State.KeepRunning()) {
    const Data &D = In->reset();
    auto Start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(runInSlices(Run, D, Length));
    std::chrono::duration<double> Took =
        std::chrono::steady_clock::now() - Start;
    State.SetIterationTime(Took.count());
  }
  State.counters["outcomes"] = Input::Outcomes;
}

static bool addKernel(const std::string &Name, const std::shared_ptr<Input> &In,
                      size_t Length, const std::vector<std::string> &Builds) {
  std::optional<uint64_t> Expected;
  for (const std::string &Build : Builds) {
    size_t Equals = Build.find('=');
    void *Library = dlopen(Build.substr(Equals + 1).c_str(), RTLD_NOW);
    auto *Run = reinterpret_cast<Kernel *>(
        Library ? dlsym(Library, Name.c_str()) : nullptr);
    if (!Run) {
      std::cerr << dlerror() << "\n";
      return false;
    }
    uint64_t Result = runInSlices(Run, In->reset(), Length);
    Result ^= In->digest();
    if (Result != Expected.value_or(Result)) {
      std::cerr << Name << " computes something else in " << Build << "\n";
      return false;
    }
    Expected = Result;
    benchmark::RegisterBenchmark((Name + "/" + Build.substr(0, Equals)).c_str(),
                                 measure, Run, In, Length)
        ->UseManualTime()
        ->Iterations(2);
  }
  return true;
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  const std::string Wanted = Argc < 4 ? "" : Argv[2];
  const size_t Slash = Wanted.find('/');
  const bool IsWhole = Slash == std::string::npos;
  const size_t Length =
      IsWhole ? Input::Outcomes : std::stoul(Wanted.substr(Slash + 1));
  for (const Pattern &P : Patterns) {
    if (P.Name != Wanted.substr(0, Slash) || !Length)
      continue;
    for (std::string_view Name : KernelNames)
      if ((IsWhole || isElementwise(Name)) &&
          !addKernel(std::string(Name),
                     std::make_shared<Input>(Name, P, std::stoi(Argv[1])),
                     Length, {Argv + 3, Argv + Argc}))
        return 1;
    benchmark::RunSpecifiedBenchmarks();
    return 0;
  }
  std::cerr << "usage: " << Argv[0]
            << " SEED PATTERN[/LENGTH] NAME=LIBRARY...\n";
  return 1;
}
