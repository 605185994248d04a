configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

if(TARGET unittests)
  add_custom_target(check USES_TERMINAL
    COMMAND unittests --gtest_brief=1
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(check muxopt)
endif()
