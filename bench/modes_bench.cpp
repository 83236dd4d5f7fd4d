// Leading modes of fields and series. bench/modes.py makes the data, and gives the peers the same.
#include <benchmark/benchmark.h>
#include <sys/mman.h>

#include <cstdlib>
#include <fstream>
#include <memory>

#include "nonstat/covariance/eof.hpp"
#include "nonstat/covariance/haar.hpp"
#include "nonstat/covariance/ssa.hpp"

namespace nonstat {
namespace {

/// The file holds the counts of rows and columns, then the values by rows, all as doubles. They are read into huge
/// pages, where NumPy keeps the peers' arrays.
class Input {
 public:
  explicit Input(benchmark::State& state) {
    const char* path = std::getenv("NONSTAT_BENCH_DATA");
    std::ifstream file(path != nullptr ? path : "", std::ios::binary);
    file.read(reinterpret_cast<char*>(shape_.data()), sizeof shape_);
    constexpr std::size_t page = 2 << 20;
    const auto bytes = sizeof(double) * static_cast<std::size_t>(shape_[0] * shape_[1]),
               whole = (bytes / page + 1) * page;
    values_.reset(static_cast<double*>(std::aligned_alloc(page, whole)));
    madvise(values_.get(), whole, MADV_HUGEPAGE);
    file.read(reinterpret_cast<char*>(values_.get()), static_cast<std::streamsize>(bytes));
    if (!file) state.SkipWithError("run bench/modes.py, which makes the data");
  }

  [[nodiscard]] MatrixView view() const {
    return {values_.get(), static_cast<std::size_t>(shape_[0]), static_cast<std::size_t>(shape_[1]), true};
  }

 private:
  std::array<double, 2> shape_{};
  std::unique_ptr<double, decltype(&std::free)> values_{nullptr, std::free};
};

void field(benchmark::State& state, bool by_rows) {
  const Input input(state);
  const MatrixView view = by_rows ? input.view() : input.view().transposed();
  for ([[maybe_unused]] auto _ : state) {
    state.counters["last"] = eof(view, {.modes = 10, .execution = {1}}).expansion.variances.back();
  }
}
BENCHMARK_CAPTURE(field, rows, true);
BENCHMARK_CAPTURE(field, columns, false);

void ssa(benchmark::State& state, bool reconstruct) {
  const Input input(state);
  for ([[maybe_unused]] auto _ : state) {
    const Ssa found = singular_spectrum(input.view().line(0), {.modes = 20});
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
