//===- Inputs.h - Data that steers each kernel's mux ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_BENCH_KERNELS_INPUTS_H
#define MUXOPT_BENCH_KERNELS_INPUTS_H

#include "Kernels.h"
#include <string_view>
#include <vector>

inline constexpr std::string_view KernelNames[] = {
    "mux",      "filter", "partition",   "merge",     "search",
    "heap",     "tree",   "floats",      "carried",   "nullable",
    "exchange", "split",  "conjunction", "histogram", "decode"};

/// Whether a kernel uses only the elements from 0 to Data::Size of each array.
inline bool isElementwise(std::string_view Kernel) {
  return Kernel != "merge" && Kernel != "search" && Kernel != "heap" &&
         Kernel != "tree" && Kernel != "histogram" && Kernel != "decode";
}

struct Pattern {
  std::string_view Name;
  /// The condition is false once in this many times.
  unsigned Period;
  bool IsRandom;
};

inline constexpr Pattern Patterns[] = {{"periodic50", 2, false},
                                       {"periodic90", 10, false},
                                       {"random50", 2, true},
                                       {"random90", 10, true}};

/// Data on which one kernel's condition follows one pattern.
class Input {
public:
  /// Far more outcomes than a predictor can memorize.
  static constexpr size_t Outcomes = 1 << 19;

  Input(std::string_view Kernel, const Pattern &P, unsigned Seed);

  /// Undoes whatever a kernel has written, and returns the data to run on.
  const Data &reset();
  /// A digest of the writable data.
  uint64_t digest() const;

private:
  void makeMerge();
  void makeSearch();
  void makeHeaps();
  const Node *makeTree(int32_t Low, int32_t High);

  std::vector<bool> Truths;
  std::vector<int32_t> X, Y, WorkX, WorkY, Out;
  std::vector<Signals> Wires;
  std::vector<Node> Nodes;
  std::vector<const int32_t *> Pointers;
  std::vector<double> Reals;
  Data View{};
};

#endif // MUXOPT_BENCH_KERNELS_INPUTS_H
