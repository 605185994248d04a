# Each folder uses only those above it.
add_muxopt_library(Support)
add_muxopt_library(Cost)
add_muxopt_library(IR MuxOptSupport)
add_muxopt_library(Analysis MuxOptIR MuxOptCost)
add_muxopt_library(Target MuxOptAnalysis)
add_muxopt_library(Transforms MuxOptTarget)
add_muxopt_library(Profile MuxOptTransforms)
add_muxopt_library(Driver)
target_compile_definitions(MuxOptDriver PRIVATE
  MUXOPT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

# Linked into users' training builds, C ones too, so it needs libc only.
add_muxopt_library(Runtime)
target_compile_options(MuxOptRuntime PRIVATE
  -O2 -fno-rtti -fno-threadsafe-statics -ftls-model=initial-exec)

add_muxopt_library(Plugin MuxOptProfile)

# The plugin takes LLVM's symbols from whichever tool loads it. Its references
# to them are made weak, so that even under another LLVM, which lacks some, it
# loads far enough to say what is wrong.
set(parts MuxOptPlugin MuxOptProfile MuxOptTransforms MuxOptTarget
  MuxOptAnalysis MuxOptIR MuxOptCost MuxOptSupport)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_custom_command(OUTPUT plugin.o DEPENDS ${parts} VERBATIM
  COMMAND ${CMAKE_LINKER} -r -o plugin.o --whole-archive ${archives}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z*4llvm* plugin.o)
add_library(MuxOptModule MODULE plugin.o)
set_target_properties(MuxOptModule PROPERTIES
  PREFIX "" OUTPUT_NAME MuxOpt LINKER_LANGUAGE CXX)
