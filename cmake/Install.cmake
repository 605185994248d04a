# The folder names are fixed, because the tools find each other by them.
install(TARGETS muxopt muxopt-cc muxopt-c++ DESTINATION bin)
install(TARGETS MuxOptModule MuxOptRuntime DESTINATION lib)
install(FILES include/muxopt/hints.h DESTINATION include/muxopt)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/muxopt DESTINATION share)
install(FILES README.md LICENSE DESTINATION share/doc/muxopt)
install(DIRECTORY docs DESTINATION share/doc/muxopt)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(MuxOptConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/MuxOptConfig.cmake cmake/MuxOptTargets.cmake
  ${PROJECT_BINARY_DIR}/MuxOptConfigVersion.cmake DESTINATION lib/cmake/MuxOpt)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME muxopt)
set(CPACK_PACKAGE_CONTACT "MuxOpt maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, libllvm22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS make)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "verilator, bolt-22, llvm-22, libclang-rt-22-dev")
include(CPack)
