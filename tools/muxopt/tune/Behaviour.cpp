//===- Behaviour.cpp - What a test did ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Behaviour.h"
#include "Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace muxopt;

static constexpr size_t MaxShown = 200;

static void forEachKeptLine(StringRef Text, ArrayRef<Regex> Ignored,
                            function_ref<void(StringRef)> Keep) {
  while (!Text.empty()) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size() - 1) + 1);
    Text = Text.drop_front(Line.size());
    if (none_of(Ignored,
                [&](const Regex &R) { return R.match(Line.rtrim("\r\n")); }))
      Keep(Line);
  }
}

/// The lines in which Verilator gives its own speed and memory use.
static bool isTimingLine(StringRef Line) {
  return Line.starts_with("- Verilator: ") &&
         (Line.contains("walltime") || Line.contains(" cpu "));
}

static std::map<Path, std::filesystem::file_time_type>
getTimes(const Path &Folder) {
  std::map<Path, std::filesystem::file_time_type> Times;
  std::error_code EC;
  forEachFile(Folder, [&](const Path &File) {
    Times[File] = last_write_time(File, EC);
  });
  return Times;
}

Expected<Behaviour> Behaviour::observe(ArrayRef<Job> Jobs, const Path &Root,
                                       ArrayRef<Regex> Ignored) {
  Behaviour B;
  const Path &Folder = Jobs.front().Folder;
  const auto Before = getTimes(Root);
  for (auto [Number, J] : enumerate(Jobs)) {
    Expected<Outcome> Result = J.run();
    if (!Result)
      return Result.takeError();
    B.Seconds += Result->Seconds;
    B.UserSeconds += Result->UserSeconds;
    B.Errors += Result->Errors;
    B.Status = B.Status ? B.Status : Result->Status;
    const std::string Which =
        Jobs.size() > 1 ? " of command " + utostr(Number + 1) : "";
    B.Parts["the exit status" + Which] = itostr(Result->Status);
    for (auto [Name, Text] :
         {std::pair("the output", &Result->Output),
          std::pair("the standard error", &Result->Errors)}) {
      std::string &Part = B.Parts[Name + Which];
      forEachKeptLine(*Text, Ignored, [&](StringRef Line) {
        Part += isTimingLine(Line) ? "" : Line;
      });
    }
  }

  for (const auto &[File, Time] : getTimes(Root)) {
    if (auto It = Before.find(File); It != Before.end() && It->second == Time)
      continue;
    auto Buffer = MemoryBuffer::getFile(File.c_str(), /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
    if (!Buffer)
      return checkFile(File, Buffer.getError());
    BLAKE3 Hash;
    forEachKeptLine((*Buffer)->getBuffer(), Ignored, [&](StringRef Line) {
      Hash.update(isTimingLine(Line) ? "" : Line);
    });
    B.Parts["the written file '" + File.lexically_relative(Folder).string() +
            "'"] = "digest " + toHex(Hash.final<8>());
  }
  return B;
}

std::string Behaviour::findDifference(const Behaviour &Other) const {
  for (const auto &[Name, Text] :
       concat<const decltype(Parts)::value_type>(Parts, Other.Parts)) {
    if (!Parts.count(Name) || !Other.Parts.count(Name))
      return Name + " is missing from one";
    StringRef Ours = Parts.at(Name), Theirs = Other.Parts.at(Name);
    if (Ours == Theirs)
      continue;
    const size_t Common = mismatch(Ours, Theirs).first - Ours.begin();
    const size_t Start = Ours.take_front(Common).rfind('\n') + 1;
    auto Show = [&](StringRef Side) {
      return Side.drop_front(Start).split('\n').first.take_front(MaxShown);
    };
    return formatv("{0} differs:\n  < {1}\n  > {2}", Name, Show(Ours),
                   Show(Theirs));
  }
  return "";
}
