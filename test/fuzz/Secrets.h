//===- Secrets.h - What generated functions on secrets may use ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The interface between devtools/generator/secrets.py and Secrets.cpp.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TEST_FUZZ_SECRETS_H
#define MUXOPT_TEST_FUZZ_SECRETS_H

using U8 = unsigned char;
using U16 = unsigned short;
using U32 = unsigned;
using U64 = unsigned long;

struct Table {
  U64 Words[8];
};

/// Only \p Secret is secret. \p P has 8 words, \p Out has 16, and \p Count is
/// at most 8.
using Subject = U64(const Table &T, const U64 *P, U64 *Out, U64 A, U64 B,
                    U64 Secret, U64 Count, bool Flag);

/// Ends with null.
extern Subject *const Subjects[];

/// Does nothing, which the compiler cannot know.
void opaque() noexcept;

#endif // MUXOPT_TEST_FUZZ_SECRETS_H
