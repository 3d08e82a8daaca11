pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The tests' own code takes longer to optimize than to run. Compiled alike, it can share one precompiled header.
add_compile_options(-Og)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC wattyear_parts PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC WY_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
if(WATTYEAR_PRECOMPILE)
  target_precompile_headers(test_support PRIVATE <glib.h> <math.h>)
endif()

# tests/core/test_clock.c becomes the program and the test core_test_clock.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  if(WATTYEAR_PRECOMPILE)
    target_precompile_headers(${name} REUSE_FROM test_support)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# test_kernel_paths.py builds this for other processors.
add_executable(kernel_paths facility/load/kernel_paths.c)
target_link_libraries(kernel_paths PRIVATE wattyear_parts)

# Built here too, so that the warnings and the linter see it. tests/install links it to an installed library.
add_executable(example_peak ${PROJECT_SOURCE_DIR}/examples/peak.c)
target_link_libraries(example_peak PRIVATE libwattyear)

# A program written for the release: as it was compiled then, and compiled again today.
foreach(header IN ITEMS released current)
  add_executable(stored_${header}_header stored/release-0.1/program.c)
  target_link_libraries(stored_${header}_header PRIVATE libwattyear m)
  add_test(NAME stored_${header}_header COMMAND stored_${header}_header)
endforeach()
target_include_directories(stored_released_header BEFORE PRIVATE stored/release-0.1)

add_subdirectory(fuzz)
