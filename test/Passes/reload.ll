; RUN: %opt -passes=muxopt-reload -muxopt-reload-distance=2 < %s | FileCheck %s

; The new load has the measurement of the value that it stands for.
; CHECK-LABEL: @distant(
; CHECK: %c = mul
; CHECK-NEXT: [[AGAIN:%.*]] = load i32, ptr %p{{.*}} !muxopt.dominant.value
; CHECK-NEXT: add i32 %c, [[AGAIN]]
define i32 @distant(ptr %p) {
  %v = load i32, ptr %p, !muxopt.dominant.value !0
  %a = mul i32 %v, 3
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  %r = add i32 %c, %v
  ret i32 %r
}

; CHECK-LABEL: @overwritten(
; CHECK: add i32 %c, %v
define i32 @overwritten(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %a = mul i32 %v, 3
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  store i32 %c, ptr %q
  %r = add i32 %c, %v
  ret i32 %r
}

; CHECK-LABEL: @never_ran(
; CHECK: add i32 %c, %v
define i32 @never_ran(ptr %p) !prof !1 {
  %v = load i32, ptr %p
  %a = mul i32 %v, 3
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  %r = add i32 %c, %v
  ret i32 %r
}

!0 = !{double 1.0, double 0.0, i32 0}
!1 = !{!"synthetic_function_entry_count", i64 0}
