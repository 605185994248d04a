//===- Kernels.h - Ordinary loops with one mux each -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Kernels.cpp is built once for each toolchain under comparison, as a shared
/// object. The driver makes the inputs and times them all in one process.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_BENCH_KERNELS_KERNELS_H
#define MUXOPT_BENCH_KERNELS_KERNELS_H

#include <cstddef>
#include <cstdint>

struct Signals {
  int32_t Select, Out, A, B;
};

struct Node {
  int32_t Key;
  const Node *Left, *Right;
};

/// A kernel's inputs and outputs. Each uses the fields that it needs.
struct Data {
  size_t Size;
  int32_t *X, *Y, *Out;
  int32_t Limit;
  Signals *Wires;
  const Node *Root;
  const int32_t **Pointers;
  const double *Reals;
};

/// The levels of the sorted table and of the tree, and of each small heap.
inline constexpr unsigned SearchDepth = 12, HeapDepth = 4;
inline constexpr size_t HeapSize = (size_t(2) << HeapDepth) - 1;
inline constexpr size_t TableSize = 1024;

using Kernel = uint64_t(const Data &);

extern "C" Kernel mux, filter, partition, merge, search, heap, tree, floats,
    carried, nullable, exchange, split, conjunction, histogram, decode;

#endif // MUXOPT_BENCH_KERNELS_KERNELS_H
