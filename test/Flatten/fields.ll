; A field that lies between two that were accessed is loaded with no guard.
; RUN: %opt -passes='muxopt<policy=branchless>' < %s -o %t.ll && FileCheck %s < %t.ll
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=ASM

declare void @release()

; Both a load and a store are witnesses.
; CHECK-LABEL: @between(
; CHECK-NOT: @muxopt.zeros
; CHECK: %b = load i32, ptr %field
define i32 @between(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 0
  %high = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; The object may end with the last field that was accessed.
; CHECK-LABEL: @after(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define i32 @after(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 0
  %high = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 16
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; Every byte must lie between.
; CHECK-LABEL: @straddling(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define i32 @straddling(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 0
  %high = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 13
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; Nor is anything known below the first.
; CHECK-LABEL: @before(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define i32 @before(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 4
  %high = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 0
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; A page between the two may be protected.
; CHECK-LABEL: @distant(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define i32 @distant(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 0
  %high = getelementptr i8, ptr %p, i64 16384
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 8192
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; What was accessed may have been freed.
; CHECK-LABEL: @freed(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define i32 @freed(ptr %p, i1 %c) {
entry:
  %low = getelementptr i8, ptr %p, i64 0
  %high = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %low
  store i32 %a, ptr %high
  call void @release()
  br i1 %c, label %arm, label %join
arm:
  %field = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %field
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 7, %entry ]
  ret i32 %r
}

; Each way into the loop has read the start of the node.
; CHECK-LABEL: @rotated(
; CHECK-NOT: @muxopt.zeros
; CHECK: %b = load ptr, ptr %field
define void @rotated(ptr %root, i1 %c) {
entry:
  %kind = load i8, ptr %root
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %latch ]
  %last = getelementptr i8, ptr %node, i64 16
  %a = load ptr, ptr %last
  br i1 %c, label %arm, label %latch
arm:
  %field = getelementptr i8, ptr %node, i64 8
  %b = load ptr, ptr %field
  br label %latch
latch:
  %next = phi ptr [ %b, %arm ], [ %a, %loop ]
  %leaf = load i8, ptr %next
  %done = icmp eq i8 %leaf, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One way has not.
; CHECK-LABEL: @first_unread(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define void @first_unread(ptr %root, i1 %c) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %latch ]
  %last = getelementptr i8, ptr %node, i64 16
  %a = load ptr, ptr %last
  br i1 %c, label %arm, label %latch
arm:
  %field = getelementptr i8, ptr %node, i64 8
  %b = load ptr, ptr %field
  br label %latch
latch:
  %next = phi ptr [ %b, %arm ], [ %a, %loop ]
  %leaf = load i8, ptr %next
  %done = icmp eq i8 %leaf, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One way may free the node after reading it.
; CHECK-LABEL: @freed_on_the_way(
; CHECK: select i1 %c, ptr %field, ptr @muxopt.zeros
define void @freed_on_the_way(ptr %root, i1 %c) "muxopt-protected" {
entry:
  %kind = load i8, ptr %root
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %latch ]
  %last = getelementptr i8, ptr %node, i64 16
  %a = load ptr, ptr %last
  br i1 %c, label %arm, label %latch
arm:
  %field = getelementptr i8, ptr %node, i64 8
  %b = load ptr, ptr %field
  br label %latch
latch:
  %next = phi ptr [ %b, %arm ], [ %a, %loop ]
  %leaf = load i8, ptr %next
  call void @release()
  %done = icmp eq i8 %leaf, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A load from one of two such fields becomes two, which the code generator keeps.
; CHECK-LABEL: @selected_offset(
; CHECK: [[T:%.*]] = getelementptr i8, ptr %node, i64 8
; CHECK-NEXT: [[X:%.*]] = load ptr, ptr [[T]], align 1
; CHECK-NEXT: [[F:%.*]] = getelementptr i8, ptr %node, i64 16
; CHECK-NEXT: [[Y:%.*]] = load ptr, ptr [[F]], align 1
; CHECK-NEXT: [[FROZEN:%.*]] = freeze ptr [[X]]
; CHECK-NEXT: select i1 %c, ptr [[FROZEN]], ptr [[Y]]
; ASM-LABEL: selected_offset:
; ASM: cmov{{.*}} 16(%r
define void @selected_offset(ptr %root, i64 %key) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %loop ]
  %a = load i64, ptr %node
  %last = getelementptr i8, ptr %node, i64 24
  %b = load i64, ptr %last
  %c = icmp slt i64 %a, %b
  %offset = select i1 %c, i64 8, i64 16
  %at = getelementptr i8, ptr %node, i64 %offset
  %next = load ptr, ptr %at
  %done = icmp eq i64 %a, %key
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The same for `n->child[a < b]`.
; CHECK-LABEL: @indexed_by_test(
; CHECK: [[T:%.*]] = getelementptr i8, ptr %node, i64 16
; CHECK-NEXT: [[X:%.*]] = load ptr, ptr [[T]], align 1
; CHECK-NEXT: [[F:%.*]] = getelementptr i8, ptr %node, i64 8
; CHECK-NEXT: [[Y:%.*]] = load ptr, ptr [[F]], align 1
; CHECK-NEXT: [[FROZEN:%.*]] = freeze ptr [[X]]
; CHECK-NEXT: select i1 %c, ptr [[FROZEN]], ptr [[Y]]
define void @indexed_by_test(ptr %root, i64 %key) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %loop ]
  %a = load i64, ptr %node
  %last = getelementptr i8, ptr %node, i64 24
  %b = load i64, ptr %last
  %c = icmp slt i64 %a, %b
  %children = getelementptr i8, ptr %node, i64 8
  %index = zext i1 %c to i64
  %at = getelementptr ptr, ptr %children, i64 %index
  %next = load ptr, ptr %at
  %done = icmp eq i64 %a, %key
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Both must be readable.
; CHECK-LABEL: @one_side_unproved(
; CHECK: %next = load ptr, ptr %at
define void @one_side_unproved(ptr %root, i64 %key) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %root, %entry ], [ %next, %loop ]
  %a = load i64, ptr %node
  %last = getelementptr i8, ptr %node, i64 24
  %b = load i64, ptr %last
  %c = icmp slt i64 %a, %b
  %offset = select i1 %c, i64 8, i64 32
  %at = getelementptr i8, ptr %node, i64 %offset
  %next = load ptr, ptr %at
  %done = icmp eq i64 %a, %key
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
