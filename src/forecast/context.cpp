#include "forecast/context.hpp"

#include <algorithm>
#include <cassert>
#include <numbers>

#include "forecast/grain.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/differences.hpp"
#include "series/civil.hpp"

namespace nonstat::forecast_detail {
namespace {

std::span<const double> latest(std::span<const double> x, int count) {
  return x.last(std::min<std::size_t>(x.size(), count));
}

void add_quantiles(Values& to, std::span<const double> x, std::initializer_list<double> probabilities,
                   double shift = 0) {
  Values sorted(x.begin(), x.end());
  std::ranges::sort(sorted);
  for (const double probability : probabilities) to.push_back(shift + quantile_of_sorted(sorted, probability));
}

template <class Term>
double mean_of(std::span<const double> x, Term term) {
  return sum_of(x.size(), [&](std::size_t t) { return term(x[t]); }) / static_cast<double>(x.size());
}

/// `least` is a size below which the values count as constant.
double correlation(std::span<const double> x, int lag, double least) {
  if (lag >= std::ssize(x)) return 0;
  const double mean = mean_of(x, std::identity());
  Values centred(x.begin(), x.end());
  for (double& value : centred) value -= mean;
  return dot(centred, std::span(centred).subspan(lag)) / (dot(centred, centred) + least * least + 1e-250);
}

/// From Christmas Eve to New Year's Day, when most series that count people are disturbed.
double festive(int day) {
  const Civil date = civil_of(day * micros_per_day);
  if (date.month == 1) return date.day == 1 ? 1 : date.day <= 4 ? 0.3 : 0;
  if (date.month < 12 || date.day < 22) return 0;
  return date.day == 25 ? 1.5 : date.day == 24 || date.day == 26 || date.day == 31 ? 1 : date.day > 26 ? 0.6 : 0.3;
}

double is_zero(double y) { return y == 0 ? 1 : 0; }
double absolute(double y) { return std::abs(y); }

/// Appends to an array of known size.
template <std::size_t size>
class Filler {
 public:
  Filler(std::array<double, size>& to, const Values& first)
      : next_(std::ranges::copy(first, to.begin()).out), end_(to.end()) {}
  Filler(const Filler&) = delete;
  Filler& operator=(const Filler&) = delete;
  ~Filler() { std::fill(next_, end_, 0); }

  void operator()(std::initializer_list<double> values) {
    assert(std::ssize(values) <= end_ - next_);
    next_ = std::ranges::copy(values, next_).out;
  }

 private:
  std::array<double, size>::iterator next_, end_;
};

}  // namespace

ContextMaker::ContextMaker(const Prepared& series, const LinearErrors& wiener, const LinearErrors& arima)
    : series_(series), linear_{&wiener, &arima} {
  const Values &y = series.values, &x = series.raw.adjusted;
  const int n = series.n, lag = series.cycles.lag();
  for (int back = 1; back <= 6; ++back) {
    fixed_values_.push_back(y[std::max(0, n - back)]);
    adjusted_values_.push_back(x[std::max(0, n - back)]);
  }
  add_quantiles(fixed_values_, latest(y, std::clamp(2 * lag, 16, 200)), {0, 0.25, 0.5, 0.75, 1});
  add_quantiles(fixed_values_, latest(y, std::clamp(8 * lag, 300, 1200)), {0, 0.025, 0.1, 0.5, 0.9, 0.975, 1});
  fixed_values_.push_back(series.has_zero ? 0 : y.back() - 1e6 * series.change);
  describe_spread();
  describe_pattern();
}

void ContextMaker::describe_spread() {
  const Values &y = series_.values, &x = series_.raw.adjusted;
  const int n = series_.n, lag = series_.cycles.lag();
  const Values changes = difference(y);
  for (const int count : {4, 16, 64, n}) fixed_sizes_.push_back(mean_of(latest(changes, count), absolute));
  const double zeros = mean_of(latest(y, 200), is_zero);
  fixed_sizes_.push_back(series_.has_zero ? mean_of(latest(y, 200), absolute) / (1.001 - zeros) : 1e6 * series_.change);
  fixed_sizes_.push_back(series_.has_zero ? grain_of(y) : 0);

  // How the values lie around a slow level of the cleaned ones.
  const int count = std::min(n - 1, std::clamp(15 * lag, 250, 3000));
  Values around(count);
  double level = series_.full.adjusted[n - count - 1];
  for (int i = 0, t = n - count; i < count; ++i, ++t) {
    around[i] = x[t] - level;
    level += std::max(0.06, 1.0 / (i + 2)) * (series_.full.adjusted[t] - level);
  }
  add_quantiles(adjusted_values_, latest(around, 250), {0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99}, level);
  const auto shocks = linear_[0]->residuals.empty() ? latest(around, count) : latest(linear_[0]->residuals, 1000);
  for (const double keep : {0.7, 0.9, 0.97, 0.995}) {
    double squares = 0, weight = 0;
    for (const double shock : latest(shocks, static_cast<int>(6 / (1 - keep)))) {
      squares = keep * squares + shock * shock;
      weight = keep * weight + 1;
    }
    adjusted_sizes_.push_back(std::sqrt(squares / weight));
  }
  adjusted_sizes_.push_back(mean_of(around, absolute));
  adjusted_sizes_.push_back(std::abs(x.back() - series_.full.adjusted.back()));
  phase_spread_.resize(std::min(lag, series_.horizon));
  const int beside = lag / 24;
  for (int phase = 0; phase < std::ssize(phase_spread_); ++phase) {
    double sum = adjusted_sizes_[4], weight = 1;
    for (int middle = count + phase - lag; middle >= 0; middle -= lag) {
      for (int i = std::max(0, middle - beside); i <= std::min(count - 1, middle + beside); ++i, ++weight)
        sum += std::abs(around[i]);
    }
    phase_spread_[phase] = sum / weight;
  }
}

void ContextMaker::describe_pattern() {
  const Values& y = series_.values;
  const Cycles& cycles = series_.cycles;
  const int n = series_.n, lag = cycles.lag();
  const auto x = latest(series_.full.adjusted, std::max(500, 4 * lag));
  const Values changes = difference(x), own_changes = difference(latest(y, 500));
  const double least = 1e-6 * series_.change / series_.full.scale.slope(std::ranges::max(y));
  const double size = mean_of(changes, absolute) + least;
  // Both count by degrees, so that a small change in one value does not end a run.
  double flat_run = 0, still = 1;
  for (auto change = own_changes.rbegin(); change != own_changes.rend() && still > 1e-3; ++change)
    flat_run += still /= 1 + std::pow(*change / (0.03 * series_.change), 2);
  const auto direction = [&](double change) { return change / (std::abs(change) + 0.1 * series_.change); };
  double odd = 0;
  for (int t = n - static_cast<int>(x.size()); t < n; ++t) {
    const double off = std::abs(series_.raw.adjusted[t] - series_.full.adjusted[t]);
    odd += off / (off + 2 * size);
  }
  const double zero = series_.has_zero ? 1 : 0;
  const auto since_nonzero =
      std::ranges::find_if(y.rbegin(), y.rend(), [](double value) { return value != 0; }) - y.rbegin();
  const auto season = latest(std::span(series_.full.season).first(n), std::max(500, 4 * lag));
  const auto flag = [](bool is) { return is ? 1.0 : 0.0; };
  fixed_plain_ = {std::log(std::min(n, 3000)) - 5,
                  std::log(std::min(1.0 * n / lag, 100.0)) - 2,
                  std::log(std::min(lag, 400)) - 2,
                  flag(lag > 1),
                  flag(cycles.longer > 0),
                  flag(cycles.other > 0),
                  flag(cycles.year > 0),
                  flag(cycles.main_is_day),
                  flag(series_.full.scale.logarithm),
                  zero * mean_of(latest(y, 300), is_zero),
                  zero * mean_of(latest(y, 12), is_zero),
                  zero * std::log1p(since_nonzero),
                  std::log1p(flat_run),
                  1 - mean_of(latest(series_.present, std::max(24, 2 * lag)), std::identity()),
                  std::log1p(odd),
                  correlation(x, 1, least),
                  correlation(x, std::max(4, lag), least),
                  correlation(changes, 1, least),
                  mean_of(latest(own_changes, 24), direction),
                  mean_of(own_changes, direction),
                  std::log(0.05 + robust_size(changes) / size),
                  std::log(0.1 + std::min(mean_of(season, absolute) / size, 100.0)),
                  std::asinh(std::clamp(series_.sharp[n - 1], -50.0, 50.0)),
                  series_.days.empty() ? 0 : flag(is_day_off(series_.days[n - 1], series_.cycles)),
                  series_.days.empty() ? 0 : festive(series_.days[n - 1])};
}

Context ContextMaker::next(int step, double centre) {
  const Values& y = series_.values;
  const View& full = series_.full;
  const int n = series_.n, t = n + step, lag = series_.cycles.lag(), long_lag = series_.cycles.long_lag();
  Context context;  // NOLINT(cppcoreguidelines-pro-type-member-init): the fillers set every entry.
  Filler values(context.values, fixed_values_);
  Filler sizes(context.sizes, fixed_sizes_);
  Filler plain(context.plain, fixed_plain_);

  for (const double value : adjusted_values_) values({full.scale.invert(value + full.season[t])});
  const auto earlier = [&](int period, int cycles, int beside = 0) {
    const int at = period > 0 ? n + step % period - cycles * period + beside : -1;
    return at >= 0 && at < n ? y[at] : centre;
  };
  for (int cycles = 1; cycles <= 4; ++cycles) values({earlier(lag, cycles)});
  values({earlier(lag, 1, -1), earlier(lag, 1, 1)});
  values({earlier(long_lag, 1), earlier(long_lag, 2), earlier(long_lag, 1, -1), earlier(long_lag, 1, 1)});
  std::array<double, 15> at_phase{};
  const int seen = std::clamp((n + step % lag) / lag, 1, static_cast<int>(at_phase.size()));
  for (int i = 0; i < seen; ++i) at_phase[i] = earlier(lag, i + 1);
  const auto sorted = std::span(at_phase).first(seen);
  std::ranges::sort(sorted);
  for (const double probability : {0.0, 0.15, 0.35, 0.65, 0.85, 1.0}) values({quantile_of_sorted(sorted, probability)});
  // Events that favour a time of day, such as jams, come a little earlier or later each day.
  const int beside = std::max(1, lag / 30);
  std::array<double, 40> nearby{};
  std::size_t count = 0;
  for (int cycles = 1, taken = 0; cycles <= seen && taken < 8; ++cycles) {
    const int at = n + step % lag - cycles * lag;
    if (series_.cycles.main_is_day && cycles > 1 && at >= 0 &&
        is_day_off(series_.days[at], series_.cycles) != is_day_off(series_.days[t], series_.cycles))
      continue;
    for (int j = -2; j <= 2; ++j) nearby[count++] = y[std::clamp(at + (lag < 24 ? j / 2 : j * beside), 0, n - 1)];
    if (++taken == 1) values({*std::min_element(&nearby[0], &nearby[5]), *std::max_element(&nearby[0], &nearby[5])});
  }
  std::sort(nearby.begin(), nearby.begin() + count);
  for (const double probability : {0.0, 0.1, 0.3, 0.7, 0.9, 1.0})
    values({quantile_of_sorted(std::span(nearby).first(count), probability)});

  const double slope = full.scale.slope(centre);
  for (const double size : adjusted_sizes_) sizes({slope * size});
  sizes({slope * phase_spread_[step % lag], slope * std::abs(full.season[t] - full.season[n - 1]),
         slope * std::abs(full.season[t + 1] - full.season[t - 1])});
  for (std::size_t i = 0; i < linear_.size(); ++i) {
    for (int h = summed_; h <= step && !linear_[i]->psi.empty(); ++h)
      psi_squares_[i] += linear_[i]->psi[h] * linear_[i]->psi[h];
    sizes({slope * linear_[i]->deviation * std::sqrt(psi_squares_[i])});
  }
  summed_ = step + 1;

  // Training saw no horizons beyond these limits.
  const double h = std::min({step + 1, 1000, 4 * n + 12});
  plain({std::log(h) - 2, 1 / h, std::log1p(h / lag), std::log1p(4 * h / n),
         lag > 1 ? std::cos(2 * std::numbers::pi * ((step + 1) % lag) / lag) : 0,
         series_.has_zero ? mean_of(sorted, is_zero) : 0, std::asinh(std::clamp(series_.sharp[t], -50.0, 50.0))});
  if (!series_.days.empty()) {
    const int day = series_.days[t];
    plain({is_day_off(day, series_.cycles) ? 1.0 : 0.0, is_day_off(day + 1, series_.cycles) ? 1.0 : 0.0,
           is_day_off(day - 1, series_.cycles) ? 1.0 : 0.0, festive(day)});
  }
  return context;
}

}  // namespace nonstat::forecast_detail
