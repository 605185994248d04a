; DEFINE: %{print} = %opt -disable-output %s -passes
; RUN: %{print}='print<muxopt-memory-order>' 2>&1 | FileCheck %s --check-prefix=ORDER
; RUN: %{print}='print<muxopt-readable>' 2>&1 | FileCheck %s --check-prefix=READABLE
; RUN: %{print}='print<muxopt-branch-muxes>' 2>&1 | FileCheck %s --check-prefix=MUXES
; RUN: %{print}='print<muxopt-critical-paths>' 2>&1 | FileCheck %s --check-prefix=PATHS
; RUN: %{print}='print<muxopt-advisor>' 2>&1 | FileCheck %s --check-prefix=ADVISOR
; RUN: %{print}='print<muxopt-advisor>' -predictable-branch-threshold=90 2>&1 | grep 'up to 10% missed'

; The first store is to other bytes of the object, and the second may be anywhere.
; ORDER: %a = load
; ORDER-NEXT: stops at store i32 2, ptr %q
; READABLE: %a = load
; READABLE-NEXT: is harmless from entry
; READABLE: %b = load
; READABLE-NEXT: may fault
; MUXES: loop: arms [arm][] lead to [latch]; shared stores: 0
; PATHS: loop: {{[0-9.]+}} cycles, {{[0-9.]+}} operations
; ADVISOR: miss penalty 14, predictable up to 1% missed
; ADVISOR-NEXT: loop: in a tight loop
define i32 @f(ptr dereferenceable(8) %p, ptr %q, ptr %r) {
entry:
  %a = load i32, ptr %p
  %field = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %field
  store i32 2, ptr %q
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %next, %latch ]
  %c = icmp sgt i32 %x, 5
  br i1 %c, label %arm, label %latch
arm:
  %b = load i32, ptr %r
  br label %latch
latch:
  %y = phi i32 [ %b, %arm ], [ %x, %loop ]
  %next = mul i32 %y, 3
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
