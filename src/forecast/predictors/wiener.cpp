#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/sums.hpp"
#include "numeric/lane_kernel.hpp"

// Autoregressions of high order, whose weak coefficients are shrunk in place of choosing an order.
namespace nonstat::forecast_detail {
namespace {

struct Design {
  int order;
  int length;                ///< How many of the latest values it is fitted to.
  bool differenced = false;  ///< It is of the changes, and so wanders.
};

/// Burg's method, with each reflection coefficient c shrunk by how far c² n stands above what noise would give.
Values shrunk_burg(std::span<const double> x, int order) {
  const std::size_t n = x.size();
  Values forward(x.begin(), x.end()), backward = forward, coefficients;
  const double negligible = 1e-20 * dot(x, x) + 1e-300;
  for (int k = 1; k <= order; ++k) {
    const auto f = std::span(forward).subspan(k), b = std::span(backward).first(n - k);
    const double own = 2 * dot(f, b) / (dot(f, f) + dot(b, b) + negligible);
    const double evidence = own * own * static_cast<double>(n - k) / (1.000001 - own * own);
    // Far lags are seldom real, and need more evidence.
    const double needed = k <= 2 ? 1 : k <= 8 ? 3 : 5;
    const double partial = own * evidence * evidence / (evidence * evidence + needed * needed);
    extend_predictor(coefficients, partial);
    run_on_lanes(8, [partial, count = f.size(), ahead = f.data(), behind = b.data()]<class V>() {
      for (std::size_t t = 0; t < count; ++t) {
        const double one = ahead[t], other = behind[t];
        ahead[t] = one - partial * other;
        behind[t] = other - partial * one;
      }
    });
  }
  return coefficients;
}

/// Continues x by x[t] = the sum of reversed[j] x[t - order + j].
void continue_by(std::span<const double> reversed, Values& x, int count) {
  for (int h = 0; h < count; ++h) x.push_back(dot(reversed, std::span(x).last(reversed.size())));
}

LinearErrors add_autoregression(std::string_view name, const View& view, const Design& design, Records& records) {
  const int n = static_cast<int>(view.adjusted.size()),
            horizon = static_cast<int>(records.paths().back().values.size());
  const int length = std::min(design.length, n - (design.differenced ? 1 : 0));
  const int order = std::min(design.order, length / 3);
  // Zeros stand before the first value.
  Values x(order + n);
  const auto own = std::span(x).subspan(order);
  for (int t = design.differenced ? 1 : 0; t < n; ++t)
    own[t] = view.adjusted[t] - view.adjusted[design.differenced ? t - 1 : n - 1];
  const double mean = sum_of(length, [&](std::size_t t) { return own[n - 1 - t]; }) / length;
  for (double& value : own.subspan(design.differenced ? 1 : 0)) value -= mean;
  Values reversed = shrunk_burg(own.last(length), order);
  std::ranges::reverse(reversed);

  LinearErrors errors;
  const int first = records.paths().front().origin;
  errors.residuals.assign(own.begin() + first, own.end());
  run_on_lanes(8, [&, count = n - first, out = errors.residuals.data()]<class V>() {
    for (int j = 0; j < order; ++j) {
      const double coefficient = reversed[j], *earlier = &x[first + j];
      for (int t = 0; t < count; ++t) out[t] -= coefficient * earlier[t];
    }
  });
  errors.deviation = std::sqrt(dot(errors.residuals, errors.residuals) / (n - first));
  errors.psi.resize(order + 1);
  errors.psi.back() = 1;
  continue_by(reversed, errors.psi, horizon - 1);
  errors.psi.erase(errors.psi.begin(), errors.psi.begin() + order);
  continue_by(reversed, x, horizon);

  const auto forecast = std::span(x).last(horizon);
  for (double& value : forecast) value += mean;
  forecast[0] += design.differenced ? view.adjusted.back() : 0;
  for (int h = 0; h < horizon; ++h) {
    if (!design.differenced) forecast[h] += view.adjusted.back();
    if (!design.differenced || h == 0) continue;
    forecast[h] += forecast[h - 1];
    errors.psi[h] += errors.psi[h - 1];
  }
  enter_linear(name, view, forecast, errors, records);
  return errors;
}

}  // namespace

LinearErrors add_wiener(const Prepared& series, Records& records, bool used) {
  if (!used) {
    records.skip(6);
    return {};
  }
  constexpr int highest_order = 340, longest = 2400;
  const int lag = series.cycles.lag(), longer = series.cycles.longer > 0 ? series.cycles.long_lag() : 0;
  const auto covering = [&](int period) { return period > 1 && period + 2 <= highest_order ? period + 2 : 0; };
  const int order = std::max({30, covering(2 * lag), covering(lag)});
  add_autoregression("autoregression", series.cleaned, {std::max(order, covering(longer)), longest}, records);
  add_autoregression("autoregression of the values as they are", series.plain, {8, longest}, records);
  add_autoregression("autoregression, plus seasonal amounts", series.amounts, {std::min(order, 100), longest}, records);
  add_autoregression("autoregression of the changes, with seasons and dates", series.full,
                     {std::min(order, 50), longest, true}, records);
  add_autoregression("autoregression of the latest values", series.amounts, {3, std::clamp(series.n / 5, 24, 200)},
                     records);
  return add_autoregression("autoregression, with seasons and dates", series.full, {std::min(order, 100), longest},
                            records);
}

}  // namespace nonstat::forecast_detail
