; RUN: %opt -passes='muxopt-configure<frontend-bound>,muxopt-version-regions,verify' < %s | FileCheck %s
; RUN: %opt -passes='print<muxopt-regions>' -disable-output < %s 2>&1 | FileCheck %s --check-prefix=PRINT

declare void @unknown()

; The code after the region jumps back into it, in a cycle that is no loop. The
; region must end before that block.
; CHECK-LABEL: @side_entry(
; CHECK: mux.special:
; CHECK-NOT: store i8 {{.*}}, ptr %late
; CHECK: br label
define void @side_entry(ptr %m, ptr noalias %early, ptr noalias %late, i8 %x, i1 %again) {
first:
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %k = add i8 %x, 3
  %q = udiv i8 200, %x
  %r = and i8 %q, %a
  store i8 %r, ptr %early
  %on = icmp ne i8 %a, 0
  br i1 %on, label %last, label %middle, !muxopt.outcome !{double 0.0, double 0.0}
middle:
  store i8 %k, ptr %late
  br label %last
last:
  call void @unknown()
  br i1 %again, label %middle, label %exit
exit:
  ret void
}

; Two gates share one load and one test, and leave stores of constants.
; CHECK-LABEL: @gates(
; CHECK: load i16
; CHECK: br i1 {{.*}}, label %mux.special, label %mux.general
; CHECK: mux.special:
; CHECK-NEXT: store i8 0, ptr %p.2
; CHECK-NEXT: store i8 0, ptr %p.3
; CHECK-NEXT: br label %mux.rejoin
; PRINT-LABEL: 'gates'
; PRINT: assumes a is i8 0
; PRINT-NEXT: assumes b is i8 0
define void @gates(ptr %m, i8 %x) {
  %p.1 = getelementptr i8, ptr %m, i64 1
  %p.2 = getelementptr i8, ptr %m, i64 2
  %p.3 = getelementptr i8, ptr %m, i64 3
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %q = udiv i8 200, %x
  %r = and i8 %q, %a
  store i8 %r, ptr %p.2
  %b = load i8, ptr %p.1, !muxopt.dominant.value !0
  %s = urem i8 100, %x
  %t = and i8 %s, %b
  store i8 %t, ptr %p.3
  ret void
}

; A region spans branches. A value that leaves it gets a phi, and a register that
; keeps its value is neither loaded nor stored.
; CHECK-LABEL: @enables(
; CHECK: mux.special:
; CHECK-NEXT: br label %mux.rejoin
; CHECK: mux.rejoin:
; CHECK-NEXT: phi i32 {{.*}}[ 7, %mux.special ]
; PRINT-LABEL: 'enables'
; PRINT-NEXT: instructions to last
define i32 @enables(ptr dereferenceable(8) %m, i32 %x) {
first:
  %p.1 = getelementptr i8, ptr %m, i64 1
  %p.4 = getelementptr i8, ptr %m, i64 4
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %a.on = icmp ne i8 %a, 0
  br i1 %a.on, label %arm.a, label %middle, !muxopt.outcome !1
arm.a:
  call void @llvm.memset.p0.i64(ptr %p.4, i8 1, i64 4, i1 false)
  br label %middle
middle:
  %b = load i8, ptr %p.1, !muxopt.dominant.value !0
  %b.on = icmp ne i8 %b, 0
  %old = load i32, ptr %p.4
  %new = select i1 %b.on, i32 %x, i32 %old
  store i32 %new, ptr %p.4
  br i1 %b.on, label %arm.b, label %last, !muxopt.outcome !1
arm.b:
  br label %last
last:
  %r = phi i32 [ %x, %arm.b ], [ 7, %middle ]
  %s = mul i32 %r, 1
  ret i32 %s
}

; The second enable may be unreadable if the first is set, so it is not read early.
; CHECK-LABEL: @unreadable(
; CHECK-NOT: load i16
; CHECK: call void @unknown
define void @unreadable(ptr %m) {
first:
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %a.on = icmp ne i8 %a, 0
  br i1 %a.on, label %arm.a, label %middle, !muxopt.outcome !1
arm.a:
  call void @unknown()
  br label %middle
middle:
  %p.1 = getelementptr i8, ptr %m, i64 1
  %b = load i8, ptr %p.1, !muxopt.dominant.value !0
  %b.on = icmp ne i8 %b, 0
  br i1 %b.on, label %arm.b, label %last, !muxopt.outcome !1
arm.b:
  call void @unknown()
  br label %last
last:
  ret void
}

; The store through %p may change the second gate, so it is tested after that.
; CHECK-LABEL: @overwritten(
; CHECK-NOT: load i16
; CHECK: store i8 0, ptr %p
; PRINT-LABEL: 'overwritten'
; PRINT: assumes a
; PRINT-NEXT: instructions to
; PRINT: assumes b
define void @overwritten(ptr %m, ptr %p, i8 %x) {
  %p.1 = getelementptr i8, ptr %m, i64 1
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %q = udiv i8 200, %x
  %r = and i8 %q, %a
  store i8 %r, ptr %p
  %b = load i8, ptr %p.1, !muxopt.dominant.value !0
  %s = urem i8 100, %x
  %t = and i8 %s, %b
  store i8 %t, ptr %p
  ret void
}

; A value that changes one time in a hundred is not assumed.
; CHECK-LABEL: @changes(
; CHECK-NOT: mux.special
; CHECK: ret void
define void @changes(ptr %m, i8 %x) {
  %a = load i8, ptr %m, !muxopt.dominant.value !2
  %q = udiv i8 200, %x
  %r = and i8 %q, %a
  store i8 %r, ptr %m
  ret void
}

; Nor is one that saves less than its test costs.
; CHECK-LABEL: @no_gain(
; CHECK-NOT: mux.special
; CHECK: ret void
define void @no_gain(ptr %m, ptr %p) {
  %a = load i8, ptr %m, !muxopt.dominant.value !0
  %r = and i8 %a, 1
  store i8 %r, ptr %p
  ret void
}

!0 = !{double 1.0, double 0.0, i8 0}
!1 = !{double 0.0, double 0.0}
!2 = !{double 0.99, double 0.01, i8 0}
