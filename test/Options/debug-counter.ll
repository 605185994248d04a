; When the debug counter allows no rewrite, no instruction changes.
; DEFINE: %{strip} = sed -E 's/, !unpredictable ![0-9]+//; /^(attributes|!|;|$)/d; s/ #[0-9]+//'
; RUN: %opt -mattr=+cf < %s | %{strip} > %t.before
; RUN: %opt -mattr=+cf -passes='muxopt<skip-masked>' -debug-counter=muxopt-rewrite=9999 < %s | %{strip} | diff - %t.before
; RUN: %opt -mattr=+cf -passes='muxopt<skip-masked>' < %s | FileCheck %s

; CHECK-LABEL: @blend(
; CHECK: extractelement
define double @blend(i1 %c, double %x, double %y) {
  %s = select i1 %c, double %x, double %y, !unpredictable !{}
  ret double %s
}

; CHECK-LABEL: @float_guard(
; CHECK: extractelement
; CHECK: fptosi
define i32 @float_guard(i1 %c, double %x) {
  %n = fptosi double %x to i32
  %s = select i1 %c, i32 %n, i32 0, !unpredictable !{}
  ret i32 %s
}

; CHECK-LABEL: @write_back(
; CHECK: call i32 asm ""
define void @write_back(i1 %c, ptr %p, i32 %x) {
  %old = load i32, ptr %p
  %low = and i32 %old, 255
  %s = select i1 %c, i32 %x, i32 %low, !unpredictable !{}
  store i32 %s, ptr %p
  ret void
}
