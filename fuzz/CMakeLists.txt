# scripts/fuzz builds these with Clang. Each links only the layers that it needs.
function(add_fuzz_library name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_definitions(${name} PRIVATE EIGEN_DONT_PARALLELIZE)
  target_include_directories(${name} PUBLIC ../include ../src ../tests)
  target_link_libraries(${name} PUBLIC ${NONSTAT_DEPENDENCIES})
endfunction()

add_fuzz_library(fuzzed_reader io/*.cpp series/calendar*.cpp series/daylight_saving.cpp series/notice.cpp series/time_text.cpp)
add_fuzz_library(fuzzed_models
  describe/autocorrelation.cpp describe/seasonal*.cpp
  model/arima/estimates.cpp model/arima/extrapolate.cpp model/arima/model.cpp model/arma.cpp model/curve.cpp
  model/fitted_model.cpp model/fitting/*.cpp model/local/filter.cpp model/local/model.cpp model/local/modes.cpp
  model/local/process.cpp model/local/simulate.cpp model/regression.cpp model/simulate.cpp model/theory.cpp
  numeric/*.cpp series/box_cox.cpp series/deviations.cpp series/fill.cpp series/transform.cpp
  workflow/forecast*.cpp workflow/mixture.cpp workflow/paths.cpp workflow/update.cpp)
# Checks of virtual calls would need the likelihood kernels, which no forecast runs and which are slow to compile.
set_source_files_properties(../src/model/arima/estimates.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

foreach(target layout times workbook)
  add_executable(${target}_fuzzer ${target}.cpp)
  target_link_libraries(${target}_fuzzer PRIVATE fuzzed_reader -fsanitize=fuzzer)
endforeach()
add_executable(model_file_fuzzer model_file.cpp)
target_link_libraries(model_file_fuzzer PRIVATE fuzzed_reader fuzzed_models fuzzed_reader -fsanitize=fuzzer)
target_sources(workbook_fuzzer PRIVATE ../tests/support/zip.cpp)
