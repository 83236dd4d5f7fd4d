#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"
#include "nonstat/numeric/sums.hpp"

// Predictors for series that have changed their ways: a new level, a counter that was reset, growth that slows.
namespace nonstat::forecast_detail {
namespace {

/// The mean since the last step. Each possible start weighs as the contrast across it suggests, so that no small change
/// in the values moves the result much.
void add_since_step(std::string_view name, const View& view, Records& records) {
  const Values& x = view.adjusted;
  Values sums(x.size() + 1), changes(x.size());
  write_running_sums(std::span(sums).subspan(1), [&](std::size_t t) { return x[t] - x.back(); });
  for (std::size_t t = 1; t < x.size(); ++t) changes[t] = x[t] - x[t - 1];
  const double variance = std::pow(robust_size(changes), 2) + 1e-200;
  records.add(name, view, true, [&](int origin, auto path) {
    const auto mean = [&](int from, int to) { return (sums[to] - sums[from]) / (to - from); };
    constexpr int longest = 400;
    constexpr double even_odds =
        12;  ///< The squared contrast, in standard errors, at which a step is as likely as not.
    double level = 0, none_yet = 1;
    int length = 2;
    for (; length < std::min(origin - 1, longest); length += 1 + length / 6) {
      const int start = origin - length, before = std::min(start, length + 4);
      const double own = mean(start, origin), contrast = own - mean(start - before, start);
      const double odds = std::min(contrast * contrast / (variance * (1.0 / length + 1.0 / before) * even_odds), 1e20);
      const double chance = 1 - 1 / (1 + odds * odds * odds * odds);
      level += none_yet * chance * own;
      none_yet *= 1 - chance;
    }
    std::ranges::fill(path, x.back() + level + none_yet * mean(std::max(0, origin - length), origin));
  });
}

/// From the last value, by the mean of the recent changes but their largest and smallest tenths.
void add_typical_change(const View& view, Records& records) {
  const Values& x = view.adjusted;
  Values changes;
  records.add("last value with the typical change", view, true, [&](int origin, std::span<double> path) {
    constexpr int most = 24;
    changes.clear();
    for (int t = std::max(1, origin - most); t < origin; ++t) changes.push_back(x[t] - x[t - 1]);
    std::ranges::sort(changes);
    const std::size_t cut = (changes.size() + 5) / 10, kept = changes.size() - 2 * cut;
    const double slope = sum_of(kept, [&](std::size_t i) { return changes[cut + i]; }) / std::max<double>(kept, 1);
    for (std::size_t h = 0; h < path.size(); ++h) path[h] = x[origin - 1] + slope * static_cast<double>(h + 1);
  });
}

/// Logistic growth: the rate falls along a line as the level rises. That line is fitted to the recent rates.
void add_saturation(const View& view, bool positive, Records& records) {
  const Values& y = view.adjusted;
  const double least = 1e-6 * std::ranges::max(y) + 1e-100;
  records.add("growth that slows", view, positive, [&](int origin, std::span<double> path) {
    constexpr int most = 36;
    const int run = std::clamp(origin / 8, 1, 4), first = std::max(run, origin - most);
    // Each rate weighs as its level, since small values are noisy. The levels are relative to the last.
    const double unit = std::max(y[origin - 1], least), per_unit = 1 / unit;
    double weight = 1e-100, levels = 0, squares = 0, rates = 0, products = 0;
    for (int t = first; t < origin; ++t) {
      const double level = std::max(y[t] + y[t - run], least) * per_unit / 2,
                   rise = (y[t] - y[t - run]) * per_unit / run;
      weight += level;
      levels += level * level;
      squares += level * level * level;
      rates += rise;
      products += level * rise;
    }
    const double mean_level = levels / weight, mean_rate = rates / weight;
    const double fall =
        std::min((products - mean_level * rates) / (squares - mean_level * levels + 1e-6 * squares + 1e-200), 0.0);
    // An implicit step, which cannot overshoot the limit.
    const auto advance = [&](double size) {
      const double rate = std::clamp((mean_rate + fall * (size - mean_level)) / (1 - fall * size), -0.5, 0.5);
      return std::min(size * (1 + rate + rate * rate / 2), 1e3);
    };
    const int start = std::max(0, origin - 4);
    double size = std::max(y[start], least) * per_unit;
    for (int t = start + 1; t < origin; ++t) size = (advance(size) + std::max(y[t], least) * per_unit) / 2;
    for (double& value : path) value = unit * (size = advance(size));
  });
}

}  // namespace

void add_changes(const Prepared& series, Records& records, bool used) {
  if (!used) return records.skip(6);
  add_since_step("level since the last step", series.raw, records);
  add_since_step("mean since the last step", series.recent, records);
  for (const auto& [name, count] : {std::pair("median of the last 3 values, with seasons and dates", 3),
                                    {"median of the last 21 values, with seasons and dates", 21}}) {
    const Values medians = sliding_median(series.raw.adjusted, {count - 1});
    records.add(name, series.raw, true, [&](int origin, auto path) { std::ranges::fill(path, medians[origin - 1]); });
  }
  add_typical_change(series.plain, records);
  add_saturation(series.amounts, series.full.scale.logarithm, records);
}

}  // namespace nonstat::forecast_detail
