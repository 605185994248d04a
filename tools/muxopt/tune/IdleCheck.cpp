//===- IdleCheck.cpp - Checking what a model skips ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workbench.h"
#include "muxopt/IR/IdleTables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace muxopt;

Expected<std::optional<double>>
muxopt::checkIdle(const Workbench &Bench, const Build &Tuned, int Status) {
  Bench.say("running the skipped logic anyway, to check it");
  // A test may check what the model prints.
  const Path Log = Bench.Scratch / "idle-check.log";
  if (Error E = writeFile(Log, ""))
    return E;
  Expected<Behaviour> Run = Bench.test(Tuned, {{idle::CheckVariable, Log}});
  if (!Run)
    return Run.takeError();
  auto Buffer = MemoryBuffer::getFile(Log.c_str());
  if (!Buffer)
    return checkFile(Log, Buffer.getError());
  const StringRef Errors = (*Buffer)->getBuffer();
  if (StringRef Rest = Errors.split(idle::CheckFailure).second; !Rest.empty())
    return createStringError("the check failed: the slice " +
                             Rest.split('\n').first);
  if (Run->Status != Status)
    return createStringError("the check failed: with " +
                             Twine(idle::CheckVariable) +
                             "=1, the exit status is " + Twine(Run->Status) +
                             " and not " + Twine(Status));
  double Skipped = 0, Total = 0;
  for (StringRef Summary : drop_begin(split(Errors, idle::CheckSummary)))
    if (uint64_t Part = 0, All = 0; !Summary.consumeInteger(10, Part) &&
                                    Summary.consume_front(" of ") &&
                                    !Summary.consumeInteger(10, All)) {
      Skipped += static_cast<double>(Part);
      Total += static_cast<double>(All);
    }
  return Total > 0 ? std::optional(std::min(1.0, Skipped / Total))
                   : std::nullopt;
}
