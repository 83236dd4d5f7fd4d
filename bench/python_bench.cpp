// The library's side of bench/python.py: fits and forecasts of series that are already in memory.
#include <benchmark/benchmark.h>

#include <cstdlib>

#include "nonstat/io/panel.hpp"
#include "nonstat/io/reader.hpp"
#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"

namespace nonstat {
namespace {

void forecast_panel(benchmark::State& state, const FitOptions& options) {
  const char* path = std::getenv("NONSTAT_PANEL");
  if (path == nullptr) return state.SkipWithError("set NONSTAT_PANEL to a file of series");
  const Panel panel = make_panel(read_frame(path));
  for ([[maybe_unused]] auto round : state) {
    for (const Series& series : panel.series) benchmark::DoNotOptimize(forecast(fit(series, options), {.horizon = 12}));
  }
}

BENCHMARK_CAPTURE(forecast_panel, combined, FitOptions{});
BENCHMARK_CAPTURE(forecast_panel, arima, FitOptions{.method = Method::arima});
BENCHMARK_CAPTURE(forecast_panel, fixed, FitOptions{.method = Method::arima, .order = ArimaOrder{.d = 1, .q = 1}});

}  // namespace
}  // namespace nonstat
