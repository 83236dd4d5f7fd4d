#include "nonstat/hypothesis/white_noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hypothesis/combination.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

constexpr std::size_t least_window = 30;
constexpr double significance = 0.05;

/// Lags that are tested together.
struct LagSet {
  std::vector<int> lags;
  int fitted;  ///< Degrees of freedom lost. A fit shrinks the first few correlations by less than its parameter count.
};

/// The sets that windows of `size` values can bear.
std::vector<LagSet> lag_sets(const WhiteNoiseOptions& options, int size) {
  std::vector<LagSet> sets;
  const int longest = std::min(options.lags, size / 3);
  for (int count = 1, step = 0; step == 0 || sets.back().lags.back() < longest; ++step) {
    std::vector<int> lags(std::min(count, longest));
    std::iota(lags.begin(), lags.end(), 1);
    sets.push_back({lags, std::min(options.fitted, lags.back() / 2)});
    count = step % 3 == 1 ? count * 5 / 2 : count * 2;
  }
  for (const int period : options.periods) {
    if (period > 1 && period <= size / 2) sets.push_back({{period}, 0});
    if (period > 1 && period <= size / 4) sets.push_back({{period, 2 * period}, 0});
  }
  return sets;
}

/// Correlation that comes and goes shows most often at lag 1, and a season seldom comes and goes quickly.
double weight_of(const LagSet& set, std::size_t windows) {
  if (set.lags.back() == 1) return 2;
  return set.lags.front() > 1 && windows > 2 ? 0.25 : 1;
}

struct Cell {
  double score = 0;  ///< Chi-square on one degree of freedom under the null.
  double correlation = 0;
  bool measured = false;
};

/// The series cut into windows. Cells run by window, then by place in `lags`.
struct Split {
  std::vector<int> lags;
  std::vector<Window> windows;
  std::vector<Cell> cells;

  [[nodiscard]] const Cell& at(std::size_t window, int lag) const {
    return cells[window * lags.size() + (std::ranges::lower_bound(lags, lag) - lags.begin())];
  }
};

/// Centring pulls each product down by variance / n, which is put back. The divisor is at least 0.9 of its value under
/// independence: without that floor, skewed noise is rejected twice too often.
void measure_window(std::span<const double> values, Split& split) {
  const Deviations d = deviations(values);
  const std::span<const double> x = d.values;
  std::vector<double> squares(x.size());
  std::ranges::transform(x, squares.begin(), [](double value) { return value * value; });
  const auto flags = d.present < x.size() ? presence(values) : std::vector<double>();
  const double n = d.present, variance = d.sum_of_squares / n;
  const double independent = (d.sum_of_squares * d.sum_of_squares - dot(squares, squares)) / (n * (n - 1));
  for (const int lag : split.lags) {
    Cell& cell = split.cells.emplace_back();
    const double pairs = flags.empty() ? x.size() - lag : dot(flags, std::span(flags).subspan(lag));
    if (d.negligible || pairs < 4 || !(independent > 0)) continue;
    const double products = dot(x, x.subspan(lag));
    const double centred = products + pairs * variance / (d.present - 1);
    const double spread = std::max(dot(squares, std::span(squares).subspan(lag)), 0.9 * pairs * independent);
    cell = {centred * centred / spread, std::clamp(products / (variance * (pairs + lag)), -1.0, 1.0), true};
  }
}

Split measure_split(std::span<const double> series, std::size_t count, const std::vector<LagSet>& sets) {
  Split split;
  for (const auto& set : sets) split.lags.insert(split.lags.end(), set.lags.begin(), set.lags.end());
  std::ranges::sort(split.lags);
  split.lags.erase(std::ranges::unique(split.lags).begin(), split.lags.end());
  for (std::size_t k = 0; k < count; ++k) {
    split.windows.push_back(nth_window(series.size(), count, k));
    measure_window(split.windows.back().of(series), split);
  }
  return split;
}

struct Total {
  double statistic = 0;
  int df = 0;

  void add(const Cell& cell) {
    statistic += cell.score;
    df += cell.measured;
  }
};

/// Fills in where and at which lag the given lags of a split depart from zero.
void locate(const Split& split, const std::vector<int>& lags, WhiteNoiseResult& result) {
  std::vector<double> by_lag(lags.size());
  for (std::size_t k = 0; k < split.windows.size(); ++k) {
    Total total;
    for (std::size_t i = 0; i < lags.size(); ++i) {
      total.add(split.at(k, lags[i]));
      by_lag[i] += split.at(k, lags[i]).score;
    }
    if (total.df == 0) continue;
    const int worst = std::ranges::max(lags, {}, [&](int lag) { return split.at(k, lag).score; });
    const double p_value = chi_squared_upper(total.statistic, total.df);
    result.windows.push_back({split.windows[k], total.statistic, p_value, worst, split.at(k, worst).correlation,
                              !result.white && p_value < significance});
  }
  result.lag = lags[std::ranges::max_element(by_lag) - by_lag.begin()];
  if (!result.white) std::ranges::min_element(result.windows, {}, &WhiteNoiseWindow::p_value)->fails = true;
}

}  // namespace

WhiteNoiseResult test_white_noise(std::span<const double> series, const WhiteNoiseOptions& options) {
  if (options.lags < 1 || options.fitted < 0) throw UsageError("lags must be at least 1, and fitted at least 0");
  require_noise(series);
  const std::size_t present = testable_deviations(series, Trend::constant, least_white_noise_values).present;

  WhiteNoiseResult result{};
  CauchyCombination combination;
  Split worst_split;
  std::vector<int> worst_lags;
  double least = 2;
  for (const std::size_t count : {1, 2, 3, 4, 8, 16, 32}) {
    if (count > 1 && present / count < least_window) break;
    const auto sets = lag_sets(options, static_cast<int>(series.size() / count));
    const Split split = measure_split(series, count, sets);
    result.lags = std::max(result.lags, split.lags.back());
    for (const auto& set : sets) {
      Total total;
      for (std::size_t k = 0; k < count; ++k) {
        for (const int lag : set.lags) total.add(split.at(k, lag));
      }
      if (total.df <= set.fitted) continue;
      const double p_value = chi_squared_upper(total.statistic, total.df - set.fitted);
      combination.add(p_value, weight_of(set, count));
      if (p_value < least) {
        least = p_value;
        worst_split = split;
        worst_lags = set.lags;
      }
    }
  }
  if (combination.empty()) {
    throw InputError(fmt::format("gaps leave too few pairs of values up to {} apart; use more lags", result.lags));
  }
  result.statistic = combination.statistic();
  result.p_value = combination.p_value();
  result.white = result.p_value >= significance;
  locate(worst_split, worst_lags, result);
  return result;
}

}  // namespace nonstat
