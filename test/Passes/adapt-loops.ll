; RUN: %opt -passes=muxopt-adapt-loops %s | FileCheck %s
; RUN: %opt -passes='print<muxopt-adapt-plan>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=PLAN
; RUN: %opt -passes=muxopt-adapt-loops,muxopt-if-convert %s | FileCheck %s --check-prefix=FORMS
;
; RUN: for Option in adapt=false policy=hinted policy=branchless skip-masked skip-idle stress=flatten; do \
; RUN:   %opt -passes="muxopt-configure<$Option>,muxopt-adapt-loops" %s | not grep adapt.dispatch || exit 1; done
; RUN: %opt -passes=muxopt-adapt-loops -debug-counter=muxopt-rewrite=0 %s | grep -c '^adapt.dispatch:' | grep -x 1

; A counted loop keeps its own code for short runs. The copies count to the end
; of a chunk in place of the loop's test, and every copy reaches the exit's phi.
; PLAN-LABEL: 'filter'
; PLAN-NEXT: loop: starts with branches
; PLAN-NEXT: counted: probes for 64
; CHECK-LABEL: @filter(
; CHECK: br i1 {{.*}}, label %loop.short, label %adapt.long
; CHECK: keep.other:
; CHECK: icmp eq i64 %{{.*}}, 0
; CHECK: loop.probe:
; CHECK: [[OUTCOME:%.*]] = freeze i1 %c.probe
; CHECK: zext i1 [[OUTCOME]] to i64
; CHECK: exit:
; CHECK-NEXT: phi i64 [ %k.next, %adapt.end ], [ %k.next.short, %latch.short ], [ %k.next.other, %adapt.end.other ], [ %k.next.probe, %adapt.end.probe ]
; FORMS-LABEL: @filter(
; FORMS: br i1 %c.short,
; FORMS: select i1 %c.other, ptr %to.other, ptr
; FORMS: br i1 %c.probe,
; FORMS: br i1 %c,
define i64 @filter(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i64 [ 0, %entry ], [ %k.next, %latch ]
  %from = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %c = icmp slt i32 %x, 100
  br i1 %c, label %keep, label %latch
keep:
  %to = getelementptr i32, ptr %out, i64 %k
  store i32 %x, ptr %to
  %k.more = add i64 %k, 1
  br label %latch
latch:
  %k.next = phi i64 [ %k.more, %keep ], [ %k, %loop ]
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %k.next
}

; Any other loop keeps its test, and counts its backedges too.
; PLAN-LABEL: 'choice'
; PLAN-NEXT: loop: starts flat
; PLAN-NEXT: not counted
; CHECK-LABEL: @choice(
; CHECK-NOT: .short
; CHECK: select i1 %c.other, {{.*}} !muxopt.predictable
; CHECK: br i1 %done.other, label %exit, label %adapt.tick.other
; CHECK: freeze i1 %c.probe
define void @choice(ptr %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  %x = load i8, ptr %p
  %c = icmp sgt i8 %x, 64
  %near = getelementptr i8, ptr %p, i64 1
  %far = getelementptr i8, ptr %p, i64 3
  %next = select i1 %c, ptr %far, ptr %near, !annotation !{!"muxopt.choice"}, !muxopt.outcome !{double 0.5, double 0.25}, !muxopt.calm !{double 0.5}
  %done = icmp eq i8 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @mask(
; CHECK-NOT: adapt
define void @mask(ptr %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  %x = load i8, ptr %p
  %c = icmp sgt i8 %x, 64
  %near = getelementptr i8, ptr %p, i64 1
  %far = getelementptr i8, ptr %p, i64 3
  %next = select i1 %c, ptr %far, ptr %near, !muxopt.outcome !{double 0.5, double 0.25}, !muxopt.calm !{double 0.5}
  %done = icmp eq i8 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Training saw no calm phase.
; CHECK-LABEL: @alwaysRandom(
; CHECK-NOT: adapt
define void @alwaysRandom(ptr %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  %x = load i8, ptr %p
  %c = icmp sgt i8 %x, 64
  %near = getelementptr i8, ptr %p, i64 1
  %far = getelementptr i8, ptr %p, i64 3
  %next = select i1 %c, ptr %far, ptr %near, !annotation !{!"muxopt.choice"}, !muxopt.outcome !{double 0.5, double 0.5}
  %done = icmp eq i8 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A probe would have to divide where the code generator jumps past the division.
; CHECK-LABEL: @lazyDivision(
; CHECK-NOT: adapt
define void @lazyDivision(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr double, ptr %in, i64 %i
  %x = load double, ptr %from
  %safe = fcmp one double %x, 0.0
  %inverse = fdiv double 1.0, %x
  %large = fcmp ogt double %inverse, 2.0
  %c = select i1 %safe, i1 %large, i1 false
  br i1 %c, label %keep, label %latch
keep:
  %to = getelementptr i64, ptr %out, i64 %i
  store i64 %i, ptr %to
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A computed jump leads to the header, so there can be no block before it.
; CHECK-LABEL: @computedEntry(
; CHECK-NOT: adapt
; CHECK: ret void
define void @computedEntry(ptr %in, ptr %out, i64 %n, ptr %target) {
entry:
  indirectbr ptr %target, [label %loop, label %exit]
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %c = icmp slt i32 %x, 100
  br i1 %c, label %keep, label %latch
keep:
  %to = getelementptr i64, ptr %out, i64 %i
  store i64 %i, ptr %to
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
