// Size and power by simulation. The counters are shares of the runs; the times mean nothing.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <numbers>
#include <string>

#include "../tests/support/processes.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/hypothesis/portmanteau.hpp"
#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/workflow/findings.hpp"

namespace {

using namespace nonstat;
using namespace nonstat::testing;
using Values = std::vector<double>;
using Named = std::vector<std::pair<std::string, Process>>;
using std::numbers::pi;

void add(const std::string& name, const std::function<void(benchmark::UserCounters&)>& measure) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    while (state.KeepRunning()) measure(state.counters);
  })->Iterations(1);
}

Process drifting_ma(const Curve& theta) { return drifting_arma(steady(0), theta); }

Named uncorrelated() {
  return {{"gaussian", arma11(0)},
          {"exponential", independent([](Random& r) { return -std::log(r.uniform()); })},
          {"lognormal", independent([](Random& r) { return std::exp(r.normal()); })},
          {"student_3", student_3()},
          {"cauchy", independent([](Random& r) { return r.normal() / r.normal(); })},
          {"rare_events", independent([](Random& r) { return r.uniform() < 0.05; })},
          {"gaps", with_gaps(arma11(0), 0.2)},
          {"deviation_x3", shaped(arma11(0), steady(0), step(0.8, 1, 3))},
          {"deviation_x4", shaped(arma11(0), steady(0), step(0.8, 1, 4))},
          {"garch_.15_.8", garch(0.15, 0.8)},
          {"garch_.15_.83", garch(0.15, 0.83)}};
}

Named correlated() {
  return {{"ma_.5-u", drifting_ma([](double u) { return 0.5 - u; })},
          {"ma_.4cos2", drifting_ma([](double u) { return 0.4 * std::cos(2 * pi * u); })},
          {"ma_.5cos8", drifting_ma([](double u) { return 0.5 * std::cos(8 * pi * u); })},
          {"ma_.15", arma11(0, 0.15)}};
}

void add_white_noise(const std::string& name, const Process& process, int fitted = 0) {
  add("white/" + name, [=](auto& counters) {
    const auto share = [&](auto p_value) {
      return rate(process, 500, 4000, [&](const Values& y) { return p_value(y) < 0.05; });
    };
    counters["white"] = share([&](const Values& y) { return test_white_noise(y, {.fitted = fitted}).p_value; });
    counters["period_12"] = share([&](const Values& y) { return test_white_noise(y, {10, {12}, fitted}).p_value; });
    counters["ljung_box"] = share([&](const Values& y) { return ljung_box(y, {.fitted = fitted}).p_value; });
  });
}

Process residuals(const Process& process, int order) {
  return [=](Random& random, std::size_t n) {
    const auto y = process(random, n);
    return prediction_errors(y, durbin_levinson(autocovariances(y, order)));
  };
}

void add_stationarity(const std::string& name, const Process& process) {
  add("stationarity/" + name, [=](auto& counters) {
    constexpr int runs = 1000;
    for (int run = 0; run < runs; ++run) {
      const auto result = test_stationarity(draw(process, 500, run));
      counters["either"] += (result.p_value < 0.05) / double{runs};
      counters["variance"] += (result.variance.p_value < 0.05) / double{runs};
      counters["correlation"] += (result.correlation.p_value < 0.05) / double{runs};
    }
  });
}

void add_unit_root_sizes(const std::string& name, std::size_t n, double gaps) {
  using enum UnitRootTest;
  for (const UnitRootTest test : {adf, dfgls, ers, pp, sp, za, kpss}) {
    add("unit_root/" + name + "/" + std::string(title(test)), [=](auto& counters) {
      const Process null = with_gaps(test == kpss ? arma11(0) : summed(arma11(0)), gaps);
      const auto size = [&](const UnitRootOptions& options) {
        return rate(null, n, 4000, [&](const Values& y) { return test_unit_root(y, test, options).p_value < 0.05; });
      };
      counters["default"] = size({});
      counters["4_lags"] = size({.lags = 4});
      counters["most_terms"] = size({.trend = Trend::linear, .kind = Break::both, .degree = 2});
    });
  }
}

Process simulated(const ArimaProcess& process) {
  return [=](Random& random, std::size_t n) { return simulate(process, n, random); };
}

Process random_arma() {
  return [](Random& r, std::size_t n) {
    return shaped(arma11(r.uniform(-0.9, 0.9), r.uniform(-0.8, 0.8)), steady(50))(r, n);
  };
}

Process exponential_of(const Process& process) {
  return [=](Random& random, std::size_t n) {
    auto values = process(random, n);
    for (double& value : values) value = std::exp(value);
    return values;
  };
}

Named changing() {
  const Process noise = arma11(0.5);
  const Curve rising = [](double u) { return 20 + 100 * u; };
  const Curve growing = [](double u) { return 10 * std::exp(3 * u); };
  return {{"none/arma", random_arma()},
          {"none/arma_gaps", with_gaps(random_arma(), 0.05)},
          {"none/ar_.9", arma11(0.9)},
          {"none/cycle", simulated({.arma = {{1.4, -0.7}, {0.4}}})},
          {"none/ma_-.9", arma11(0, -0.9)},
          {"none/student_3", student_3()},
          {"trend", shaped(noise, [](double u) { return 5 * u; })},
          {"trend/ar_.85", shaped(arma11(0.85), [](double u) { return 15 * u; })},
          {"trend/steep", shaped(noise, rising)},
          {"walk", summed(arma11(0))},
          {"walk/drift", summed(shaped(arma11(0), steady(0.2)))},
          {"walk/arima", summed(arma11(0.5, 0.3))},
          {"walk/ma_-.5", summed(arma11(0, -0.5))},
          {"season", shaped(noise, [](double u) { return std::sin(2 * pi * u * 500 / 12); })},
          {"season/walk", simulated({.arma = {.period = 12}, .seasonal_d = 1})},
          {"season/ar", simulated({.arma = {.seasonal_ar = {0.7}, .period = 12}})},
          {"break/level", shaped(noise, step(0.6, 0, 2))},
          {"break/late", shaped(noise, step(0.9, 0, 5))},
          {"break/ar_.8", shaped(arma11(0.8), step(0.5, 0, 6))},
          {"break/in_trend", shaped(noise, [](double u) { return 20 * u + (u > 0.4 ? 5 : 0); })},
          {"break/large", shaped(noise, step(0.3, 0, 10))},
          {"break/slope", shaped(noise, [](double u) { return 20 * std::max(0.0, u - 0.5); })},
          {"tied/line", shaped(noise, rising, [=](double u) { return 0.05 * rising(u); })},
          {"tied/growth", shaped(noise, growing, [=](double u) { return 0.05 * growing(u); })},
          {"tied/walk", exponential_of(summed(shaped(arma11(0), steady(0.005), steady(0.04))))},
          {"tied/slow_walk", exponential_of(summed(shaped(arma11(0), steady(0), steady(0.05))))},
          {"tied/ar", exponential_of(shaped(arma11(0.9), steady(3), steady(0.2)))},
          {"tied/wave", exponential_of(shaped(
                            arma11(0), [](double u) { return std::sin(3 * pi * u); }, steady(0.1)))},
          {"variance/step", shaped(noise, steady(50), step(0.8, 1, 3))},
          {"variance/ramp", shaped(noise, steady(0), [](double u) { return 1 + 2 * u; })},
          {"correlation/ma", drifting_ma([](double u) { return 0.8 - 1.6 * u; })},
          {"correlation/ar", drifting_arma(step(0.5, 0.6, -0.2), steady(0))}};
}

void add_findings(const std::string& label, const Process& process, std::size_t n = 500) {
  add("findings/" + label, [=](auto& counters) {
    constexpr int runs = 400;
    for (int run = 0; run < runs; ++run) {
      const auto findings = find_changes({.values = draw(process, n, run)}, {.periods = {{12}}}).findings;
      if (findings.empty()) counters["none"] += 1.0 / runs;
      for (const auto& finding : findings) counters[std::string(name(finding.kind))] += 1.0 / runs;
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  for (const auto& [name, process] : uncorrelated()) add_white_noise(name, process);
  add_white_noise("residuals_ar1", residuals(arma11(0.7), 1), 1);
  add_white_noise("residuals_ar4", residuals(arma11(0.7), 4), 4);
  for (const auto& [name, process] : correlated()) add_white_noise(name, process);
  for (const auto& [name, process] : uncorrelated()) add_stationarity(name, process);
  add_stationarity("arma", random_arma());
  for (const auto& [name, process] : correlated()) add_stationarity(name, process);
  add_unit_root_sizes("100", 100, 0);
  add_unit_root_sizes("200", 200, 0);
  add_unit_root_sizes("500", 500, 0);
  add_unit_root_sizes("500_gaps", 500, 0.05);
  for (const auto& [name, process] : changing()) add_findings(name, process);
  for (const std::size_t n : {30, 60, 120}) add_findings("none/arma_" + std::to_string(n), random_arma(), n);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
