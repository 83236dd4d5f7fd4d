#include "nonstat/hypothesis/unit_root.hpp"

#include <fmt/core.h>

#include "hypothesis/unit_root_null.hpp"
#include "nonstat/hypothesis/kpss.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

using namespace unit_root_null;
using Quantiles = std::array<double, probabilities.size()>;

constexpr std::array<Quantiles, families.size() * sizes.size() * lag_choices> table{
#include "hypothesis/unit_root_quantiles.inc"
};

Quantiles between(const Quantiles& a, const Quantiles& b, double share) {
  Quantiles mixed;
  for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] = std::lerp(a[i], b[i], share);
  // Going beyond the table may disorder them.
  for (std::size_t i = 1; i < mixed.size(); ++i) mixed[i] = std::max(mixed[i], mixed[i - 1] + 1e-3);
  return mixed;
}

/// At a tabulated size, linear in the lags as a share of the length, up to twice the most that were simulated.
Quantiles at_size(std::size_t family, std::size_t size, std::size_t n, std::optional<int> given) {
  const Quantiles* rows = &table[(family * sizes.size() + size) * lag_choices];
  if (!given) return rows[lag_choices - 1];
  const auto known = fixed_lags(sizes[size]);
  const double lags = std::min(1.0 * *given * sizes[size] / n, 2.0 * known[2]);
  const int i = lags < known[1] ? 0 : 1;
  return between(rows[i], rows[i + 1], (lags - known[i]) / (known[i + 1] - known[i]));
}

/// Linear in 1/n between the tabulated sizes, and on to the limit.
Quantiles null_quantiles(std::size_t family, std::size_t n, std::optional<int> lags) {
  const std::size_t i = std::upper_bound(sizes.begin() + 1, sizes.end() - 1, n) - sizes.begin() - 1;
  return between(at_size(family, i, n, lags), at_size(family, i + 1, n, lags),
                 (1.0 / n - 1.0 / sizes[i]) / (1.0 / sizes[i + 1] - 1.0 / sizes[i]));
}

/// The normal score is linear between the quantiles. Below them it falls by at most one for each unit of a t ratio,
/// which is that ratio's limiting slope.
double lower_tail(const Quantiles& quantiles, double statistic, UnitRootTest test) {
  const auto score = [](std::size_t i) { return normal_quantile(probabilities[i]); };
  const auto slope = [&](std::size_t i, std::size_t j) {
    return (score(j) - score(i)) / (quantiles[j] - quantiles[i]);
  };
  if (statistic < quantiles[0]) {
    const double fall = test == ers ? slope(0, 3) : std::min(1.0, slope(0, 3));
    return normal_cdf(score(0) - fall * (quantiles[0] - statistic));
  }
  const std::size_t i = std::upper_bound(quantiles.begin() + 1, quantiles.end() - 1, statistic) - quantiles.begin() - 1;
  return normal_cdf(score(i) + slope(i, i + 1) * (statistic - quantiles[i]));
}

UnitRootResult kpss_result(std::span<const double> series, Trend trend, std::optional<int> lags) {
  const KpssResult result = nonstat::kpss(series, {trend, lags});
  return {.test = UnitRootTest::kpss,
          .trend = trend,
          .statistic = result.statistic,
          .p_value = result.p_value,
          .critical_values =
              trend == Trend::linear ? std::array{0.21775, 0.14789, 0.11922} : std::array{0.74346, 0.46136, 0.34730},
          .lags = result.lags,
          .observations = result.observations};
}

}  // namespace

UnitRootResult test_unit_root(std::span<const double> series, UnitRootTest test, const UnitRootOptions& options) {
  const bool always_linear = test == sp || test == za;
  const Trend trend = options.trend.value_or(always_linear ? Trend::linear : Trend::constant);
  if (options.lags.value_or(0) < 0) throw UsageError(fmt::format("lags is {}; use 0 or more", *options.lags));
  if (test == UnitRootTest::kpss) return kpss_result(series, trend, options.lags);
  if (options.degree < 1 || options.degree > 4) {
    throw UsageError(fmt::format("degree is {}; use 1 to 4", options.degree));
  }
  const Family wanted{test, trend, test == za ? options.kind : Break::level, test == sp ? options.degree : 1};
  const std::size_t family = std::ranges::find(families, wanted) - families.begin();
  if (family == families.size()) {
    throw UsageError(fmt::format("the {} test needs a trend of {}", title(test),
                                 always_linear ? "linear" : "constant or linear, not none"));
  }
  require_noise(series);
  UnitRootResult result = unit_root_statistic(series, test, {trend, options.lags, options.kind, options.degree});

  // The length of a series without gaps that would give as many rows.
  const bool bartlett = test == pp || test == sp;
  const std::size_t n = std::max(sizes[0], result.observations + 1 + (bartlett ? 0 : result.lags));
  const Quantiles quantiles = null_quantiles(family, n, bartlett ? std::optional(result.lags) : options.lags);
  result.p_value = lower_tail(quantiles, tabulated(test, result.statistic), test);
  std::ranges::transform(std::array{0.01, 0.05, 0.1}, result.critical_values.begin(), [&](double level) {
    const double quantile = quantiles[std::ranges::find(probabilities, level) - probabilities.begin()];
    return test == ers ? std::exp(quantile) : quantile;
  });
  return result;
}

std::string_view title(UnitRootTest test) {
  constexpr std::array<std::string_view, 7> titles{
      "augmented Dickey-Fuller", "DF-GLS", "ERS point-optimal", "Phillips-Perron", "Schmidt-Phillips",
      "Zivot-Andrews",           "KPSS"};
  return titles.at(static_cast<std::size_t>(test));
}

}  // namespace nonstat
