# What `pip install` puts in place beside the Python files: the library within the package, and the program on the path.
set_target_properties(libwattyear PROPERTIES VERSION "" SOVERSION "" NO_SONAME ON) # a wheel holds no links
set_target_properties(wattyear libwattyear PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for libraries from conda or modules
install(TARGETS libwattyear LIBRARY DESTINATION wattyear)
install(TARGETS wattyear RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
