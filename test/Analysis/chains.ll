; What the flat form would add to a loop-carried chain decides these muxes. Each
; pair differs only in whether there is such a chain.
; RUN: %opt -passes='print<muxopt-branch-plan>,print<muxopt-select-plan>' -disable-output %s 2>&1 | FileCheck %s

; A bit buffer's refill, in a loop that holds another.
; CHECK-LABEL: 'refill'
; CHECK: br i1 %low
; CHECK-NEXT: kept a branch because a select would hold up the loop
define void @refill(ptr %first, ptr %out) {
entry:
  br label %loop
loop:
  %in = phi ptr [ %first, %entry ], [ %in.next, %latch ]
  %bits = phi i64 [ 0, %entry ], [ %bits.left, %latch ]
  %low = icmp ult i64 %bits, 15
  br i1 %low, label %fill, label %decode, !muxopt.outcome !{double 0.3, double 0.15}
fill:
  %word = load i64, ptr %in
  %in.more = getelementptr i8, ptr %in, i64 2
  %bits.more = add i64 %bits, 16
  br label %decode
decode:
  %code = phi i64 [ %word, %fill ], [ 0, %loop ]
  %in.next = phi ptr [ %in.more, %fill ], [ %in, %loop ]
  %bits.now = phi i64 [ %bits.more, %fill ], [ %bits, %loop ]
  %length = and i64 %code, 15
  %bits.left = sub i64 %bits.now, %length
  br label %copy
copy:
  %more = load volatile i1, ptr %out
  br i1 %more, label %copy, label %latch
latch:
  %done = icmp eq i64 %length, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: 'noRecurrence'
; CHECK: br i1 %low
; CHECK-NEXT: flattened a branch
define void @noRecurrence(ptr %first, ptr %out) {
entry:
  br label %loop
loop:
  %in = phi ptr [ %first, %entry ], [ %in.next, %latch ]
  %bits = load volatile i64, ptr %out
  %low = icmp ult i64 %bits, 15
  br i1 %low, label %fill, label %decode, !muxopt.outcome !{double 0.3, double 0.15}
fill:
  %word = load i64, ptr %in
  %in.more = getelementptr i8, ptr %in, i64 2
  br label %decode
decode:
  %code = phi i64 [ %word, %fill ], [ 0, %loop ]
  %in.next = phi ptr [ %in.more, %fill ], [ %in, %loop ]
  %length = and i64 %code, 15
  br label %copy
copy:
  %more = load volatile i1, ptr %out
  br i1 %more, label %copy, label %latch
latch:
  %done = icmp eq i64 %length, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The state lives in memory.
; CHECK-LABEL: 'throughMemory'
; CHECK: br i1 %low
; CHECK-NEXT: kept a branch because a select would hold up the loop
define void @throughMemory(ptr %state, ptr %out) {
entry:
  br label %loop
loop:
  %bits = load i64, ptr %state
  %low = icmp ult i64 %bits, 15
  br i1 %low, label %fill, label %latch, !muxopt.outcome !{double 0.3, double 0.15}
fill:
  %bits.more = add i64 %bits, 16
  store i64 %bits.more, ptr %state
  br label %latch
latch:
  %done = load volatile i1, ptr %out
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: 'storedElsewhere'
; CHECK: br i1 %low
; CHECK-NEXT: flattened a branch
define void @storedElsewhere(ptr %state, ptr %out) {
entry:
  %other = getelementptr i8, ptr %state, i64 8
  br label %loop
loop:
  %bits = load i64, ptr %state
  %low = icmp ult i64 %bits, 15
  br i1 %low, label %fill, label %latch, !muxopt.outcome !{double 0.3, double 0.15}
fill:
  %bits.more = add i64 %bits, 16
  store i64 %bits.more, ptr %other
  br label %latch
latch:
  %done = load volatile i1, ptr %out
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The loop has two ways in.
; CHECK-LABEL: 'irreducible'
; CHECK: br i1 %low
; CHECK-NEXT: kept a branch because a select would hold up the loop
define void @irreducible(ptr %state, ptr %out, i1 %resume) {
entry:
  br i1 %resume, label %latch, label %loop
loop:
  %bits = load i64, ptr %state
  %low = icmp ult i64 %bits, 15
  br i1 %low, label %fill, label %latch, !muxopt.outcome !{double 0.3, double 0.15}
fill:
  %bits.more = add i64 %bits, 16
  store i64 %bits.more, ptr %state
  br label %latch
latch:
  %done = load volatile i1, ptr %out
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
