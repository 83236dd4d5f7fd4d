// Leading modes of fields and series. bench/modes.py makes the data, and gives the peers the same.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <fstream>

#include "nonstat/covariance/eof.hpp"
#include "nonstat/covariance/haar.hpp"
#include "nonstat/covariance/ssa.hpp"

namespace nonstat {
namespace {

/// The file holds the counts of rows and columns, then the values by rows, all as doubles. Gives the transpose.
Matrix read_input(benchmark::State& state) {
  const char* path = std::getenv("NONSTAT_BENCH_DATA");
  std::ifstream file(path != nullptr ? path : "", std::ios::binary);
  std::array<double, 2> shape{};
  file.read(reinterpret_cast<char*>(shape.data()), sizeof shape);
  Matrix values(static_cast<std::size_t>(shape[1]), static_cast<std::size_t>(shape[0]));
  file.read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(sizeof(double) * values.rows() * values.columns()));
  if (!file) state.SkipWithError("run bench/modes.py, which makes the data");
  return values;
}

void field(benchmark::State& state, bool by_rows) {
  const Matrix values = read_input(state);
  const MatrixView view = by_rows ? MatrixView(values).transposed() : values;
  for ([[maybe_unused]] auto _ : state) {
    state.counters["last"] = eof(view, {.modes = 10, .execution = {1}}).expansion.variances.back();
  }
}
BENCHMARK_CAPTURE(field, rows, true);
BENCHMARK_CAPTURE(field, columns, false);

void ssa(benchmark::State& state, bool reconstruct) {
  const Matrix values = read_input(state);
  for ([[maybe_unused]] auto _ : state) {
    const Ssa found = singular_spectrum(values.column(0), {.modes = 20});
    if (reconstruct) benchmark::DoNotOptimize(ssa_components(found));
    state.counters["last"] = found.singular_values.back();
  }
}
BENCHMARK_CAPTURE(ssa, decompose, false);
BENCHMARK_CAPTURE(ssa, reconstruct, true);

void haar(benchmark::State& state) {
  const std::vector<double> values = Random().normals(1'000'001);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(haar_transform(values));
}
BENCHMARK(haar);

}  // namespace
}  // namespace nonstat
