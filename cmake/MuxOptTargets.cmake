# The targets that users link, over the files under MUXOPT_PREFIX. That is an
# installation for find_package, and the build tree for FetchContent.
#
#   MuxOpt::Hints   <muxopt/hints.h> alone, for any compiler
#   MuxOpt::MuxOpt  the plugin too, at compile time and at link time

if(TARGET MuxOpt::MuxOpt)
  return()
endif()

add_library(MuxOpt::Hints INTERFACE IMPORTED GLOBAL)
target_include_directories(MuxOpt::Hints INTERFACE "${MUXOPT_PREFIX}/include")

add_library(MuxOpt::MuxOpt INTERFACE IMPORTED GLOBAL)
set_property(TARGET MuxOpt::MuxOpt PROPERTY MUXOPT_PREFIX "${MUXOPT_PREFIX}")
target_link_libraries(MuxOpt::MuxOpt INTERFACE MuxOpt::Hints)

# Passes each argument to clang's front end, for C and C++ sources only.
function(_muxopt_add_cc1_option target scope)
  list(JOIN ARGN "\" -Xclang \"" options)
  target_compile_options(${target} ${scope}
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-Xclang \"${options}\">")
endfunction()

block()
  set(plugin "${MUXOPT_PREFIX}/lib/MuxOpt.so")
  # ccache watches the file that -fplugin names, but not -fpass-plugin's.
  target_compile_options(MuxOpt::MuxOpt INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fpass-plugin=${plugin};-fplugin=${plugin}>")
  _muxopt_add_cc1_option(MuxOpt::MuxOpt INTERFACE "-fdepfile-entry=${plugin}")
  # With LTO the decisions are made in the linker, and only lld can load us.
  target_link_options(MuxOpt::MuxOpt INTERFACE -fuse-ld=lld
    "SHELL:-Xlinker \"--load-pass-plugin=${plugin}\""
    "SHELL:-Xlinker \"-mllvm=-load=${plugin}\"")
endblock()

# target_muxopt(target [POLICY name] [TRAIN | PROFILE file] [SKIP_MASKED])
#
# Links MuxOpt::MuxOpt, with options.
function(target_muxopt target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRAIN;SKIP_MASKED" "POLICY;PROFILE" "")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "target_muxopt: unknown argument ${arg_UNPARSED_ARGUMENTS}; "
      "valid ones are POLICY name, TRAIN, PROFILE file, SKIP_MASKED")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES MuxOpt::MuxOpt)

  get_property(prefix TARGET MuxOpt::MuxOpt PROPERTY MUXOPT_PREFIX)
  # lld must load the plugin before it meets the plugin's options.
  target_link_options(${target} PRIVATE
    "SHELL:-Xlinker \"-mllvm=-load=${prefix}/lib/MuxOpt.so\"")

  set(options)
  if(arg_POLICY)
    list(APPEND options "policy=${arg_POLICY}")
  endif()
  if(arg_SKIP_MASKED)
    list(APPEND options skip-masked)
  endif()
  if(arg_TRAIN)
    list(APPEND options profile-generate)
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      set_property(TARGET ${target} APPEND PROPERTY ${property}
        "${prefix}/lib/libMuxOptRuntime.a")
    endforeach()
  endif()
  if(arg_PROFILE)
    cmake_path(ABSOLUTE_PATH arg_PROFILE)
    list(APPEND options "profile-use=${arg_PROFILE}")
    # A new profile changes this flag, which build tools and caches notice.
    file(SHA256 "${arg_PROFILE}" digest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_PROFILE}")
    list(APPEND options "cache-key=${digest}")
  endif()
  foreach(option IN LISTS options)
    _muxopt_add_cc1_option(${target} PRIVATE -mllvm "-muxopt-${option}")
    target_link_options(${target} PRIVATE "SHELL:-Xlinker \"-mllvm=-muxopt-${option}\"")
  endforeach()
endfunction()
