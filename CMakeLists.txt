cmake_minimum_required(VERSION 3.25)
project(nonstat VERSION 0.1.0 LANGUAGES C CXX)

option(NONSTAT_TESTS "Build the tests" OFF)
option(NONSTAT_BENCHMARKS "Build the benchmark programs" OFF)
option(NONSTAT_PYTHON "Build the Python module" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Without contraction into fused multiply-adds, every instruction set gives the same bits.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-psabi -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports faults in std::string, std::optional and small_vector that are not there.
  add_compile_options(-Wno-restrict -Wno-stringop-overread -Wno-maybe-uninitialized)
endif()

include(cmake/dependencies.cmake)
include(cmake/commands.cmake)
include(cmake/assets.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(nonstat STATIC ${library_sources})
add_library(nonstat::nonstat ALIAS nonstat)
target_compile_features(nonstat PUBLIC cxx_std_20)
target_compile_definitions(nonstat PRIVATE EIGEN_DONT_PARALLELIZE)
target_include_directories(nonstat
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(nonstat PRIVATE ${NONSTAT_DEPENDENCIES})
# Their results pass through OpenBLAS, whose bits depend on the processor anyway.
set_source_files_properties(src/covariance/modes/anomalies.cpp src/covariance/modes/columns.cpp
  PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(nonstat_cli ${cli_sources})
set_target_properties(nonstat_cli PROPERTIES OUTPUT_NAME nonstat)
target_compile_definitions(nonstat_cli PRIVATE NONSTAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(nonstat_cli PRIVATE nonstat CLI11::CLI11 fmt::fmt)
# Loading Abseil's many shared libraries would add a quarter to a short run, so the command takes the static ones.
# Debian's are not position-independent, which the Python module needs.
foreach(part time time_zone civil_time strings strings_internal int128 base spinlock_wait throw_delegate
    raw_logging_internal log_severity)
  find_library(ABSL_STATIC_${part} libabsl_${part}.a)
  if(ABSL_STATIC_${part})
    target_link_libraries(nonstat_cli PRIVATE ${ABSL_STATIC_${part}})
  endif()
endforeach()

include(cmake/install.cmake)

if(NONSTAT_PYTHON)
  add_subdirectory(python)
endif()
if(NONSTAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NONSTAT_BENCHMARKS)
  add_subdirectory(bench)
  # scripts/test-install builds it against an installed copy. This target tells the linter its flags.
  add_executable(forecast_file EXCLUDE_FROM_ALL examples/cpp/forecast_file.cpp)
  target_link_libraries(forecast_file PRIVATE nonstat)
endif()
add_subdirectory(fuzz EXCLUDE_FROM_ALL)

# Gives tools/rule/train.py its rows.
add_library(rule_rows MODULE EXCLUDE_FROM_ALL tools/rule/rows.cpp)
target_include_directories(rule_rows PRIVATE src)
target_link_libraries(rule_rows PRIVATE nonstat)
