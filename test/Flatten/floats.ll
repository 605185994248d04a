; RUN: %opt -passes='muxopt<policy=branchless>' < %s | FileCheck %s

; LICM leaves an operation above its arm. The stock code generator would sink it.
; CHECK-LABEL: @above_its_arm(
; CHECK: [[X:%.*]] = extractelement
; CHECK: fsub double [[X]], 1.0
define void @above_its_arm(i1 %c, double %x, ptr %p) {
  %less = fsub double %x, 1.0
  br i1 %c, label %arm, label %join
arm:
  store double %less, ptr %p
  br label %join
join:
  ret void
}

; One that is wanted on every path needs no guard.
; CHECK-LABEL: @always_wanted(
; CHECK: fsub double %x, 1.0
define double @always_wanted(i1 %c, double %x, ptr %p) {
  %less = fsub double %x, 1.0
  br i1 %c, label %arm, label %join
arm:
  store double %less, ptr %p
  br label %join
join:
  ret double %less
}

; With zero for %x, nothing in the chain can trap, so one guard serves it all.
; CHECK-LABEL: @chain(
; CHECK: [[X:%.*]] = extractelement
; CHECK-NEXT: %square = fmul double [[X]], [[X]]
; CHECK-NEXT: %sum = fadd double %square, 2.0
; CHECK-NEXT: fdiv double 1.0{{.*}}, %sum
define void @chain(i1 %c, double %x, ptr %p) {
  br i1 %c, label %arm, label %join
arm:
  %square = fmul double %x, %x
  %sum = fadd double %square, 2.0
  %q = fdiv double 1.0, %sum
  store double %q, ptr %p
  br label %join
join:
  ret void
}
