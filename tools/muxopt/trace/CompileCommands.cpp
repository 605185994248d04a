//===- CompileCommands.cpp - Flags from compile_commands.json -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompileCommands.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace muxopt;

static constexpr const char *FileName = "compile_commands.json";

static bool isSameFile(const Path &A, const Path &B) {
  return sys::fs::equivalent(A.c_str(), B.c_str());
}

static Words getWords(const json::Object &Entry) {
  Words All;
  if (const json::Array *Arguments = Entry.getArray("arguments")) {
    for (const json::Value &Argument : *Arguments)
      All.emplace_back(Argument.getAsString().value_or(""));
    return All;
  }
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Entry.getString("command").value_or(""), Saver,
                             Tokens);
  return {Tokens.begin(), Tokens.end()};
}

static Words getFlags(const Words &All, const Path &Folder,
                      const Path &Source) {
  Words Flags;
  // What comes before the first flag is the compiler and its launchers.
  auto It = find_if(All, [](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@");
  });
  for (bool Skip = false; It != All.end(); ++It) {
    StringRef Word = *It;
    if (std::exchange(Skip, false))
      continue;
    Skip = is_contained({"-o", "-MF", "-MT", "-MQ"}, Word);
    if (!Skip && !is_contained({"-c", "-MD", "-MMD", "-MP", "--"}, Word) &&
        !isSameFile(Folder / *It, Source))
      Flags.push_back(*It);
  }
  return Flags;
}

static Expected<std::optional<CompileCommand>> lookUp(const Path &Database,
                                                      const Path &Source) {
  auto Buffer = MemoryBuffer::getFile(Database.c_str());
  if (!Buffer)
    return createFileError(Database.c_str(), Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xef\xbb\xbf");
  Expected<json::Value> Entries = json::parse(Text);
  if (!Entries)
    return createFileError(Database.c_str(), Entries.takeError());
  if (!Entries->getAsArray())
    return createFileError(Database.c_str(),
                           createStringError("it is not a list of commands"));
  for (const json::Value &Value : *Entries->getAsArray()) {
    const json::Object *Entry = Value.getAsObject();
    if (!Entry)
      continue;
    Path Folder = Database.parent_path() /
                  Entry->getString("directory").value_or("").str();
    if (isSameFile(Folder / Entry->getString("file").value_or("").str(),
                   Source))
      return CompileCommand{Database, Folder,
                            getFlags(getWords(*Entry), Folder, Source)};
  }
  return std::nullopt;
}

Expected<std::optional<CompileCommand>>
muxopt::findCompileCommand(const Path &Source, const Path &Given) {
  std::error_code EC;
  if (!Given.empty()) {
    Path Database =
        absolute(is_directory(Given, EC) ? Given / FileName : Given, EC);
    auto Found = lookUp(Database, Source);
    if (Found && !*Found)
      return createStringError("'" + Database.string() +
                               "' has no command for '" + Source.string() +
                               "'");
    return Found;
  }
  for (Path Folder : {Source.parent_path(), std::filesystem::current_path(EC)})
    for (; Folder.has_relative_path(); Folder = Folder.parent_path())
      for (const Path &Database :
           {Folder / FileName, Folder / "build" / FileName})
        if (exists(Database, EC))
          if (auto Found = lookUp(Database, Source); !Found || *Found)
            return Found;
  return std::nullopt;
}
