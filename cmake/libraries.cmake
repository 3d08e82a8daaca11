# Finds what wattyear builds on. All that is missing is named in one message, with the command that installs it.
set(modules glib-2.0>=2.68 gsl yaml-0.1 jansson libarchive nettle)

find_package(PkgConfig QUIET)
find_package(OpenMP QUIET COMPONENTS C)
find_package(HDF5 QUIET COMPONENTS C HL)
set(missing)
foreach(package IN ITEMS PkgConfig OpenMP HDF5)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
if(PkgConfig_FOUND)
  foreach(module IN LISTS modules)
    string(MAKE_C_IDENTIFIER ${module} name)
    pkg_check_modules(${name} QUIET ${module})
    if(NOT ${name}_FOUND)
      list(APPEND missing ${module})
    endif()
  endforeach()
endif()

if(missing)
  file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt debian REGEX "^build ")
  file(STRINGS ${PROJECT_SOURCE_DIR}/environment.yml conda REGEX "^ +- ")
  list(TRANSFORM debian REPLACE "^build +" "")
  list(TRANSFORM conda REPLACE "^ +- ([^ <>=]+).*" "\\1")
  list(REMOVE_ITEM conda conda-forge nodefaults)
  list(JOIN missing ", " missing)
  list(JOIN debian " " debian)
  list(JOIN conda " " conda)
  message(FATAL_ERROR "wattyear cannot be built without ${missing}. On Debian or Ubuntu, run\n"
                      "  sudo apt install ${debian}\n"
                      "or in a conda environment\n"
                      "  conda install --channel conda-forge ${conda}\n"
                      "and then try again.")
endif()
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET ${modules})
