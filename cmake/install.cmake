# Installs the program with the toolchain's libraries that it needs, so that it runs anywhere.
# They go in lib/slotwise, where no other program will pick them up.

install(CODE "cmake_policy(SET CMP0207 NEW)")
install(TARGETS slotwise RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries
  DESTINATION lib/slotwise
  DIRECTORIES ${CMAKE_PREFIX_PATH}/lib
  PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(anl|c|dl|m|mvec|pthread|resolv|rt|util))\\.so" "^/usr/lib/")

if(APPLE)
  set_target_properties(slotwise PROPERTIES INSTALL_RPATH @executable_path/../lib/slotwise)
else()
  # The compiler adds the toolchain's own directory to the search path, whatever CMake asks for.
  install(CODE [[
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
      patchelf --force-rpath --set-rpath $ORIGIN/../lib/slotwise ${CMAKE_INSTALL_PREFIX}/bin/slotwise)
  ]])
endif()

install(CODE [[
  set(share ${CMAKE_INSTALL_PREFIX}/share)
  file(MAKE_DIRECTORY ${share}/bash-completion/completions ${share}/fish/vendor_completions.d
    ${share}/zsh/site-functions)
  set(shells bash fish zsh)
  set(files bash-completion/completions/slotwise fish/vendor_completions.d/slotwise.fish
    zsh/site-functions/_slotwise)
  foreach(shell file IN ZIP_LISTS shells files)
    execute_process(COMMAND_ERROR_IS_FATAL ANY
      COMMAND ${CMAKE_INSTALL_PREFIX}/bin/slotwise completion ${shell} OUTPUT_FILE ${share}/${file})
  endforeach()
]])

install(FILES packaging/slotwise.service DESTINATION share/slotwise)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/slotwise OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/slotwise)
install(SCRIPT cmake/licences.cmake)
