# Finds the libraries that nonstat builds on and lists them in NONSTAT_DEPENDENCIES.
# scripts/packages/build.txt names their Debian packages.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(date REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)

set(NONSTAT_DEPENDENCIES
  Boost::headers date::date-tz Eigen3::Eigen FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json
  pugixml::pugixml PkgConfig::FFTW PkgConfig::LIBZIP Threads::Threads)

find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(LBFGSPP_INCLUDE_DIR LBFGSB.h REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)
# The serial build, linked statically: src/numeric/dense.cpp says why, and supplies the lock that it lacks.
find_library(OPENBLAS_SERIAL_LIBRARY openblas-serial/libopenblas.a REQUIRED)
add_library(nonstat_numerics INTERFACE IMPORTED)
target_include_directories(nonstat_numerics INTERFACE ${LBFGSPP_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR} ${NANOFLANN_INCLUDE_DIR})
target_link_libraries(nonstat_numerics INTERFACE ${OPENBLAS_SERIAL_LIBRARY}
  -Wl,--wrap=blas_memory_alloc,--wrap=blas_memory_free,--wrap=_gfortran_concat_string,--exclude-libs=libopenblas.a)
list(APPEND NONSTAT_DEPENDENCIES nonstat_numerics)
