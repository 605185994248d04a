# The build tree is laid out like an installation, so tools find their files
# the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
foreach(file include/muxopt/hints.h share/muxopt/verilator.mk)
  configure_file(${file} ${file} COPYONLY)
endforeach()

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
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# add_muxopt_library(Folder [dependency...]) builds lib/Folder as MuxOptFolder.
function(add_muxopt_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(MuxOpt${folder} STATIC ${sources})
  target_link_libraries(MuxOpt${folder} PUBLIC MuxOptHeaders ${ARGN})
endfunction()
