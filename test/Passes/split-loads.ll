; RUN: %opt -passes=muxopt-split-loads < %s | FileCheck %s

declare void @release()

; CHECK-LABEL: @predictable(
; CHECK: [[A:%.*]] = load i32
; CHECK: [[B:%.*]] = load i32
; CHECK: select i1 %c, i32 [[A]], i32 [[B]], !muxopt.outcome
define i32 @predictable(ptr dereferenceable(12) %m, i1 %c) {
  %offset = select i1 %c, i64 4, i64 8, !muxopt.outcome !0
  %p = getelementptr i8, ptr %m, i64 %offset
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @random(
; CHECK: %v = load
define i32 @random(ptr dereferenceable(12) %m, i1 %c) {
  %offset = select i1 %c, i64 4, i64 8, !muxopt.outcome !1
  %p = getelementptr i8, ptr %m, i64 %offset
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @beyond_the_object(
; CHECK: %v = load
define i32 @beyond_the_object(ptr dereferenceable(8) %m, i1 %c) {
  %offset = select i1 %c, i64 4, i64 8, !muxopt.outcome !0
  %p = getelementptr i8, ptr %m, i64 %offset
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @after_free(
; CHECK: %v = load
define i32 @after_free(ptr dereferenceable(12) %m, i1 %c) {
  call void @release()
  %offset = select i1 %c, i64 4, i64 8, !muxopt.outcome !0
  %p = getelementptr i8, ptr %m, i64 %offset
  %v = load i32, ptr %p
  ret i32 %v
}

!0 = !{double 0.9, double 0.0}
!1 = !{double 0.5, double 0.5}
