//===- Features.h - What the code shows of a condition --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_FEATURES_H
#define MUXOPT_COST_FEATURES_H

#include <cstdint>
#include <initializer_list>

namespace muxopt {

enum class Feature : uint8_t {
#define MUXOPT_FEATURE(Name) Name,
#include "muxopt/Cost/Features.def"
};

class FeatureSet {
public:
  constexpr FeatureSet(std::initializer_list<Feature> Features = {}) {
    for (Feature F : Features)
      add(F);
  }

  constexpr void add(Feature F, bool IsPresent = true) {
    Bits |= uint64_t(IsPresent) << static_cast<unsigned>(F);
  }
  void add(FeatureSet Other) { Bits |= Other.Bits; }
  bool has(Feature F) const { return has(FeatureSet{F}); }
  bool has(FeatureSet All) const { return (Bits & All.Bits) == All.Bits; }

private:
  uint64_t Bits = 0;
};

} // namespace muxopt

#endif // MUXOPT_COST_FEATURES_H
