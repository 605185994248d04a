cmake_minimum_required(VERSION 3.25)
project(MuxOpt VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "An LLVM pass plugin that chooses between branches and cmovs")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include(cmake/AddMuxOpt.cmake)

add_subdirectory(lib)
add_subdirectory(tools)

set(MUXOPT_PREFIX ${PROJECT_BINARY_DIR})
include(cmake/MuxOptTargets.cmake)
# Ninja would start compiling users' objects before a mere library is linked.
add_custom_target(MuxOptFiles DEPENDS MuxOptModule MuxOptRuntime)
add_dependencies(MuxOpt::MuxOpt MuxOptFiles)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
  add_subdirectory(unittests)
  add_subdirectory(test)
  include(cmake/Install.cmake)
endif()
