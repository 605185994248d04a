add_library(MuxOptLauncher OBJECT launcher/Arguments.cpp launcher/BuildCache.cpp)
target_link_libraries(MuxOptLauncher PUBLIC MuxOptDriver)

function(add_launcher name clang)
  add_executable(${name} launcher/Launcher.cpp)
  target_compile_definitions(${name} PRIVATE
    MUXOPT_TOOL="${name}" MUXOPT_CLANG="${clang}")
  # A launcher runs for every file. It should not wait for all of libLLVM to load.
  target_link_libraries(${name} PRIVATE MuxOptLauncher MuxOptDriver
    ${LLVM_LIBRARY_DIR}/libLLVMSupport.a ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  add_dependencies(${name} MuxOptModule MuxOptRuntime)
endfunction()

add_launcher(muxopt-cc clang)
add_launcher(muxopt-c++ clang++)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS muxopt/*.cpp)
add_executable(muxopt ${sources})
target_include_directories(muxopt PRIVATE muxopt)
target_compile_definitions(muxopt PRIVATE
  MUXOPT_MODEL_LEVEL="${MUXOPT_MODEL_LEVEL}" MUXOPT_MODEL_FLAG="${MUXOPT_MODEL_FLAG}"
  MUXOPT_MODEL_LIBRARY="${MUXOPT_MODEL_LIBRARY}")
target_link_libraries(muxopt PRIVATE MuxOptDriver MuxOptProfile LLVM)
add_dependencies(muxopt muxopt-cc muxopt-c++)
