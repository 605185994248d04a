# Found by find_package(MuxOpt), in PREFIX/lib/cmake/MuxOpt.
get_filename_component(MUXOPT_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/MuxOptTargets.cmake")
