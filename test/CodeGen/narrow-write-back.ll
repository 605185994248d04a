; LLVM 22 makes a cfcmov store of this, which leaves the upper bytes uncleared.
; RUN: %llc -mattr=+cf < %s | FileCheck %s

; CHECK-LABEL: narrowed:
; CHECK-NOT: cfcmov
; CHECK: movl %{{.*}}, (%rdi)
define void @narrowed(ptr %p, i1 %c, i32 %x) {
  %old = load i32, ptr %p
  %low = and i32 %old, 255
  %new = select i1 %c, i32 %x, i32 %low
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: whole:
; CHECK: cfcmovnel %edx, (%rdi)
define void @whole(ptr %p, i1 %c, i32 %x) {
  %old = load i32, ptr %p
  %new = select i1 %c, i32 %x, i32 %old
  store i32 %new, ptr %p
  ret void
}
