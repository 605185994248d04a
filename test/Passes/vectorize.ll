; RUN: %opt -passes=muxopt-vectorize < %s | FileCheck %s

; It comes after the rewrites, from which it would hide their work.
; RUN: %opt -passes='muxopt<skip-masked;profile-use=any>' -print-pipeline-passes %s | grep 'select-to-branch.*muxopt-vectorize'
; RUN: %opt -passes='muxopt<profile-use=any>' -print-pipeline-passes %s | not grep muxopt-vectorize

; CHECK-LABEL: @measured(
; CHECK: add <2 x i64>
define void @measured(ptr %counts) "muxopt-measured" {
  %second = getelementptr i8, ptr %counts, i64 8
  %a = load i64, ptr %counts
  %b = load i64, ptr %second
  %a1 = add i64 %a, 1
  %b1 = add i64 %b, 1
  store i64 %a1, ptr %counts
  store i64 %b1, ptr %second
  ret void
}

; CHECK-LABEL: @never_ran(
; CHECK-NOT: x i64>
define void @never_ran(ptr %counts) {
  %second = getelementptr i8, ptr %counts, i64 8
  %a = load i64, ptr %counts
  %b = load i64, ptr %second
  %a1 = add i64 %a, 1
  %b1 = add i64 %b, 1
  store i64 %a1, ptr %counts
  store i64 %b1, ptr %second
  ret void
}

; Two floats fill half a register, and `divps` would divide the rest too.
; CHECK-LABEL: @floats(
; CHECK-NOT: x float>
define void @floats(ptr %pair) "muxopt-measured" {
  %second = getelementptr i8, ptr %pair, i64 4
  %a = load float, ptr %pair
  %b = load float, ptr %second
  %a1 = fdiv float 1.0, %a
  %b1 = fdiv float 1.0, %b
  store float %a1, ptr %pair
  store float %b1, ptr %second
  ret void
}
