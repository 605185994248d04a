add_muxopt_library(Profile)
add_muxopt_library(Analysis MuxOptProfile)
add_muxopt_library(Policy MuxOptAnalysis)
add_muxopt_library(Transforms MuxOptPolicy)
add_muxopt_library(CodeGen MuxOptTransforms)
add_muxopt_library(Driver)
target_compile_definitions(MuxOptDriver PRIVATE
  MUXOPT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

# Linked into users' training builds, C ones too, so it needs libc only.
add_muxopt_library(Runtime)
target_compile_options(MuxOptRuntime PRIVATE
  -O2 -fno-rtti -fno-threadsafe-statics -ftls-model=initial-exec)

# The plugin takes LLVM's symbols from whichever tool loads it.
add_library(MuxOptPlugin MODULE Plugin/Plugin.cpp)
target_link_libraries(MuxOptPlugin PRIVATE MuxOptCodeGen)
set_target_properties(MuxOptPlugin PROPERTIES PREFIX "" OUTPUT_NAME MuxOpt)
