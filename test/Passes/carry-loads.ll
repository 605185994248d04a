; RUN: %opt -passes='muxopt-carry-loads,verify' < %s | FileCheck %s
; RUN: %opt -passes='print<muxopt-carried-loads>' -disable-output < %s 2>&1 | FileCheck %s --check-prefix=PRINT
; PRINT: %old = load
; PRINT-NEXT: is the element of best

declare void @may_exit() memory(none)
declare void @may_free()

; The element is chosen along with the index, under the same hint.
; CHECK-LABEL: @plain(
; CHECK: [[FIRST:%.*]] = load i32
; CHECK: %element = phi i32 [ [[FIRST]], %entry ], [ [[TOP:%.*]], %loop ]
; CHECK: %c = icmp sgt i32 %new, %element
; CHECK-NEXT: [[TOP]] = select i1 %c, i32 %new, i32 %element, !unpredictable
define i64 @plain(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; A select of floats would become a max, which traps on a NaN.
; CHECK-LABEL: @floats(
; CHECK: %old = load
define i64 @floats(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load float, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load float, ptr %at.best
  %c = fcmp ogt float %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; Here there are none.
; CHECK-LABEL: @finite_floats(
; CHECK: %element = phi float
define i64 @finite_floats(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load float, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load float, ptr %at.best
  %c = fcmp nnan ogt float %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; A store to another object is harmless.
; CHECK-LABEL: @other_array_written(
; CHECK: %element = phi
; CHECK-NOT: %old = load
define i64 @other_array_written(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  store i32 0, ptr %b
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; This store may change the best element.
; CHECK-LABEL: @array_written(
; CHECK: %old = load
define i64 @array_written(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  store i32 0, ptr %b
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; So may a call.
; CHECK-LABEL: @array_freed(
; CHECK: %old = load
define i64 @array_freed(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  call void @may_free()
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; The index that is chosen is not the one whose element was loaded.
; CHECK-LABEL: @other_index(
; CHECK: %old = load
define i64 @other_index(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i.next, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; The address depends on the index in a way that cannot be compared.
; CHECK-LABEL: @opaque_address(
; CHECK: %old = load
define i64 @opaque_address(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  %mixed.i = xor i64 %i, 5
  %at.i = getelementptr i32, ptr %a, i64 %mixed.i
  %new = load i32, ptr %at.i
  %mixed.best = xor i64 %best, 5
  %at.best = getelementptr i32, ptr %a, i64 %mixed.best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; The first element may never be read.
; CHECK-LABEL: @may_not_load(
; CHECK: %old = load
define i64 @may_not_load(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i.next = add i64 %i, 1
  call void @may_exit()
  %at.i = getelementptr i32, ptr %a, i64 %i
  %new = load i32, ptr %at.i
  %at.best = getelementptr i32, ptr %a, i64 %best
  %old = load i32, ptr %at.best
  %c = icmp sgt i32 %new, %old
  %next = select i1 %c, i64 %i, i64 %best, !unpredictable !0
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; LLVM has widened the counter, and unrolled the loop.
; CHECK-LABEL: @narrow_and_unrolled(
; CHECK: [[TOP:%.*]] = select i1 %c, i8 %new, i8 %element
; CHECK: %d = icmp ugt i8 %newer, [[TOP]]
define i32 @narrow_and_unrolled(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %i.next, %loop ]
  %best = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at.i = getelementptr i8, ptr %a, i64 %i
  %new = load i8, ptr %at.i
  %best.wide = sext i32 %best to i64
  %at.best = getelementptr i8, ptr %a, i64 %best.wide
  %old = load i8, ptr %at.best
  %c = icmp ugt i8 %new, %old
  %i.narrow = trunc nsw i64 %i to i32
  %middle = select i1 %c, i32 %i.narrow, i32 %best
  %j = add i64 %i, 1
  %at.j = getelementptr i8, ptr %a, i64 %j
  %newer = load i8, ptr %at.j
  %middle.wide = sext i32 %middle to i64
  %at.middle = getelementptr i8, ptr %a, i64 %middle.wide
  %older = load i8, ptr %at.middle
  %d = icmp ugt i8 %newer, %older
  %j.narrow = trunc nsw i64 %j to i32
  %next = select i1 %d, i32 %j.narrow, i32 %middle
  %i.next = add i64 %i, 2
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

!0 = !{}
