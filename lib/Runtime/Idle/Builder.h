//===- Builder.h - From spans to lines ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_BUILDER_H
#define MUXOPT_LIB_RUNTIME_IDLE_BUILDER_H

#include "Instance.h"

namespace muxopt::idle {

/// Makes the tables of an instance, and checks what the compiler has assumed.
class Builder {
public:
  Builder(const Segment &Code, bool Checks, Instance &State)
      : Code(Code), Checks(Checks), State(State) {}

  /// Fills a new instance. Returns false if the slices cannot stand for the
  /// original code at these addresses, or if memory has run out.
  bool build(const void *Inputs) {
    if (!State.Frame.allocate(Code.Info.FrameBytes / LineBytes) ||
        !State.Slices.allocate(Code.Info.NumSlices))
      return false;
    memcpy(State.Frame.begin(), Inputs, Code.Info.KeyBytes);
    if (Code.Info.KeyBytes)
      State.First = *static_cast<void *const *>(Inputs);
    for (unsigned Slice = 0; Slice != Code.Info.NumSlices; ++Slice) {
      insert(State.Awake, Slice);
      if (Checks)
        insert(State.Checked, Slice);
      State.Slices[Slice].Code = Code.Slices[Slice].Code;
      State.Slices[Slice].IsBusy = Code.Slices[Slice].Kind == Slice::Busy;
    }
    return findBases(Inputs) && areBasesDisjoint() && findLines() &&
           findRuns() && findOutputs() && findRecordings();
  }

private:
  struct SpanList {
    const Span *First, *Last;
    uintptr_t Base;

    const Span *begin() const { return First; }
    const Span *end() const { return Last; }
    uintptr_t getBegin(const Span &S) const { return Base + S.Offset; }
    uintptr_t getEnd(const Span &S) const { return Base + S.Offset + S.Size; }
  };
  /// What is known of each base while the tables are made.
  struct BaseInfo {
    /// The bytes that its spans cover lie between these.
    uintptr_t Begin, End;
    bool IsWritten, IsConstant;
    /// Its lines end here, and start where those of the base before it end.
    size_t LinesEnd;
  };

  SpanList getSpans(unsigned Base) const {
    return {Code.Spans + (Base ? Code.Bases[Base - 1].SpansEnd : 0),
            Code.Spans + Code.Bases[Base].SpansEnd, Bases[Base]};
  }
  bool isWatched(const Span &S) const {
    return S.Flags & Span::Watched && !State.Slices[S.Slice].IsBusy;
  }
  static uintptr_t getAddress(const Line &L) {
    return reinterpret_cast<uintptr_t>(L.Address);
  }

  /// The bytes from \p Begin up to \p End, in the line at \p Start.
  static uint64_t getMask(uintptr_t Begin, uintptr_t End, uintptr_t Start) {
    const uint64_t All = ~uint64_t(0);
    return (Begin > Start ? All << (Begin - Start) : All) &
           (End < Start + LineBytes ? All >> (Start + LineBytes - End) : All);
  }

  bool findBases(const void *Inputs) {
    if (!Bases.allocate(Code.Info.NumBases) ||
        !State.Fields.allocate(Code.Info.NumBases) ||
        !Info.allocate(Code.Info.NumBases))
      return false;
    for (unsigned Index = 0; Index != Code.Info.NumBases; ++Index) {
      const Base &B = Code.Bases[Index];
      uintptr_t &Value = Bases[Index];
      if (B.From == Base::Input) {
        memcpy(&Value, static_cast<const char *>(Inputs) + B.Offset,
               sizeof Value);
      } else if (B.From == Base::Field) {
        const uintptr_t Address = Bases[B.Index] + B.Offset;
        if (Address % sizeof Value || !isReadable(Address))
          return false;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto *Field = reinterpret_cast<const uintptr_t *>(Address);
        Value = *Field;
        State.Fields[State.NumFields++] = {Field, Value};
      } else if (B.From == Base::Global) {
        Value = reinterpret_cast<uintptr_t>(Code.Globals[B.Index]);
      } else {
        Value = reinterpret_cast<uintptr_t>(State.Frame.begin()) + B.Offset;
      }
      if (!measure(Index))
        return false;
    }
    return true;
  }

  bool measure(unsigned Base) {
    const SpanList Spans = getSpans(Base);
    BaseInfo &B = Info[Base];
    B.Begin = UINTPTR_MAX;
    for (const Span &S : Spans) {
      if (Spans.getEnd(S) < Spans.getBegin(S))
        return false;
      B.Begin = Spans.getBegin(S) < B.Begin ? Spans.getBegin(S) : B.Begin;
      B.End = Spans.getEnd(S) > B.End ? Spans.getEnd(S) : B.End;
      B.IsWritten |= S.Flags & Span::Writes;
    }
    if (Code.Bases[Base].From != Base::Global)
      return true;
    uintptr_t Begin = UINTPTR_MAX, End = 0;
    for (const Span &S : Spans)
      if (isWatched(S)) {
        Begin = Spans.getBegin(S) < Begin ? Spans.getBegin(S) : Begin;
        End = Spans.getEnd(S) > End ? Spans.getEnd(S) : End;
      }
    if (!End)
      return true;
    // A span may go past the end of its global, but not into memory that can be
    // unmapped while the global stays.
    const Storage Place = getStorage(Begin, End);
    B.IsConstant = Place == Storage::Constant && !B.IsWritten;
    return Place != Storage::Other;
  }

  /// Whether a span of \p Writer that writes meets any span of \p Other.
  static bool overwrites(const SpanList &Writer, const SpanList &Other) {
    const Span *Next = Other.begin();
    for (const Span &S : Writer) {
      // Writes start ever later, so what ends before one is of no more concern.
      while (Next != Other.end() && Other.getEnd(*Next) <= Writer.getBegin(S))
        ++Next;
      if (S.Flags & Span::Writes && Next != Other.end() &&
          Other.getBegin(*Next) < Writer.getEnd(S))
        return true;
    }
    return false;
  }

  /// Slices are ordered as if different bases led to different bytes, and as if
  /// the fields that hold bases were never written.
  bool areBasesDisjoint() const {
    // No pointer of the program leads to the frame.
    const unsigned NumBases = Code.Info.NumBases - 1;
    for (unsigned Writer = 0; Writer != NumBases; ++Writer) {
      if (!Info[Writer].IsWritten)
        continue;
      for (unsigned Other = 0; Other != NumBases; ++Other) {
        const Base &B = Code.Bases[Other];
        const Span Pointer{B.Offset, sizeof(uintptr_t), 0, Span::Reads};
        if (B.From == Base::Field &&
            overwrites(getSpans(Writer),
                       {&Pointer, &Pointer + 1, Bases[B.Index]}))
          return false;
        if (Other != Writer && Info[Writer].Begin < Info[Other].End &&
            Info[Other].Begin < Info[Writer].End &&
            overwrites(getSpans(Writer), getSpans(Other)))
          return false;
      }
    }
    return true;
  }

  /// Calls `Visit(Base, Address)` once for each line that a base has watched
  /// bytes in, in rising order.
  template <typename Fn> void forEachWatchedLine(Fn Visit) const {
    for (unsigned Base = 0; Base != Code.Info.NumBases; ++Base) {
      const SpanList Spans = getSpans(Base);
      uintptr_t Next = 0;
      for (const Span &S : Spans) {
        if (!isWatched(S) || Info[Base].IsConstant)
          continue;
        if (const uintptr_t First = Spans.getBegin(S) & -uintptr_t(LineBytes);
            First > Next)
          Next = First;
        for (; Next < Spans.getEnd(S); Next += LineBytes)
          Visit(Base, Next);
      }
    }
  }

  /// Calls `Visit(Span, Line, Mask)` for each part of a span that lies in one
  /// of the instance's lines.
  template <typename Fn> void forEachPart(Fn Visit) const {
    size_t First = 0;
    for (unsigned Base = 0; Base != Code.Info.NumBases; ++Base) {
      const SpanList Spans = getSpans(Base);
      const size_t Last = Info[Base].LinesEnd;
      for (const Span &S : Spans) {
        const uintptr_t Begin = Spans.getBegin(S), End = Spans.getEnd(S);
        while (First < Last &&
               getAddress(State.Lines[First]) + LineBytes <= Begin)
          ++First;
        for (size_t Index = First;
             Index < Last && getAddress(State.Lines[Index]) < End; ++Index) {
          Visit(S, Index, getMask(Begin, End, getAddress(State.Lines[Index])));
        }
      }
      First = Last > First ? Last : First;
    }
  }

  bool findLines() {
    size_t Count = 0;
    forEachWatchedLine([&](unsigned, uintptr_t) { ++Count; });
    if (!State.Lines.allocate(Count) || !State.Shadow.allocate(Count))
      return false;
    const unsigned FrameBase = Code.Info.NumBases - 1;
    bool AllReadable = true;
    uintptr_t LastPage = UINTPTR_MAX;
    Count = State.NumEntryLines = 0;
    forEachWatchedLine([&](unsigned Base, uintptr_t Address) {
      // An object may be shorter than its type, if the code never reads its
      // end.
      if (Address / PageBytes != LastPage)
        AllReadable &= isReadable(Address);
      LastPage = Address / PageBytes;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      State.Lines[Count++].Address = reinterpret_cast<LineCopy *>(Address);
      Info[Base].LinesEnd = Count;
      if (Base != FrameBase || Address < Bases[Base] + Code.Info.InputBytes)
        State.NumEntryLines = Count;
    });
    return AllReadable;
  }

  bool findRuns() {
    if (!State.LineRuns.allocate(State.Lines.size()))
      return false;
    forEachPart([&](const Span &S, size_t Index, uint64_t Mask) {
      if (!isWatched(S))
        return;
      State.Lines[Index].Watched |= Mask;
      State.LineRuns[Index].Ends |= Mask ^ (Mask >> 1);
    });
    size_t Count = 0;
    for (size_t Index = 0; Index != State.Lines.size(); ++Index) {
      State.LineRuns[Index].Ends &= State.Lines[Index].Watched;
      Count += __builtin_popcountll(State.LineRuns[Index].Ends);
    }
    Array<SliceSet> Sets;
    if (!State.RunWatchers.allocate(Count) || !Sets.allocate(Count))
      return false;
    Watchers *Next = State.RunWatchers.begin();
    for (Runs &R : State.LineRuns) {
      R.First = Next;
      Next += __builtin_popcountll(R.Ends);
    }
    forEachPart([&](const Span &S, size_t Index, uint64_t Mask) {
      const Runs &R = State.LineRuns[Index];
      size_t Run = R.First - State.RunWatchers.begin() +
                   __builtin_popcountll(R.Ends & (Mask - 1) & ~Mask);
      for (uint64_t Left = isWatched(S) ? R.Ends & Mask : 0; Left;
           Left &= Left - 1)
        insert(Sets[Run++], S.Slice);
    });
    return listWatchers(Sets);
  }

  bool listWatchers(const Array<SliceSet> &Sets) {
    uint32_t NumLarge = 0;
    for (size_t Run = 0; Run != Sets.size(); ++Run) {
      uint8_t List[Watchers::MaxListed + 1];
      unsigned Count = 0;
      for (unsigned Word = 0; Word != SetWords; ++Word)
        for (uint64_t Left = Sets[Run][Word]; Left && Count != sizeof List;
             Left &= Left - 1) {
          memset(List + Count,
                 static_cast<int>(Word * 64) + __builtin_ctzll(Left),
                 sizeof List - Count);
          ++Count;
        }
      if (Count == sizeof List)
        Sets[NumLarge] = Sets[Run];
      State.RunWatchers[Run] =
          Count == sizeof List ? Watchers(NumLarge++) : Watchers(List);
    }
    return State.Sets.allocate(NumLarge) &&
           memcpy(State.Sets.begin(), Sets.begin(),
                  NumLarge * sizeof(SliceSet));
  }

  bool findOutputs() {
    auto ForEachOutput = [&](auto Visit) {
      // One past the last line that has been listed for each slice. Spans are
      // sorted, so no earlier one can be new.
      uint32_t Listed[MaxSlices] = {};
      forEachPart([&](const Span &S, uint32_t Index, uint64_t) {
        if (S.Flags & Span::Writes && Index >= Listed[S.Slice]) {
          Listed[S.Slice] = Index + 1;
          Visit(State.Slices[S.Slice], Index);
        }
      });
    };
    ForEachOutput([](Instance::SliceState &S, uint32_t) { ++S.NumOutputs; });
    uint32_t Count = 0;
    for (Instance::SliceState &S : State.Slices) {
      S.FirstOutput = Count;
      Count += S.NumOutputs;
      S.NumOutputs = 0;
    }
    if (!State.Outputs.allocate(Count))
      return false;
    ForEachOutput([&](Instance::SliceState &S, uint32_t Index) {
      State.Outputs[S.FirstOutput + S.NumOutputs++] = {
          State.Lines[Index], 0, State.LineRuns[Index], &State.Shadow[Index]};
    });
    forEachPart([&](const Span &S, size_t Index, uint64_t Mask) {
      const Instance::SliceState &Reader = State.Slices[S.Slice];
      for (uint32_t Out = 0; S.Flags & Span::Reads && Out != Reader.NumOutputs;
           ++Out)
        if (Output &O = State.Outputs[Reader.FirstOutput + Out];
            O.Copy == &State.Shadow[Index])
          O.Read |= Mask;
    });
    return true;
  }

  bool findRecordings() {
    struct {
      /// The end of the last line that is listed, if that is of this base.
      uintptr_t Reached;
      size_t Count;
    } Progress[MaxSlices];
    auto ForEachLine = [&](auto Visit) {
      memset(Progress, 0, sizeof Progress);
      for (unsigned Base = 0; Base != Code.Info.NumBases; ++Base) {
        const SpanList Spans = getSpans(Base);
        for (unsigned Slice = 0; Slice != Code.Info.NumSlices; ++Slice)
          Progress[Slice].Reached = 0;
        for (const Span &S : Spans) {
          if (Code.Slices[S.Slice].Kind != Slice::Heavy ||
              Info[Base].IsConstant ||
              (!isWatched(S) && Code.Bases[Base].From != Base::Frame))
            continue;
          const uintptr_t Begin = Spans.getBegin(S), End = Spans.getEnd(S);
          for (uintptr_t At = Begin & -uintptr_t(LineBytes); At < End;
               At += LineBytes) {
            // Spans are sorted, so the lines from here to Reached are the last.
            auto &[Reached, Count] = Progress[S.Slice];
            if (At >= Reached) {
              Reached = At + LineBytes;
              ++Count;
            }
            Visit(S, Count - ((Reached - At) / LineBytes), At,
                  getMask(Begin, End, At));
          }
        }
      }
    };
    ForEachLine([](auto...) {});
    size_t Count = 0;
    for (const auto &P : Progress)
      Count += P.Count != 0;
    if (!State.Recordings.allocate(Count))
      return false;
    for (unsigned Slice = 0; Slice != Code.Info.NumSlices; ++Slice)
      if (Progress[Slice].Count) {
        State.Slices[Slice].Last = &State.Recordings[--Count];
        if (!State.Slices[Slice].Last->allocate(Progress[Slice].Count))
          return false;
      }
    ForEachLine(
        [&](const Span &S, size_t Index, uintptr_t Address, uint64_t Mask) {
          const Recording &R = *State.Slices[S.Slice].Last;
          R.Replayable[Index] |= S.Flags & Span::Replayable ? Mask : 0;
          Line &L = R.Lines[Index];
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          L.Address = reinterpret_cast<LineCopy *>(Address);
          L.Watched |= Mask;
        });
    return true;
  }

  const Segment &Code;
  const bool Checks;
  Instance &State;
  Array<uintptr_t> Bases;
  Array<BaseInfo> Info;
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_BUILDER_H
