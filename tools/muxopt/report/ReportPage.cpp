//===- ReportPage.cpp - A report as a web page ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The page has no script and loads nothing. Every string from the profile or
/// from a source file goes through escape().
///
//===----------------------------------------------------------------------===//

#include "Findings.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <map>

using namespace llvm;
using namespace muxopt;

/// Source lines shown around each mux, and the most characters of each.
static constexpr uint64_t Context = 4, MaxLineLength = 400;

static constexpr StringLiteral Head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>MuxOpt report</title>
<style>
:root { color-scheme: light dark; --flat: #d9600b; --branch: #2b7bd6; --faint: #8882 }
body { font: 15px system-ui, sans-serif; max-width: 75em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
th, td { padding: .25em .6em; text-align: left; vertical-align: top; overflow-wrap: anywhere }
th, .n { white-space: nowrap }
.n { text-align: right; font-variant-numeric: tabular-nums }
.rank tr { border-bottom: 1px solid var(--faint) }
.source td { font: 13px monospace; padding: 0 .6em; white-space: pre-wrap; tab-size: 4 }
.source .n { width: 4em; white-space: nowrap; opacity: .6 }
.source .note { font: 13px system-ui, sans-serif; padding-bottom: .4em }
.mux { background: var(--faint) } :target { outline: 2px solid var(--flat) }
.flat { color: var(--flat) } .branch { color: var(--branch) }
h3 { overflow-wrap: anywhere }
svg { width: 100%; max-width: 640px } svg text { fill: currentColor; font-size: 13px }
circle { fill: currentColor; fill-opacity: .45; stroke: currentColor }
line { stroke: var(--faint) } .random { stroke: #888; stroke-dasharray: 5 }
</style>
<h1>MuxOpt report</h1>
)";

static std::string escape(StringRef Text) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  printHTMLEscaped(json::fixUTF8(Text), OS);
  return Escaped;
}

static void writePlot(raw_ostream &OS, ArrayRef<Finding> Findings) {
  auto X = [](double Bias) { return 70 + (std::max(Bias - 0.5, 0.0) * 1080); };
  auto Y = [](double Miss) { return 330 - (std::min(Miss, 0.6) * 520); };
  auto Line = [&](StringRef Class, double Bias1, double Miss1, double Bias2,
                  double Miss2) {
    OS << formatv("<line class='{0}' x1='{1}' y1='{2}' x2='{3}' y2='{4}'/>",
                  Class, X(Bias1), Y(Miss1), X(Bias2), Y(Miss2));
  };
  OS << "<h2>Bias against miss rate</h2>\n<p>Random conditions lie on the "
        "dashed line, and "
        "patterns below it. Larger dots ran more often. With this profile a "
        "mux is "
        "<b class=flat>flat</b> or <b class=branch>a branch</b>.</p>\n"
        "<svg viewBox='0 0 640 385' role='img' aria-label='Bias against miss "
        "rate'>";
  for (int Step = 0; Step <= 5; ++Step) {
    const double Miss = Step / 10.0, Bias = 0.5 + Miss;
    Line("", 0.5, Miss, 1, Miss);
    Line("", Bias, 0, Bias, 0.6);
    OS << formatv("<text x='54' y='{0}' text-anchor='end'>{1:P0}</text>",
                  Y(Miss) + 4, Miss)
       << formatv("<text x='{0}' y='356' text-anchor='middle'>{1:P0}</text>\n",
                  X(Bias), Bias);
  }
  Line("random", 0.5, 0.5, 1, 0);
  OS << "<text x='340' y='378' text-anchor='middle'>bias</text>"
        "<text transform='translate(14 175) rotate(-90)' "
        "text-anchor='middle'>miss rate</text>\n";
  double Most = 1;
  for (const Finding &F : Findings)
    Most = std::max(Most, static_cast<double>(F.Counts.Count));
  for (auto [Rank, F] : enumerate(Findings))
    OS << formatv(
        "<a href='#mux{0}'><circle class='{1}' cx='{2}' cy='{3}' "
        "r='{4}'><title>{5}</title></circle></a>\n",
        Rank, getName(F.Chosen), X(F.getBias()), Y(F.getMissRate()),
        3 + (9 * std::sqrt(static_cast<double>(F.Counts.Count) / Most)),
        escape(F.getLocation()));
  OS << "</svg>\n";
}

static void writeRanking(raw_ostream &OS, ArrayRef<Finding> Findings) {
  OS << "<h2>Muxes by cycles lost</h2>\n<table class=rank><tr><th "
        "class=n>Cycles lost<th class=n>Executions"
        "<th class=n>Bias<th class=n>Missed<th>Mux<th>With this profile\n";
  for (auto [Rank, F] : enumerate(Findings))
    OS << formatv("<tr><td class=n>{0:N}<td class=n>{1:N}<td class=n>{2:P1}<td "
                  "class=n>{3:P1}"
                  "<td><a href='#mux{4}'>{5}</a> {6}<td class={7}>{8}\n",
                  static_cast<uint64_t>(std::min(F.CyclesLost, 1e18)),
                  F.Counts.Count, F.getBias(), F.getMissRate(), Rank,
                  escape(sys::path::filename(F.getLocation())),
                  escape(F.Function), getName(F.Chosen), escape(F.getAdvice()));
  OS << "</table>\n";
}

/// \p Ranks lists the findings in the file \p Path.
static void writeSource(raw_ostream &OS, StringRef Path, ArrayRef<size_t> Ranks,
                        ArrayRef<Finding> Findings) {
  OS << "<h3>" << escape(Path) << "</h3>\n";
  std::unique_ptr<MemoryBuffer> Text;
  if (sys::fs::is_regular_file(Path))
    if (auto Buffer = MemoryBuffer::getFile(Path))
      Text = std::move(*Buffer);
  SmallVector<StringRef> Lines;
  if (Text)
    Text->getBuffer().split(Lines, '\n');
  else
    OS << "<p>This file cannot be read here.</p>\n";

  std::map<uint64_t, SmallVector<size_t, 1>> Shown;
  for (size_t Rank : Ranks) {
    const uint64_t Line = Findings[Rank].Line;
    Shown[Line].push_back(Rank);
    for (uint64_t Near = std::max(Line, Context + 1) - Context;
         Near <= std::min<uint64_t>(Line + Context, Lines.size()); ++Near)
      Shown.try_emplace(Near);
  }
  OS << "<table class=source>\n";
  uint64_t Next = Shown.begin()->first;
  for (const auto &[Line, Here] : Shown) {
    if (std::exchange(Next, Line + 1) != Line)
      OS << "<tr><td class=n>&#8942;<td>\n";
    StringRef Code = Line <= Lines.size()
                         ? Lines[Line - 1].rtrim('\r').take_front(MaxLineLength)
                         : "";
    OS << formatv("<tr class='{0}'><td class=n>{1}<td>{2}</tr>\n",
                  Here.empty() ? "" : "mux", Line, escape(Code));
    for (size_t Rank : Here) {
      const Finding &F = Findings[Rank];
      OS << formatv("<tr class=mux id=mux{0}><td><td class='note {1}'>Column "
                    "{2}: bias {3:P1}, missed {4:P1}; {5}</tr>\n",
                    Rank, getName(F.Chosen), F.Column, F.getBias(),
                    F.getMissRate(), escape(F.getAdvice()));
    }
  }
  OS << "</table>\n";
}

void muxopt::writeHTML(raw_ostream &OS, StringRef Title, StringRef Preface,
                       ArrayRef<Finding> Findings) {
  OS << Head << "<p>" << escape(Title) << "</p>\n";
  if (!Preface.empty())
    OS << "<pre>" << escape(Preface) << "</pre>\n";
  writePlot(OS, Findings);
  writeRanking(OS, Findings);
  MapVector<StringRef, SmallVector<size_t>> Files;
  for (auto [Rank, F] : enumerate(Findings))
    if (F.Line)
      Files[F.File].push_back(Rank);
  OS << "<h2>Source</h2>\n";
  for (const auto &[Path, Ranks] : Files)
    writeSource(OS, Path, Ranks, Findings);
  OS << "</html>\n";
}
