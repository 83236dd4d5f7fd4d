// Library timings, with p-values included. bench/diagnosis.py sets them beside the peers'.
#include <benchmark/benchmark.h>

#include <string>

#include "../tests/support/processes.hpp"
#include "nonstat/describe/correlogram.hpp"
#include "nonstat/describe/spectrum.hpp"
#include "nonstat/hypothesis/portmanteau.hpp"
#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/series/box_cox.hpp"
#include "nonstat/workflow/findings.hpp"

namespace {

using namespace nonstat;
using namespace nonstat::testing;
using Values = const std::vector<double>&;

/// The series is the running sum of an AR(1), lifted above zero.
template <class Job>
void add(const std::string& name, Job job) {
  const auto time = [job](benchmark::State& state) {
    auto y = draw(summed(arma11(0.5)), state.range(0));
    const double lift = 10 - std::ranges::min(y);
    for (double& value : y) value += lift;
    while (state.KeepRunning()) benchmark::DoNotOptimize(job(y));
  };
  benchmark::RegisterBenchmark(name.c_str(), time)
      ->Arg(500)
      ->Arg(20'000)
      ->Arg(1'000'000)
      ->Unit(benchmark::kMicrosecond);
}

void add_unit_root(const std::string& name, UnitRootTest test, const UnitRootOptions& options) {
  add(name, [=](Values y) { return test_unit_root(y, test, options); });
}

}  // namespace

int main(int argc, char** argv) {
  using enum UnitRootTest;
  add("ljung-box", [](Values y) { return ljung_box(y, {.lags = 10}); });
  add("box-pierce", [](Values y) { return box_pierce(y, {.lags = 10}); });
  add("white", [](Values y) { return test_white_noise(y); });
  add("stationarity", [](Values y) { return test_stationarity(y); });
  add_unit_root("adf", adf, {Trend::linear, 4});
  add_unit_root("adf-aic", adf, {Trend::linear});
  add_unit_root("dfgls", dfgls, {Trend::linear, 4});
  add_unit_root("ers", ers, {});
  add_unit_root("kpss", kpss, {.lags = 5});
  add_unit_root("pp", pp, {Trend::linear, 5});
  add_unit_root("sp", sp, {});
  add_unit_root("za", za, {.lags = 4});
  add("unit-root", [](Values y) { return judge_unit_root(y); });
  add("findings", [](Values y) { return find_changes({.values = y}, {{{12}}}); });
  add("box-cox", [](Values y) { return estimate_box_cox(y); });
  add("guerrero", [](Values y) { return guerrero_lambda(y, 12); });
  add("acf-pacf", [](Values y) { return correlogram(y, 40); });
  add("spectrum", [](Values y) { return estimate_spectrum(y); });
  add("simulate", [](Values y) {
    Random random;
    return simulate({.arma = {{0.5}, {0.4}}}, y.size(), random);
  });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
