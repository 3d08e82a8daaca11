cmake_minimum_required(VERSION 3.21)
project(wattyear VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Trace-driven simulator of the power and energy of GPU data centres")

option(WATTYEAR_WERROR "Treat warnings as errors" OFF)
option(WATTYEAR_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(WATTYEAR_TESTS "Build the tests" OFF)
option(WATTYEAR_PRECOMPILE "Precompile GLib's header, which is quicker, but hides the build from clang-tidy" OFF)
option(WATTYEAR_FUZZ "With Clang, the sanitizers and the tests: also build the fuzzer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/libraries.cmake)

# A fused multiply-add rounds differently, and results must not depend on the processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers)
if(WATTYEAR_WERROR)
  add_compile_options(-Werror)
endif()
if(WATTYEAR_SANITIZE)
  add_compile_options(-Og -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(WATTYEAR_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
file(CONFIGURE OUTPUT data_files.txt CONTENT "${data_files}") # changes when a file is removed or renamed
add_custom_command(
  OUTPUT builtin_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data -DOUTPUT=builtin_files.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${data_files} ${PROJECT_BINARY_DIR}/data_files.txt cmake/embed.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS core/*.c readers/*.c output/*.c workloads/*.c scheduler/*.c
                                                    facility/*.c sim/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.c)
set(dependencies PkgConfig::LIBS hdf5::hdf5 hdf5::hdf5_hl OpenMP::OpenMP_C m)

# The program and the tests use the library's inner headers, so they link it statically.
add_library(wattyear_parts STATIC ${library_sources} builtin_files.c)
target_include_directories(wattyear_parts PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(wattyear_parts PUBLIC _GNU_SOURCE HAVE_INLINE WY_VERSION="${PROJECT_VERSION}")
target_link_libraries(wattyear_parts PUBLIC ${dependencies})

add_executable(wattyear ${program_sources})
target_link_libraries(wattyear PRIVATE wattyear_parts)

if(WATTYEAR_PRECOMPILE)
  target_precompile_headers(wattyear_parts PRIVATE <glib.h> <math.h>)
  target_precompile_headers(wattyear PRIVATE <glib.h> <math.h>)
endif()

# The same objects, showing only what sim/wattyear.h declares. That header only grows, so the soname stays.
add_library(libwattyear SHARED $<TARGET_OBJECTS:wattyear_parts>)
add_dependencies(libwattyear wattyear_parts)
set_target_properties(libwattyear PROPERTIES OUTPUT_NAME wattyear EXPORT_NAME wattyear
                                             VERSION ${PROJECT_VERSION} SOVERSION 0
                                             LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_include_directories(libwattyear INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim>)
target_link_libraries(libwattyear PRIVATE ${dependencies})
target_link_options(libwattyear PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
endif()

if(WATTYEAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
