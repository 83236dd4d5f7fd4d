# Finds the libraries that nonstat builds on and lists them in NONSTAT_DEPENDENCIES. It is installed too, for
# find_package(nonstat). scripts/packages/build.txt names their Debian packages.

# Notes the package as missing unless the variable `found` is true.
macro(nonstat_needs found package)
  if(NOT ${found})
    string(APPEND nonstat_missing " ${package}")
  endif()
endmacro()

set(nonstat_missing "")
find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
nonstat_needs(PkgConfig_FOUND pkgconf)
find_package(absl QUIET)
nonstat_needs(absl_FOUND libabsl-dev)
find_package(Boost 1.74 QUIET)
nonstat_needs(Boost_FOUND libboost-dev)
find_package(CLI11 QUIET)
nonstat_needs(CLI11_FOUND libcli11-dev)
find_package(Eigen3 3.4 QUIET NO_MODULE)
nonstat_needs(Eigen3_FOUND libeigen3-dev)
find_package(EXPAT QUIET)
nonstat_needs(EXPAT_FOUND libexpat1-dev)
find_package(FastFloat QUIET)
nonstat_needs(FastFloat_FOUND libfast-float-dev)
find_package(fmt QUIET)
nonstat_needs(fmt_FOUND libfmt-dev)
find_package(nlohmann_json QUIET)
nonstat_needs(nlohmann_json_FOUND nlohmann-json3-dev)
find_package(ZLIB QUIET)
nonstat_needs(ZLIB_FOUND zlib1g-dev)
pkg_check_modules(FFTW QUIET IMPORTED_TARGET fftw3)
nonstat_needs(FFTW_FOUND libfftw3-dev)
pkg_check_modules(LIBZIP QUIET IMPORTED_TARGET libzip)
nonstat_needs(LIBZIP_FOUND libzip-dev)
find_path(LBFGSPP_INCLUDE_DIR LBFGSB.h)
nonstat_needs(LBFGSPP_INCLUDE_DIR liblbfgspp-dev)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
nonstat_needs(NANOFLANN_INCLUDE_DIR libnanoflann-dev)
# The serial build, linked statically: src/numeric/openblas.cpp says why, and supplies the lock that it lacks.
find_library(OPENBLAS_SERIAL_LIBRARY openblas-serial/libopenblas.a)
nonstat_needs(OPENBLAS_SERIAL_LIBRARY libopenblas-serial-dev)
if(NONSTAT_PYTHON)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
  nonstat_needs(Python_FOUND python3-dev)
endif()
if(nonstat_missing)
  message(FATAL_ERROR "nonstat needs libraries that are not installed. On Debian or Ubuntu, run:\n"
    "  apt-get install${nonstat_missing}\n")
endif()

set(NONSTAT_DEPENDENCIES
  absl::time Boost::headers Eigen3::Eigen EXPAT::EXPAT FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json
  PkgConfig::FFTW PkgConfig::LIBZIP Threads::Threads ZLIB::ZLIB)

find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
add_library(nonstat_numerics INTERFACE IMPORTED)
target_include_directories(nonstat_numerics INTERFACE ${LBFGSPP_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR} ${NANOFLANN_INCLUDE_DIR})
target_link_libraries(nonstat_numerics INTERFACE ${OPENBLAS_SERIAL_LIBRARY}
  -Wl,--wrap=blas_memory_alloc,--wrap=blas_memory_free,--wrap=_gfortran_concat_string,--exclude-libs=libopenblas.a)
list(APPEND NONSTAT_DEPENDENCIES nonstat_numerics)
