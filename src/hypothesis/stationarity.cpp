#include "nonstat/hypothesis/stationarity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "hypothesis/combination.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {
namespace {

constexpr std::array<std::size_t, 6> window_counts{2, 3, 4, 8, 16, 32};
constexpr std::size_t least_window = 25;  ///< But two windows are always tried.

struct Contrast {
  double statistic = 0;  ///< Chi-square on `df` under the null.
  int df = 0;

  [[nodiscard]] double p_value() const { return df > 0 ? chi_squared_upper(statistic, df) : 1; }
};

/// The evidence that the mean of one series of scores moves.
struct Movement {
  int lag = 0;
  std::array<Contrast, window_counts.size()> contrasts{};
  double cusum = 0;
  std::size_t slot = 0;
};

/// The upper tail of the largest size of a Brownian bridge.
double kolmogorov_upper(double x) {
  if (x < 0.3) return 1;
  double sum = 0;
  for (int k = 12; k >= 1; --k) sum = std::exp(-2.0 * k * k * x * x) - sum;
  return std::min(1.0, 2 * sum);
}

Movement movement_of(std::span<const double> scores, int lag) {
  Movement movement{.lag = lag};
  Deviations d = deviations(scores);
  if (d.negligible) return movement;
  auto& sums = d.values;
  accumulate_in_place(sums);
  const double total = std::max(d.sum_of_squares, bartlett_sum(sums, schwert_lags(d.present, 4)));
  const std::size_t n = scores.size();
  // The date is the least-squares one: the sum over its standard deviation at that point.
  double most = 0, largest = 0;
  const double count = d.present, margin = std::max(5.0, count / 20);
  double seen = 0;
  for (std::size_t t = 0; t < n; ++t) {
    if (std::isnan(scores[t])) continue;
    ++seen;
    const double square = sums[t] * sums[t], spread = seen * (count - seen);
    largest = std::max(largest, square);
    if (square > most * spread && seen >= margin && count - seen >= margin) {
      most = square / spread;
      movement.slot = t;
    }
  }
  movement.cusum = std::sqrt(largest / total);
  for (std::size_t i = 0; i < window_counts.size() && (i == 0 || d.present / window_counts[i] >= least_window); ++i) {
    Contrast& contrast = movement.contrasts[i] = {.df = -1};
    for (std::size_t k = 0; k < window_counts[i]; ++k) {
      const Window window = nth_window(n, window_counts[i], k);
      const std::size_t size = d.present == n ? window.size() : count_present(window.of(scores));
      if (size == 0) continue;
      const double sum = sums[window.end - 1] - (window.begin > 0 ? sums[window.begin - 1] : 0);
      contrast.statistic += sum * sum / size * count / total;
      ++contrast.df;
    }
  }
  return movement;
}

/// The errors over their mean size nearby, held within about 3.5 standard deviations.
std::vector<double> locally_scaled(std::span<const double> errors) {
  const auto n = std::ssize(errors), reach = std::max<std::ptrdiff_t>(15, std::sqrt(n));
  double sum = 0, count = 0;
  const auto include = [&](std::ptrdiff_t t, double sign) {
    if (t < 0 || t >= n || std::isnan(errors[t])) return;
    sum += sign * std::abs(errors[t]);
    count += sign;
  };
  for (std::ptrdiff_t t = 0; t < reach; ++t) include(t, 1);
  std::vector<double> scaled(n);
  for (std::ptrdiff_t t = 0; t < n; ++t) {
    include(t + reach, 1);
    include(t - reach - 1, -1);
    scaled[t] = sum > 0 ? std::clamp(errors[t] * count / sum, -4.4, 4.4) : 0 * errors[t];
  }
  const double mean = deviations(scaled).level;
  for (double& value : scaled) value -= mean;
  return scaled;
}

/// A line is removed only if it is plain to see: under skewed noise, its error would pass for a change in spread.
Deviations without_trend(std::span<const double> series) {
  Deviations line = testable_deviations(series, Trend::linear, least_stationarity_values), flat = deviations(series);
  constexpr double least_gain = 16;
  return std::move(line.present * (flat.sum_of_squares / line.sum_of_squares - 1) > least_gain ? line : flat);
}

/// Joins the evidence of the movements. Each of `sets` names those, by place, whose contrasts are added.
Drift summarise(const std::vector<Movement>& movements, const std::vector<Window>& sets, std::size_t n,
                const std::function<double(Window, int lag)>& local_value) {
  CauchyCombination combination;
  std::size_t best_split = 0;
  const Movement* strongest = &movements.front();
  double least = 2;
  for (const Window& set : sets) {
    const auto members = std::span(movements).subspan(set.begin, set.size());
    const Movement& sharpest = *std::ranges::max_element(members, {}, &Movement::cusum);
    combination.add(set.size() * kolmogorov_upper(sharpest.cusum), 2);
    for (std::size_t i = 0; i < window_counts.size(); ++i) {
      Contrast total;
      for (const Movement& member : members) {
        total = {total.statistic + member.contrasts[i].statistic, total.df + member.contrasts[i].df};
      }
      if (total.df <= 0) continue;
      const double p_value = total.p_value();
      combination.add(p_value);
      if (p_value >= least) continue;
      least = p_value;
      best_split = i;
      strongest = &*std::ranges::max_element(members, {}, [&](const Movement& m) { return m.contrasts[i].statistic; });
    }
  }
  const int lag = strongest->lag;
  const std::size_t slot = strongest->slot;
  Drift drift{combination.statistic(),         combination.p_value(),          lag, slot,
              local_value({0, slot + 1}, lag), local_value({slot + 1, n}, lag)};
  for (std::size_t k = 0; k < window_counts[best_split]; ++k) {
    const Window window = nth_window(n, window_counts[best_split], k);
    drift.windows.push_back({window, local_value(window, lag)});
  }
  return drift;
}

Drift variance_drift(std::span<const double> errors, double unit) {
  std::vector<double> sizes(errors.size());
  std::ranges::transform(errors, sizes.begin(), [](double error) { return std::abs(error); });
  return summarise({movement_of(sizes, 0)}, {{0, 1}}, errors.size(), [&](Window window, int) {
    const Deviations d = deviations(window.of(errors));
    return std::sqrt(d.sum_of_squares / d.present) * d.unit * unit;
  });
}

Drift correlation_drift(std::span<const double> series, std::span<const double> errors, const std::vector<int>& lags,
                        std::size_t ordinary) {
  const auto scaled = locally_scaled(errors);
  const std::size_t n = scaled.size();
  std::vector<Movement> movements;
  std::vector<Window> sets;
  std::vector<double> products(n);
  for (const int lag : lags) {
    std::fill_n(products.begin(), lag, missing);
    for (std::size_t t = lag; t < n; ++t) products[t] = scaled[t] * scaled[t - lag];
    movements.push_back(movement_of(products, lag));
    const std::size_t count = movements.size();
    if (count > ordinary) sets.push_back({count - 1, count});
    if (count == ordinary || (count < ordinary && std::has_single_bit(count))) sets.push_back({0, count});
  }
  return summarise(movements, sets, n,
                   [&](Window window, int lag) { return autocorrelations(window.of(series), lag).back(); });
}

}  // namespace

StationarityResult test_stationarity(std::span<const double> series, const StationarityOptions& options) {
  if (options.lags < 1) throw UsageError("lags must be at least 1");
  Deviations d = without_trend(series);
  const int longest = static_cast<int>(d.present / 5);
  std::vector<int> lags(std::min(options.lags, longest));
  std::iota(lags.begin(), lags.end(), 1);
  const std::size_t ordinary = lags.size();
  for (const int period : options.periods) {
    if (period > static_cast<int>(ordinary) && period <= longest) lags.push_back(period);
  }
  const int last_lag = std::ranges::max(lags);

  const double unit = d.unit, present = d.present;
  const bool sloped = d.slope != 0;
  const auto values = std::move(d).with_gaps(series);
  const Autoregression model = fit_autoregression(values, std::min(longest / 2, std::clamp(last_lag + 2, 12, 60)));
  auto errors = prediction_errors(values, model);
  // About the mean, which outliers and rare events move, all the ordinary errors would lie on one side.
  const double middle = median(errors);
  for (double& error : errors) error -= middle;

  StationarityResult result{.lags = last_lag,
                            .order = static_cast<int>(model.coefficients.size()),
                            .variance = variance_drift(errors, unit),
                            .correlation = correlation_drift(values, errors, lags, ordinary)};
  // 20 is about the 1% point of the Dickey-Fuller coefficient test.
  result.level_moves = sloped || present * (1 - std::reduce(model.coefficients.begin(), model.coefficients.end())) < 20;
  CauchyCombination both;
  both.add(result.variance.p_value);
  both.add(result.correlation.p_value);
  result.statistic = both.statistic();
  result.p_value = both.p_value();
  return result;
}

}  // namespace nonstat
