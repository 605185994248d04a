add_muxopt_library(Analysis)
add_muxopt_library(Policy MuxOptAnalysis)
add_muxopt_library(Transforms MuxOptPolicy)
add_muxopt_library(CodeGen MuxOptTransforms)

# The plugin takes LLVM's symbols from whichever tool loads it.
add_library(MuxOptPlugin MODULE Plugin/Plugin.cpp)
target_link_libraries(MuxOptPlugin PRIVATE MuxOptCodeGen)
set_target_properties(MuxOptPlugin PROPERTIES PREFIX "" OUTPUT_NAME MuxOpt)
