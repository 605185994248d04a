//===- SelectPlan.h - Which selects become branches -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_SELECTPLAN_H
#define MUXOPT_ANALYSIS_SELECTPLAN_H

#include "muxopt/Analysis/SelectMuxes.h"
#include "muxopt/Cost/Decision.h"
#include <optional>
#include <vector>

namespace muxopt {

class MuxAdvisor;

/// The muxes of one block that are to become branches.
struct SelectPlan {
  SelectMuxes Muxes;
  /// The evidence on each mux.
  std::vector<Evidence> Tests;
};

/// The costs of each of \p Muxes, given the evidence on each. Those of an outer
/// mux take the inner ones to be flat.
std::vector<MuxCosts> priceSelects(const SelectMuxes &Muxes,
                                   llvm::ArrayRef<Evidence> Tests,
                                   MuxAdvisor &Advisor);

/// Decides \p Selects, which lie in one block, and gives a remark for each mux.
/// Returns nothing if they all stay.
std::optional<SelectPlan>
planSelects(llvm::ArrayRef<llvm::SelectInst *> Selects, MemoryOrder &Order,
            MuxAdvisor &Advisor);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_SELECTPLAN_H
