# What `cmake --install` puts in place, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS wattyear)
install(TARGETS libwattyear EXPORT wattyear INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES sim/wattyear.h TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md CITATION.cff TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The library's users need none of its dependencies to compile, so the exported target is the whole package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wattyear)
install(EXPORT wattyear NAMESPACE wattyear:: FILE wattyearConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(wattyearConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/wattyearConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wattyear.pc.in wattyear.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wattyear.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(
  OUTPUT wattyear.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:wattyear> -DVERSION=${PROJECT_VERSION} -DOUTPUT=wattyear.1
          -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake
  DEPENDS wattyear cmake/man_page.cmake cmake/wattyear.1.in
  VERBATIM)
add_custom_target(man_page ALL DEPENDS wattyear.1)
install(FILES ${PROJECT_BINARY_DIR}/wattyear.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wattyear project")
set(CPACK_PACKAGE_DESCRIPTION "wattyear replays power traces through a scheduler over a fleet for a year, and
sets the result beside the nameplate. This package has the program, the C
library and its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata) # read at run time, so no shared library reveals it
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
