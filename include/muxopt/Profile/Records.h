//===- Records.h - Between training code and its runtime ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Instrumented code appends Records to a buffer for its thread, with no call.
/// When `__muxopt_cursor` has reached `__muxopt_limit` it calls
/// `__muxopt_flush`, which returns the cursor to go on from.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_RECORDS_H
#define MUXOPT_PROFILE_RECORDS_H

#include <cstdint>

namespace muxopt::record {

/// How a site's outcome byte is read.
enum class Role : uint8_t {
  Mux,    ///< A condition that may end up with no jump.
  Jump,   ///< A condition that is sure to be jumped on.
  Switch, ///< The number of a successor. One Case for each follows.
  Case,   ///< Is never recorded itself.
  IsZero, ///< Whether a value is zero.
  Byte,   ///< A value.
};

inline constexpr unsigned SitesPerRecord = 12;

/// The outcomes of consecutive sites.
struct Record {
  /// The low half of the first site's address in the site section, never 0.
  uint32_t Site;
  uint8_t Outcomes[SitesPerRecord];
};

/// How many records may be written after one check of the cursor. They are all
/// within reach of a one-byte displacement.
inline constexpr unsigned RecordsPerCheck = 8;

/// A site's entry in the section `muxopt_sites`.
struct Site {
  Role Kind;
  /// The sites in the record that starts here. For a switch, its successors
  /// less one.
  uint8_t Length;
};

/// A compiled unit's entry in the section `muxopt_units`.
struct Unit {
  const Site *Sites;
  /// A format::UnitHeader and the description that follows it.
  const char *Header;
};

} // namespace muxopt::record

#endif // MUXOPT_PROFILE_RECORDS_H
