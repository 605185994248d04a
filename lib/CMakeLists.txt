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

# The plugin carries the idle runtime as assembly. The object library is there
# for the warnings and the linter.
add_library(MuxOptIdleRuntime OBJECT Runtime/Idle/Entry.cpp)
target_link_libraries(MuxOptIdleRuntime PRIVATE MuxOptHeaders)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedIdleRuntime.cmake)
add_custom_command(OUTPUT IdleRuntime.inc VERBATIM
  DEPENDS ${embed} DEPFILE IdleRuntime.d
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++17 -O2 -fPIC
    -fvisibility=hidden -fno-exceptions -fno-rtti -fno-addrsig -fno-verbose-asm
    -fcf-protection=branch
    -I${PROJECT_SOURCE_DIR}/include -MD -MF IdleRuntime.d -MT IdleRuntime.inc
    -S ${CMAKE_CURRENT_SOURCE_DIR}/Runtime/Idle/Entry.cpp -o IdleRuntime.s
  COMMAND ${CMAKE_COMMAND} -DASSEMBLY=IdleRuntime.s -DOUTPUT=IdleRuntime.inc
    -P ${embed})
target_sources(MuxOptTransforms PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/IdleRuntime.inc)
target_include_directories(MuxOptTransforms PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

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
