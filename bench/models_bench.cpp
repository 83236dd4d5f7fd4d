// Long-memory, local and state-space models. bench/models.py sets the times beside the peers'.
#include <benchmark/benchmark.h>

#include "nonstat/model/local.hpp"
#include "nonstat/model/state_space.hpp"

namespace nonstat {
namespace {

template <class Fit>
void time_fit(benchmark::State& state, const LocalProcess& process, Fit fit) {
  Random random(state.range(0));
  const auto y = simulate(process, state.range(0), random);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(fit(History{y}));
}

const LocalProcess fractional{.d = Curve{0, {0.3}}};
const LocalProcess drifting{.d = Curve{1, {0.35, 0.1}}, .sigma = Curve{1, {1, 1.3}}};

void exact(benchmark::State& state) {
  time_fit(state, fractional,
           [](const History& y) { return fit_arfima(y, {.order = ArimaOrder{}, .whittle = false}); });
}
void whittle(benchmark::State& state) {
  time_fit(state, fractional, [](const History& y) { return fit_arfima(y, {.order = ArimaOrder{}, .whittle = true}); });
}
void local(benchmark::State& state) {
  time_fit(state, drifting,
           [](const History& y) { return fit_local(y, {.order = ArimaOrder{}, .vary = {{{"d"}, {"sigma"}}}}); });
}
void local_chosen(benchmark::State& state) {
  time_fit(state, drifting, [](const History& y) { return fit_local(y); });
}
BENCHMARK(exact)->Arg(2000)->Arg(20'000)->Arg(100'000);
BENCHMARK(whittle)->Arg(2000)->Arg(20'000)->Arg(100'000);
BENCHMARK(local)->Arg(2000)->Arg(20'000)->Arg(100'000);
BENCHMARK(local_chosen)->Arg(2000);

/// A local linear trend, with a season of dummies if there are more than two states.
void smoother(benchmark::State& state) {
  const auto m = static_cast<std::size_t>(state.range(0));
  Matrix design(1, m), transition(m, m), noise(m, m);
  design(0, 0) = transition(0, 0) = transition(0, 1) = transition(1, 1) = noise(0, 0) = noise(1, 1) = 1;
  for (std::size_t j = 2; j < m; ++j) {
    design(0, 2) = noise(2, 2) = 1;
    transition(2, j) = -1;
    if (j > 2) transition(j, j - 1) = 1;
  }
  const StateSpace model{design, Matrix(1, 1, 1), transition, noise};
  Random random;
  const Matrix data = simulate(model, 20'000, random).data;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(smooth_states(model, data));
}
BENCHMARK(smoother)->Arg(2)->Arg(13);

}  // namespace
}  // namespace nonstat
