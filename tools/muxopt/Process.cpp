//===- Process.cpp - Running other programs -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "Confinement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <future>

using namespace llvm;
using namespace muxopt;

static constexpr std::chrono::seconds Heartbeat(15);
static constexpr size_t ShownBytes = 3000;

std::string muxopt::quoteForShell(StringRef Word) {
  return "'" + join(split(Word, '\''), R"('\'')") + "'";
}

Expected<ScratchFolder> ScratchFolder::create() {
  SmallString<128> Name, Root;
  std::error_code EC = sys::fs::createUniqueDirectory("muxopt", Name);
  if (!EC)
    EC = sys::fs::real_path(Name, Root);
  if (EC)
    return createStringError("cannot make a temporary folder: " + EC.message());
  return ScratchFolder(Root.c_str());
}

ScratchFolder::~ScratchFolder() {
  std::error_code Ignored;
  if (!Root.empty())
    remove_all(Root, Ignored);
}

Expected<Outcome> Job::run() const {
  Expected<ScratchFolder> Logs = ScratchFolder::create();
  if (!Logs)
    return Logs.takeError();
  const std::string Output = *Logs / "out", Errors = *Logs / "err";

  // LLVM's Support cannot set a child's folder; env(1) can.
  Words Line{"env", "--chdir=" + Folder.string()};
  for (const auto &[Name, Value] : Env)
    Line.push_back(formatv("{0}={1}", Name, Value));
  // env would take a program's path with an `=` in it for a variable.
  append_values(Line, "/bin/sh", "-c", R"(exec "$@")", "sh");
  append_range(Line, Command);

  std::string Problem;
  bool CannotStart = false;
  std::optional<sys::ProcessStatistics> Usage;
  std::chrono::duration<double> Took{};
  std::future<int> Status = std::async(std::launch::async, [&] {
    if (!OnlyWritable.empty())
      if (std::error_code EC = confineThread({OnlyWritable, Logs->getPath()})) {
        Problem = "cannot make other folders read-only: " + EC.message();
        return -1;
      }
    const auto Start = std::chrono::steady_clock::now();
    int Result = sys::ExecuteAndWait(
        "/usr/bin/env", to_vector_of<StringRef>(Line), std::nullopt,
        {StringRef(), Output, Errors}, 0, 0, &Problem, &CannotStart, &Usage);
    Took = std::chrono::steady_clock::now() - Start;
    return Result;
  });
  for (auto Waited = Heartbeat;
       Status.wait_for(Heartbeat) != std::future_status::ready;
       Waited += Heartbeat)
    errs() << formatv("  still running after {0}\n", Waited);

  Outcome Result{Status.get(), "", "", Took.count(),
                 Usage ? std::chrono::duration<double>(Usage->UserTime).count()
                       : 0};
  for (auto [File, Text] :
       {std::tie(Output, Result.Output), std::tie(Errors, Result.Errors)})
    if (auto Buffer = MemoryBuffer::getFile(File))
      Text = (*Buffer)->getBuffer();
  // LLVM gives -1 for the shell's "not found" and "not executable".
  if (CannotStart || Result.Status == -1)
    return createStringError(
        "cannot run '" + join(Command, " ") + "': " +
        StringRef(Result.Errors.empty() ? Problem : Result.Errors).rtrim());
  return Result;
}

Expected<Outcome> Job::check() const {
  Expected<Outcome> Result = run();
  if (!Result || Result->Status == 0)
    return Result;
  StringRef Log = Result->Errors.empty() ? Result->Output : Result->Errors;
  return createStringError("'" + join(Command, " ") + "' failed:\n" +
                           Log.take_back(ShownBytes).rtrim());
}
