; llc decides IR that the plugin has not seen, and the stock converter is kept out.
; RUN: %llc < %s | FileCheck %s
; RUN: %llc < %s | grep "^.Lmuxopt.zeros:"
; RUN: %llc -muxopt-policy=off < %s | FileCheck %s --check-prefix=STOCK

; There is no rule against memory operands.
; CHECK-LABEL: memory_operand:
; CHECK: cmov{{.*}}(%rsi)
; STOCK-LABEL: memory_operand:
; STOCK: j{{n?e}}
define i32 @memory_operand(i1 %c, ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x
  ret i32 %s
}

; Weights are honoured, and the load goes behind the branch.
; CHECK-LABEL: weighted:
; CHECK: j{{n?e}}
; CHECK: (%rsi)
define i32 @weighted(i1 %c, ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; A volatile load happens on both paths, branch or not.
; CHECK-LABEL: volatile_load:
; CHECK: (%rsi)
; CHECK: j{{n?e}}
define i32 @volatile_load(i1 %c, ptr %p, i32 %x) {
  %v = load volatile i32, ptr %p
  %s = select i1 %c, i32 %v, i32 %x, !prof !0
  ret i32 %s
}

; Instruction selection loses the hint on a split type.
; CHECK-LABEL: wide:
; CHECK-NOT: j
; CHECK-COUNT-2: cmov
define i128 @wide(i1 %c, ptr %p, i128 %x) {
  %v = load i128, ptr %p
  %s = select i1 %c, i128 %v, i128 %x, !unpredictable !{}
  ret i128 %s
}

; CHECK-LABEL: branch:
; CHECK-NOT: j
; CHECK: cmov
define i32 @branch(i1 %c, ptr %p, i32 %x) {
  br i1 %c, label %load, label %other, !unpredictable !{}
load:
  %v = load i32, ptr %p
  ret i32 %v
other:
  ret i32 %x
}

!0 = !{!"branch_weights", i32 1, i32 2000}
