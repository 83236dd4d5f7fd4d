#include "model/arima/likelihood.hpp"

#include <cmath>
#include <limits>
#include <memory>

#include "model/arima/fast_filter.hpp"
#include "model/arima/gap_filter.hpp"
#include "model/fitting/lane_pass.hpp"

namespace nonstat::inline model_detail {

std::pair<double, double> Likelihood::bounds(int parameter) const {
  const double limit = is_partial(order(), parameter) ? 1 - 1e-6 : std::numeric_limits<double>::infinity();
  return {-limit, limit};
}

// On the way, only roots well inside the circle are mirrored: there the surface flattens out, and steps would crawl.
bool Likelihood::tidy(Point& point, bool finished) const {
  const Factors<double> factors(order(), point.data());
  const double radius = finished ? 1 : 0.8;
  if (conditional_ || (roots_beyond(factors.ma, 1, radius) && roots_beyond(factors.seasonal_ma, 1, radius)))
    return false;
  reflect_roots_outside(factors.ma);
  reflect_roots_outside(factors.seasonal_ma);
  return true;
}

void Likelihood::score(const Point& point, Score& result) const {
  const int k = order().arma_terms();
  const int size = dimension();
  Point nudges(k, -1e-6);
  for (int i = 0; i < k; ++i) {
    if (is_partial(order(), i)) nudges[i] *= (point[i] < -0.9 ? -1 : 1) * std::max(1e-2, 1 - point[i] * point[i]);
  }

  Arena arena;
  Sums sums{};
  const FlushDenormals flush;
  const auto model = [&]<class V>(V* coefficients) -> const ArmaLanes<V>& {
    to_coefficients(order(), coefficients);
    return *std::construct_at(arena.uninitialised<ArmaLanes<V>>(1), shape_, coefficients, arena);
  };
  if (sample_.gaps()) {
    run_on_lanes(size + 1, [&]<class V>() {
      const auto make = [&](V* coefficients) { return GapFilter<V>(model(coefficients), *sample_.gaps(), arena); };
      sums = LanePass<V, GapFilter<V>>(sample_, point, nudges, {}, arena, make).run();
    });
  } else {
    const InputRule rule{{shape_.ar_lags.data(), shape_.ar_lags.size()}, conditional_};
    run_on_lanes(size + 1, [&]<class V>() {
      const auto make = [&](V* coefficients) { return FastFilter<V>(model(coefficients), conditional_, arena); };
      sums = LanePass<V, FastFilter<V>>(sample_, point, nudges, rule, arena, make).run();
    });
  }
  score_from(sums, nudges, size, observations(), result);
}

}  // namespace nonstat::inline model_detail
