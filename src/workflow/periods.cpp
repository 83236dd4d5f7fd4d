#include "nonstat/workflow/periods.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"
#include "nonstat/series/fill.hpp"
#include "numeric/rounding.hpp"

namespace nonstat {
namespace {

constexpr std::size_t most_values = 1U << 18U;
constexpr int most_harmonics = 12;
constexpr double longest_undated_period = 1500;
const double needed_evidence = -std::log(1e-3);

/// Measures how far the periodogram of a series' prewhitened changes stands above its surroundings. That is fair to any
/// smooth spectrum, so trends and damped cycles are not taken for seasons.
class Peaks {
 public:
  explicit Peaks(std::span<const double> series) {
    std::vector<double> filled(series.end() - std::min(series.size(), most_values), series.end());
    fill_linearly(filled);
    if (deviations(filled, Trend::linear).negligible) return;
    auto changes = difference(filled);
    changes = prediction_errors(changes, fit_autoregression(changes, 2));
    std::erase_if(changes, [](double change) { return std::isnan(change); });
    changes = deviations(changes).values;
    // Tapering a tenth at each end keeps a strong line from leaking into the others.
    const std::size_t edge = changes.size() / 10;
    for (std::size_t t = 0; t < edge; ++t) {
      const double weight = (1 - std::cos(std::numbers::pi * (t + 0.5) / edge)) / 2;
      changes[t] *= weight;
      changes[changes.size() - 1 - t] *= weight;
    }
    n_ = static_cast<double>(changes.size());
    size_ = std::bit_ceil(4 * changes.size());
    RealFft fft(size_);
    power_.resize(size_ / 2 + 1);
    std::ranges::transform(fft.forward(changes), power_.begin(), [](const Complex& value) { return std::norm(value); });
    levels_.resize(changes.size() / 2 + 2);
    for (std::size_t k = 0; k < levels_.size(); ++k) levels_[k] = level(k / n_);
  }

  [[nodiscard]] double length() const { return n_; }

  /// -log of the p-value for lines at the harmonics of `period` that the `known` periods lack.
  [[nodiscard]] double evidence(double period, std::span<const double> known) const {
    if (2 * period > n_ + 3) return 0;
    double best = 0;
    double sum = 0;
    int count = 0;
    for (int j = 1; j <= most_harmonics && 2 * j <= period; ++j) {
      const double frequency = j / period;
      if (std::ranges::any_of(known, [&](double other) { return is_harmonic(frequency, other); })) continue;
      const double added = surprise(frequency);
      sum += added;
      ++count;
      if (added < 2) continue;
      // Fisher's combination, charged for having tried each number of harmonics.
      const double p_value = chi_squared_upper(2 * sum, 2 * count);
      best = std::max(best, -std::log(std::max(p_value, 1e-300)) - std::log(count));
    }
    return best;
  }

  /// The period of the line that stands out most, apart from those of the known periods.
  [[nodiscard]] double strongest_line(std::span<const double> known) const {
    double best = 0;
    double period = 2;
    for (auto k = static_cast<std::size_t>(3 * size_ / n_) + 1; k + 1 < power_.size(); ++k) {
      if (power_[k] <= power_[k - 1] || power_[k] < power_[k + 1]) continue;
      const double shift = (power_[k + 1] - power_[k - 1]) / (4 * power_[k] - 2 * power_[k - 1] - 2 * power_[k + 1]);
      const double frequency = (k + shift) / size_;
      const double found = surprise(frequency, best);
      if (found <= best || std::ranges::any_of(known, [&](double p) { return is_harmonic(frequency, p); })) continue;
      best = found;
      period = 1 / frequency;
    }
    return period;
  }

  /// -log of the chance that noise stands this high over the median of its neighbours; or 0, which is quicker to
  /// find, if that cannot exceed `least`.
  [[nodiscard]] double surprise(double frequency, double least = 0) const {
    const long centre = nearest_integer(frequency * n_);
    const long last = static_cast<long>(n_ / 2);
    // An even window follows a sloping spectrum; it narrows near zero frequency, where slopes are steep.
    const long reach = std::clamp(centre - 1, 6L, 16L);
    const long low = std::max(1L, std::min(centre - reach, last - 2 * reach));
    const long high = std::min(last, low + 2 * reach);
    const auto neighbours = std::span(levels_).subspan(low, high - low + 1);
    const double height = level(frequency), limit = height * std::numbers::ln2 / least;
    const double below = sum_of(neighbours.size(), [&](std::size_t k) { return neighbours[k] > limit ? 0.0 : 1.0; });
    if (2 * below <= static_cast<double>(neighbours.size())) return 0;
    const double mean = median({neighbours.begin(), neighbours.end()}) / std::numbers::ln2;
    // A median of k exponentials is as sure as a mean of about k/2.
    const double worth = (high - low + 1) / 2.0;
    const double ratio = height / (mean + 1e-300);
    return worth * std::log1p(std::min(ratio, 1e6) / worth);
  }

  /// Whether the frequency is within so many Fourier steps of a harmonic of the period.
  [[nodiscard]] bool is_harmonic(double frequency, double period, double within = 1.5) const {
    const double j = std::max(1.0, std::round(frequency * period));
    return std::abs(frequency - j / period) * n_ < within;
  }

 private:
  [[nodiscard]] double level(double frequency) const {
    return power_[std::min<std::size_t>(power_.size() - 1, nearest_integer(frequency * size_))];
  }

  double n_ = 0;
  std::size_t size_ = 0;
  std::vector<double> power_;
  std::vector<double> levels_;  ///< The power at the Fourier frequencies.
};

bool is_customary(double period, std::span<const double> known) {
  const auto follows = [&](double other) { return period == (other == 7 ? 365.25 : 7 * other); };
  if (!known.empty()) return std::ranges::any_of(known, follows);
  const auto customary = {4.0, 5.0, 7.0, 12.0, 24.0, 48.0, 52.0, 96.0, 144.0, 168.0, 288.0, 336.0, 365.25, 1440.0};
  return std::ranges::find(customary, period) != customary.end();
}

/// The best further period, or 0. Each is charged for the number like it that were tried.
double next_period(const Peaks& peaks, std::span<const double> known) {
  const double longest = std::min(longest_undated_period, peaks.length() / 2.5);
  double best = needed_evidence;
  double found = 0;
  const auto consider = [&](double period, double tries) {
    // A season whose size changes has sidebands, which are no seasons of their own.
    const auto beside = [&](double other) { return period < 2 * other && peaks.is_harmonic(1 / period, other, 10); };
    if (!is_customary(period, known) && std::ranges::any_of(known, beside)) return;
    const double evidence =
        peaks.evidence(period, known) - std::log(is_customary(period, known) ? (known.empty() ? 4 : 1) : tries);
    if (evidence <= best) return;
    best = evidence;
    found = period;
  };
  // An odd period must show at its own frequency, or a long one could collect any lines among its harmonics.
  for (int period = 2; period <= longest; ++period) {
    if (is_customary(period, known) || peaks.surprise(1.0 / period, needed_evidence) > needed_evidence)
      consider(period, 10 * longest);
  }
  if (is_customary(365.25, known)) consider(365.25, 1);
  const double line = peaks.strongest_line(known);
  const bool explained = found > 0 &&
                         std::abs(found / line - std::round(found / line)) * peaks.length() / found < 0.3 &&
                         found < 1.5 * line;
  if (!explained) consider(line, 20 * peaks.length());
  return found;
}

std::vector<double> undated_periods(const Peaks& peaks) {
  std::vector<double> periods;
  while (periods.size() < 3) {
    const double period = next_period(peaks, periods);
    if (period == 0) break;
    // A week of days holds the day's harmonics too.
    const double day = period / 7;
    if (day >= 12 && day == std::floor(day) && peaks.evidence(day, periods) > needed_evidence) periods.push_back(day);
    // A part of a period that is not a day of a week is only one of its harmonics.
    std::erase_if(periods, [&](double other) { return std::fmod(period, other) == 0 && period / other < 7; });
    periods.push_back(period);
  }
  std::ranges::sort(periods);
  return periods;
}

}  // namespace

std::vector<double> find_periods(const Series& series) {
  std::vector<double> periods;
  if (!series.calendar.even()) return periods;
  auto natural = series.calendar.natural_periods();
  if (!natural.empty() && arima_period({natural.data(), 1}) > 1) {
    periods.push_back(natural.front());
    natural.erase(natural.begin());
  }
  constexpr std::size_t least_values = 16;
  if (count_present(series.values) < least_values || (series.calendar.dated() && natural.empty())) return periods;

  const Peaks peaks(series.values);
  if (peaks.length() == 0) return periods;
  if (!series.calendar.dated() && series.calendar.natural_periods().empty()) return undated_periods(peaks);
  for (const double period : natural) {
    if (peaks.evidence(period, periods) > needed_evidence) periods.push_back(period);
  }
  return periods;
}

std::vector<double> find_all_periods(const Series& series) {
  std::vector<double> periods = find_periods(series);
  constexpr std::size_t least_values = 48, latest_values = 4096;
  const auto latest = std::span(series.values).last(std::min(series.values.size(), latest_values));
  if (!series.calendar.dated() || !series.calendar.even() || count_present(latest) < least_values) return periods;
  const Peaks peaks(latest);
  if (peaks.length() == 0) return periods;
  // The harmonics of a period that is seen only a few times lie so close together that they would hide every other
  // line.
  const std::vector<double> natural = series.calendar.natural_periods();
  std::vector<double> known = natural;
  std::erase_if(known, [&](double period) { return period != natural.front() && 20 * period > peaks.length(); });
  const double period = next_period(peaks, known);
  const auto explains = [&](double own) {
    return own < most_harmonics * period && peaks.is_harmonic(1 / period, own, 0.5);
  };
  if (period > 0 && !is_customary(period, known) && std::ranges::none_of(natural, explains))
    periods.insert(std::ranges::upper_bound(periods, period), period);
  return periods;
}

std::vector<double> periods_beyond(std::vector<double> periods, int period) {
  std::erase_if(periods, [&](double other) { return std::fmod(period, other) == 0; });
  return periods;
}

int arima_period(std::span<const double> periods, int longest) {
  for (const double period : periods) {
    if (period > 1 && period <= longest && period == std::floor(period)) return static_cast<int>(period);
  }
  return 1;
}

}  // namespace nonstat
