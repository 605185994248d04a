//===- hints.h - Source hints for MuxOpt ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hints for C and C++. Each condition is evaluated once and gives 0 or 1.
/// Without the plugin, and under other compilers, the hints change nothing that
/// a program computes.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_HINTS_H
#define MUXOPT_HINTS_H

// The hints travel as two reserved probabilities. Both are all but even, so a
// compiler that does not know them draws no false conclusion.
#define MUXOPT_UNPREDICTABLE_ODDS 0.500017
#define MUXOPT_PREDICTABLE_ODDS 0.500029

#ifdef __has_builtin
#if __has_builtin(__builtin_expect_with_probability)
#define MUXOPT_HINT(odds, ...)                                                 \
  (__builtin_expect_with_probability(!!(__VA_ARGS__), 1, odds) != 0)
#endif
#endif
#ifndef MUXOPT_HINT
#define MUXOPT_HINT(odds, ...) (!!(__VA_ARGS__))
#endif

/// The processor cannot guess this condition: do not jump on it.
#define MUX_UNPREDICTABLE(...)                                                 \
  MUXOPT_HINT(MUXOPT_UNPREDICTABLE_ODDS, __VA_ARGS__)

/// The processor can guess this condition, whatever its bias: jump on it.
#define MUX_PREDICTABLE(...) MUXOPT_HINT(MUXOPT_PREDICTABLE_ODDS, __VA_ARGS__)

/// Gives one function its own policy: auto, hinted, branchless or off.
#ifdef __clang__
#define MUX_POLICY(name) __attribute__((annotate("muxopt.policy=" #name)))
#else
#define MUX_POLICY(name)
#endif

#endif // MUXOPT_HINTS_H
