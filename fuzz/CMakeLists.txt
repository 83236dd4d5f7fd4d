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

add_fuzz_library(fuzzed_reader io/*.cpp series/calendar*.cpp series/time_text.cpp)

foreach(target layout times workbook)
  add_executable(${target}_fuzzer ${target}.cpp)
  target_link_libraries(${target}_fuzzer PRIVATE fuzzed_reader -fsanitize=fuzzer)
endforeach()
target_sources(workbook_fuzzer PRIVATE ../tests/support/zip.cpp)
