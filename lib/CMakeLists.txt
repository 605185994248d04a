add_muxopt_library(Analysis)
add_muxopt_library(Policy MuxOptAnalysis)
add_muxopt_library(Transforms MuxOptPolicy)
add_muxopt_library(CodeGen MuxOptTransforms)
add_muxopt_library(Driver)
target_compile_definitions(MuxOptDriver PRIVATE
  MUXOPT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

# The plugin takes LLVM's symbols from whichever tool loads it.
add_library(MuxOptPlugin MODULE Plugin/Plugin.cpp)
target_link_libraries(MuxOptPlugin PRIVATE MuxOptCodeGen)
set_target_properties(MuxOptPlugin PROPERTIES PREFIX "" OUTPUT_NAME MuxOpt)
