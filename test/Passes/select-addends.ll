; RUN: %opt -passes='muxopt-select-addends,verify' < %s | FileCheck %s

; Only -0.0 keeps the sign of both zeros.
; CHECK-LABEL: @add(
; CHECK: [[X:%.*]] = select i1 %c, double %x, double -0.000000e+00
; CHECK-NEXT: = fadd double %total, [[X]]
define double @add(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fadd double %total, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; And only 0.0, if it is subtracted.
; CHECK-LABEL: @subtract(
; CHECK: [[X:%.*]] = select i1 %c, double %x, double 0.000000e+00
; CHECK-NEXT: = fsub double %total, [[X]]
define double @subtract(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fsub double %total, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; What held only for the product does not hold for the total.
; CHECK-LABEL: @multiply(
; CHECK: [[X:%.*]] = select i1 %c, double %x, double 1.000000e+00
; CHECK-NEXT: = fmul double %total, [[X]]
define double @multiply(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fmul nnan nsz double %total, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; Either factor could be infinite.
; CHECK-LABEL: @multiply_add(
; CHECK: [[X:%.*]] = select i1 %c, double %x, double -0.000000e+00
; CHECK-NEXT: [[Y:%.*]] = select i1 %c, double %y, double 0.000000e+00
; CHECK-NEXT: @llvm.fmuladd.f64(double [[X]], double [[Y]], double %total)
define double @multiply_add(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = call double @llvm.fmuladd.f64(double %x, double %y, double %total)
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; A finite one decides the sign of the zero.
; CHECK-LABEL: @negative_factor(
; CHECK: [[X:%.*]] = select i1 %c, double %x, double 0.000000e+00
; CHECK-NEXT: @llvm.fmuladd.f64(double [[X]], double -2.000000e+00, double %total)
define double @negative_factor(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = call double @llvm.fmuladd.f64(double %x, double -2.0, double %total)
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; Guards go, if the tests around the step imply them.
; CHECK-LABEL: @nested_and_guarded(
; CHECK: [[INNER:%.*]] = select i1 %c, double %x, double -0.000000e+00
; CHECK-NEXT: [[OUTER:%.*]] = select i1 %d, double [[INNER]], double -0.000000e+00
; CHECK-NEXT: fadd double %total, [[OUTER]]
define double @nested_and_guarded(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %both = select i1 %d, i1 %c, i1 false
  %safe = select i1 %both, double %total, double 0.0
  %sum = fadd double %safe, %x
  %inner = select i1 %c, double %sum, double %total
  %next = select i1 %d, double %inner, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; This one is part of the program.
; CHECK-LABEL: @not_a_guard(
; CHECK: %next = select
define double @not_a_guard(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %reset = select i1 %d, double %total, double 0.0
  %sum = fadd double %reset, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; Nothing is neutral here.
; CHECK-LABEL: @subtracted_from(
; CHECK: %next = select
define double @subtracted_from(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fsub double %x, %total
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; The addition would wait for the test.
; CHECK-LABEL: @test_of_total(
; CHECK: %next = select
define double @test_of_total(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %total, %y
  %sum = fadd double %total, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; A signalling NaN must neither trap nor change if nothing is added.
; CHECK-LABEL: @unknown_start(
; CHECK: @llvm.is.fpclass.f64(double %y, i32 1)
; CHECK: = phi i1 [ true, %entry ], [ [[UNTOUCHED:%.*]], %loop ]
; CHECK: [[UNTOUCHED]] = select i1 %c, i1 false, i1
; CHECK: [[SUM:%.*]] = fadd double %total,
; CHECK: exit:
; CHECK-NEXT: [[WAS:%.*]] = phi i1 [ [[UNTOUCHED]], %loop ]
; CHECK-NEXT: [[LAST:%.*]] = phi double [ [[SUM]], %loop ]
; CHECK-NEXT: [[RESULT:%.*]] = select i1 [[WAS]], double %y, double [[LAST]]
; CHECK-NEXT: ret double [[RESULT]]
define double @unknown_start(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ %y, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fadd double %total, %x
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; Here the loop would show that it was made quiet.
; CHECK-LABEL: @unknown_start_seen(
; CHECK: %next = select
define double @unknown_start_seen(ptr %p, double %y, i1 %d) {
entry:
  br label %loop
loop:
  %total = phi double [ %y, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %sum = fadd double %total, %x
  %next = select i1 %c, double %sum, double %total
  store double %next, ptr %p
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}

; A select between them would keep the product and the sum from being fused.
; CHECK-LABEL: @contracted(
; CHECK: select i1 %c, double %sum, double %total
define double @contracted(ptr %p, double %y) {
entry:
  br label %loop
loop:
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile double, ptr %p
  %c = fcmp ogt double %x, %y
  %product = fmul contract double %x, %y
  %sum = fadd contract double %total, %product
  %next = select i1 %c, double %sum, double %total
  %done = fcmp uno double %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret double %next
}
