; RUN: %opt -passes=muxopt < %s | FileCheck %s

declare void @unknown()

; The condition may be poison, which a select allows and a branch does not.
; CHECK-LABEL: @sinks(
; CHECK-NEXT: [[C:%.*]] = freeze i1 %c
; CHECK-NEXT: br i1 [[C]], label %mux.true, label %mux.join, !prof
; CHECK: mux.true:
; CHECK-NEXT: load
; CHECK-NEXT: udiv
; CHECK: phi i32
define i32 @sinks(i1 %c, ptr %p, ptr %q, i32 %x) {
  %l = load i32, ptr %p
  %v = udiv i32 %l, %x
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; CHECK-LABEL: @shared_operand(
; CHECK: load i32, ptr %p
; CHECK: br i1
define i32 @shared_operand(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  %r = add i32 %s, %v
  ret i32 %r
}

; CHECK-LABEL: @past_other_field(
; CHECK: store
; CHECK: br i1
; CHECK: load
define i32 @past_other_field(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %f = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %f
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; CHECK-LABEL: @not_past_overlapping_store(
; CHECK: load i32, ptr %p
; CHECK: br i1
define i32 @not_past_overlapping_store(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %f = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %f
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; CHECK-LABEL: @not_past_unknown_store(
; CHECK: load i32, ptr %p
; CHECK: br i1
define i32 @not_past_unknown_store(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; CHECK-LABEL: @not_past_call(
; CHECK: load i32, ptr %p
; CHECK: br i1
define i32 @not_past_call(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  call void @unknown()
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; CHECK-LABEL: @not_past_release(
; CHECK: load i32, ptr %p
; CHECK: br i1
define i32 @not_past_release(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  fence release
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; Selects on one condition share a branch, and the work that both need.
; CHECK-LABEL: @one_branch(
; CHECK: br i1
; CHECK: load
; CHECK-NOT: br i1
; CHECK-COUNT-2: phi
; CHECK: store
define i32 @one_branch(i1 %c, ptr %p, ptr noalias %q, i32 %x) {
  %v = load i32, ptr %p
  %w = mul i32 %v, 3
  %t = select i1 %c, i32 %w, i32 %x, !prof !0
  store i32 %t, ptr %q
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; The first result is needed before the second select.
; CHECK-LABEL: @two_branches(
; CHECK: br i1
; CHECK: call
; CHECK: br i1
define i32 @two_branches(i1 %c, ptr %p, ptr %q, i32 %x) {
  %t = select i1 %c, i32 1, i32 %x, !prof !0
  store i32 %t, ptr %q
  call void @unknown()
  %v = load i32, ptr %p, !noundef !{}
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; A value that is kept is neither loaded nor stored.
; CHECK-LABEL: @silent_store(
; CHECK-NOT: load
; CHECK: mux.true:
; CHECK-NEXT: store i32 %x, ptr %p
; CHECK: mux.join:
; CHECK-NEXT: ret
define void @silent_store(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %x, i32 %v, !prof !0
  store i32 %s, ptr %p
  ret void
}

; CHECK-LABEL: @silent_store_but_overwritten(
; CHECK: mux.join:
; CHECK-NEXT: phi
; CHECK-NEXT: store i32 %s, ptr %p
define void @silent_store_but_overwritten(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %s = select i1 %c, i32 %x, i32 %v, !prof !0
  store i32 %s, ptr %p
  ret void
}

; CHECK-LABEL: @constant_side(
; CHECK: store i32 %x, ptr %p
; CHECK: store i32 0, ptr
; CHECK-NOT: phi
define void @constant_side(i1 %c, ptr %p, ptr %q, i32 %x) {
  %s = select i1 %c, i32 %x, i32 0, !prof !0
  store i32 %s, ptr %p
  ret void
}

; CHECK-LABEL: @keeps_allocas_static(
; CHECK: alloca
; CHECK: br i1
define i32 @keeps_allocas_static(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  %a = alloca i32
  store volatile i32 %s, ptr %a
  ret i32 %s
}

; CHECK-LABEL: @hinted_unpredictable(
; CHECK-NOT: br
; CHECK: select
define i32 @hinted_unpredictable(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !0, !unpredictable !{}
  ret i32 %s
}

; CHECK-LABEL: @even_odds(
; CHECK-NOT: br
; CHECK: select
define i32 @even_odds(i1 %c, ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !{!"branch_weights", i32 1, i32 1}
  ret i32 %s
}

!0 = !{!"branch_weights", i32 1, i32 2000}
