# The build tree is laid out like an installation, so tools find their files
# the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(include/muxopt/hints.h include/muxopt/hints.h COPYONLY)

# How the hot files of a trained hardware model are compiled, by verilator.mk and
# by `muxopt tune`. The plugin runs the vectorizer itself, after it has read the
# profile.
set(MUXOPT_MODEL_LEVEL -O3)
set(MUXOPT_MODEL_FLAG -fno-slp-vectorize)
# The bitcode from which a model inlines Verilator's helpers.
set(MUXOPT_MODEL_LIBRARY muxopt-verilated.bc)
configure_file(share/muxopt/verilator.mk.in share/muxopt/verilator.mk @ONLY)

option(MUXOPT_ENABLE_ASSERTIONS "Check invariants, and keep statistics" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# The plugin and the runtime must be machine code, whatever a parent project uses.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

add_library(MuxOptHeaders INTERFACE)
target_include_directories(MuxOptHeaders INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(MuxOptHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(MuxOptHeaders INTERFACE
  MUXOPT_VERSION="${PROJECT_VERSION}")
target_compile_options(MuxOptHeaders INTERFACE
  -Wall -Wextra -fno-lto -fno-exceptions
  $<$<BOOL:${MUXOPT_ENABLE_ASSERTIONS}>:-UNDEBUG>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# add_muxopt_library(Folder [dependency...]) builds lib/Folder as MuxOptFolder.
function(add_muxopt_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/Runtime/Idle/[^/]*$")
  add_library(MuxOpt${folder} STATIC ${sources})
  target_link_libraries(MuxOpt${folder} PUBLIC MuxOptHeaders ${ARGN})
endfunction()
