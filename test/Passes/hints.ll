; RUN: %opt -passes=muxopt-wrap-hints < %s | FileCheck %s --check-prefix=WRAP
; RUN: %opt -passes='function(muxopt-wrap-hints,muxopt-fold-hints)' < %s | FileCheck %s --check-prefix=FOLD
; RUN: %opt -passes='function(muxopt-wrap-hints,instcombine,muxopt-unwrap-hints),muxopt-erase-markers' < %s | FileCheck %s --check-prefix=UNWRAP --implicit-check-not=@muxopt.hint
; RUN: %opt -passes=muxopt-note-joined-tests < %s | FileCheck %s --check-prefix=JOINED

; WRAP: call i1 @muxopt.hint(i1 %{{.*}}, i8 1)
; UNWRAP: select i1 %{{.*}}, !muxopt.predictable
define i32 @macro(i64 %c, i32 %x, i32 %y) {
  %hinted = call i64 @llvm.expect.with.probability.i64(i64 %c, i64 1, double 0.500029)
  %test = icmp ne i64 %hinted, 0
  %s = select i1 %test, i32 %x, i32 %y
  ret i32 %s
}

; FOLD-LABEL: @constant(
; FOLD-NEXT: select i1 true
define i32 @constant(i32 %x, i32 %y) {
  %s = select i1 true, i32 %x, i32 %y, !unpredictable !{}
  ret i32 %s
}

; JOINED: br i1 %any, {{.*}} !muxopt.joined.test
define i32 @joined(i1 %a, i1 %b) {
  %x = zext i1 %a to i32
  %y = zext i1 %b to i32
  %or = or i32 %x, %y
  %any = icmp ne i32 %or, 0
  br i1 %any, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
