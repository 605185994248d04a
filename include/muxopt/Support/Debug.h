//===- Debug.h - Bisection, statistics and debug output -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_SUPPORT_DEBUG_H
#define MUXOPT_SUPPORT_DEBUG_H

#include "llvm/ADT/Statistic.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/raw_ostream.h"

namespace muxopt {

/// Counts one rewrite. False if `-debug-counter=muxopt-rewrite=` forbids it.
bool mayRewrite();

/// Prints the statistics so far, under `-muxopt-stats`.
void printStatisticsIfAsked();

} // namespace muxopt

#endif // MUXOPT_SUPPORT_DEBUG_H
