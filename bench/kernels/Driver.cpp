//===- Driver.cpp - Times builds of the kernels side by side --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     driver [--benchmark_*] SEED PATTERN NAME=LIBRARY...
///
/// Registers KERNEL/NAME for each library, after checking that all libraries
/// compute the same.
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

static void measure(benchmark::State &State, Kernel *Run,
                    const std::shared_ptr<Input> &In) {
  while (State.KeepRunning()) {
    const Data &D = In->reset();
    auto Start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(Run(D));
    std::chrono::duration<double> Took =
        std::chrono::steady_clock::now() - Start;
    State.SetIterationTime(Took.count());
  }
  State.counters["outcomes"] = Input::Outcomes;
}

static bool addKernel(const std::string &Name, const std::shared_ptr<Input> &In,
                      const std::vector<std::string> &Builds) {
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
    uint64_t Result = Run(In->reset());
    Result ^= In->digest();
    if (Result != Expected.value_or(Result)) {
      std::cerr << Name << " computes something else in " << Build << "\n";
      return false;
    }
    Expected = Result;
    benchmark::RegisterBenchmark((Name + "/" + Build.substr(0, Equals)).c_str(),
                                 measure, Run, In)
        ->UseManualTime()
        ->Iterations(2);
  }
  return true;
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  for (const Pattern &P : Patterns) {
    if (Argc < 4 || P.Name != Argv[2])
      continue;
    for (std::string_view Name : KernelNames)
      if (!addKernel(std::string(Name),
                     std::make_shared<Input>(Name, P, std::stoi(Argv[1])),
                     {Argv + 3, Argv + Argc}))
        return 1;
    benchmark::RunSpecifiedBenchmarks();
    return 0;
  }
  std::cerr << "usage: " << Argv[0] << " SEED PATTERN NAME=LIBRARY...\n";
  return 1;
}
