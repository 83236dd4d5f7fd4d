# Each NAME_bench.cpp is a Google Benchmark program of that name.
find_package(benchmark REQUIRED)
file(GLOB bench_sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS bench_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE nonstat benchmark::benchmark_main)
endforeach()

# Regenerates the table behind the unit-root p-values.
add_executable(unit_root_quantiles ${PROJECT_SOURCE_DIR}/tools/unit_root_quantiles.cpp)
target_include_directories(unit_root_quantiles PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(unit_root_quantiles PRIVATE nonstat)

# The library's side of run.py.
add_executable(library_runner library_runner.cpp library_calls.cpp)
target_link_libraries(library_runner PRIVATE nonstat fmt::fmt)
