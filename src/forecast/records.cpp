#include "forecast/records.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "numeric/exponential.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr int longest_replay = 768;
constexpr int phase_origins = 10;
constexpr int long_origins = 4;

constexpr std::size_t padded(std::size_t count) { return (count + 7) / 8 * 8; }

/// How far back the origins at the same phase of the longer cycle lie. A year is tried by weekday and by date.
std::vector<int> long_ages(const Cycles& cycles) {
  std::vector<int> ages;
  for (int k = 1; k <= long_origins && cycles.long_lag() > 0; ++k) {
    ages.push_back(k * cycles.long_lag());
    if (cycles.longer == 0) ages.push_back(static_cast<int>(std::lround(k * cycles.year)));
  }
  return ages;
}

/// How many values each origin withholds, the most first.
std::vector<int> ages_for(const Prepared& series) {
  const int lag = series.cycles.lag();
  const int oldest = series.n - std::min(std::max(lag / 2, 3), (series.n + 1) / 2);
  const int spread = std::min(oldest, std::max(longest_replay * 3 / 2, 3 * lag));
  std::vector<int> ages = long_ages(series.cycles);
  for (int age = 1; age < spread; age += age < 14 ? 1 : age / 7) ages.push_back(age);
  ages.push_back(spread);
  for (int k = 1; k <= phase_origins; ++k) ages.push_back(k * lag);
  std::erase_if(ages, [&](int age) { return age > oldest; });
  std::ranges::sort(ages, std::greater());
  ages.erase(std::ranges::unique(ages).begin(), ages.end());
  return ages;
}

double inverse_cube(double x) { return 1 / (x * x * x); }

}  // namespace

Records::Records(const Prepared& series) : series_(series), stride_(padded(series.horizon)) {
  const std::vector<int> ages = ages_for(series);
  reach_ = std::min(longest_replay, (2 * ages.front() + 2) / 3);
  replayed_ = std::min(reach_, series.horizon);
  std::size_t size = stride_;
  for (const int age : ages) size += padded(std::min(age, replayed_));
  buffer_.resize(size);
  scaled_.resize(size);
  double* place = buffer_.data();
  for (const int age : ages) {
    paths_.push_back({series.n - age, {place, static_cast<std::size_t>(std::min(age, replayed_))}});
    place += padded(paths_.back().values.size());
  }
  paths_.push_back({series.n, {place, static_cast<std::size_t>(series.horizon)}});
  weigh_origins(ages);
  discount_upheavals();
  forecasts_.resize(predictor_count * stride_);
  sums_.resize(record_count * padded(replayed_));
  for (auto& rows : pooled_) rows.resize(replayed_);
}

void Records::weigh_origins(std::span<const int> ages) {
  const std::size_t size = buffer_.size() - stride_;
  for (Values* values : {&targets_, &tempered_, &weights_[0], &weights_[1], &weights_[2], &weights_[3]})
    values->resize(size);
  const int lag = series_.cycles.lag();
  const std::vector<int> long_ago = long_ages(series_.cycles);
  for (std::size_t i = 0; i < ages.size(); ++i) {
    const Path& path = paths_[i];
    // An origin stands for those around it that are not replayed.
    const double around =
        std::min(ages[i] / 6.0 + 1, (ages[i > 0 ? i - 1 : 0] - (i + 1 < ages.size() ? ages[i + 1] : 0) + 1) / 2.0);
    const double at_phase = ages[i] % lag == 0 ? std::pow(0.8, ages[i] / lag) : 0;
    const bool at_long_phase = std::ranges::count(long_ago, ages[i]) > 0;
    const double at_long = at_long_phase ? 2 * std::pow(0.7, 1.0 * ages[i] / series_.cycles.long_lag()) : 0;
    std::size_t at = path.values.data() - buffer_.data();
    for (int step = 0; step < std::ssize(path.values); ++step, ++at) {
      const int t = path.origin + step;
      const double back = series_.n - 1 - t, present = series_.present[t];
      targets_[at] = series_.values[t];
      tempered_[at] = series_.tempered[t];
      weights_[recent_error][at] = present * around * inverse_cube(1 + back / (8 + step));
      weights_[overall_error][at] = present * around * inverse_cube(1 + back / (80 + 4 * step + 4 * lag));
      weights_[phase_error][at] = present * (lag > 1 ? at_phase : around * inverse_cube(1 + back / (25 + 2 * step)));
      weights_[long_error][at] = present * at_long;
    }
  }
}

void Records::discount_upheavals() {
  constexpr double half_weight_at = 6;  // Times the usual error, which is that of two origins in three.
  Values errors, sorted;
  for (int step = 0; step < replayed_; ++step) {
    errors.clear();
    for (std::size_t i = 0; i + 1 < paths_.size() && step < std::ssize(paths_[i].values); ++i) {
      const int origin = paths_[i].origin, t = origin + step;
      errors.push_back(std::abs(series_.tempered[t] - series_.tempered[origin - 1] -
                                (series_.amounts.season[t] - series_.amounts.season[origin - 1])));
    }
    sorted = errors;
    const auto usual = sorted.begin() + 2 * std::ssize(sorted) / 3;
    std::ranges::nth_element(sorted, usual);
    const double limit = half_weight_at * (*usual + 0.5 * series_.recent_change);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      const double ratio = errors[i] / limit, share = 1 / (1 + ratio * ratio * ratio);
      for (const Record record : {recent_error, overall_error, phase_error})
        weights_[record][paths_[i].values.data() - buffer_.data() + step] *= share;
    }
  }
}

void Records::enter(std::string_view name, const View& view) {
  const Scale scale = view.scale;
  const auto place = [&](const Path& path) { return path.values.data() - buffer_.data(); };
  run_on_lanes(8, [&]<class V>() {
    for (const Path& path : paths_) {
      for (std::size_t h = 0, at = place(path); h < padded(path.values.size()); h += width_of<V>, at += width_of<V>) {
        const V x = load<V>(&buffer_[at]) + load<V>(&view.season[path.origin + h]);
        const V below = scale.bend - x;
        store(&scaled_[at], x);
        store(&buffer_[at], below > 0 ? below : V{});
      }
    }
  });
  if (scale.logarithm) decay_in_place(buffer_);
  const double top = std::exp(scale.bend);
  const std::size_t steps = padded(replayed_), k = names_.size();
  std::ranges::fill(sums_, 0);
  run_on_lanes(8, [&]<class V>() {
    const auto value_at = [&](std::size_t at) {
      V y = load<V>(&scaled_[at]);
      if (scale.logarithm) y = top * (y > scale.bend ? 1 + (y - scale.bend) : load<V>(&buffer_[at])) - scale.offset;
      // No path is out of range unless a fit has broken down. This also takes care of NaN.
      constexpr double wild = 1e12;
      return y < wild ? (y > -wild ? y : broadcast<V>(-wild)) : broadcast<V>(wild);
    };
    const auto size = [](V x) { return x < 0 ? -x : x; };
    for (std::size_t h = 0; h < steps; h += width_of<V>) {
      V sums[record_count] = {};
      for (std::size_t i = 0; i + 1 < paths_.size() && h < paths_[i].values.size(); ++i) {
        const std::size_t at = place(paths_[i]) + h;
        const V y = value_at(at), error = y - load<V>(&tempered_[at]), whole = size(y - load<V>(&targets_[at]));
        const V recent = load<V>(&weights_[recent_error][at]);
        sums[recent_error] += recent * size(error);
        sums[recent_bias] += recent * error;
        sums[overall_error] += load<V>(&weights_[overall_error][at]) * size(error);
        sums[phase_error] += load<V>(&weights_[phase_error][at]) * size(error);
        sums[long_error] += load<V>(&weights_[long_error][at]) * whole;
      }
      for (int record = 0; record < record_count; ++record) store(&sums_[record * steps + h], sums[record]);
    }
    for (std::size_t h = 0; h < stride_; h += width_of<V>)
      store(&forecasts_[k * stride_ + h], value_at(place(paths_.back()) + h));
  });
  for (int record = 0; record < record_count; ++record) {
    for (int step = 0; step < replayed_; ++step) pooled_[record][step][k] = sums_[record * steps + step];
  }
  names_.push_back(name);
}

void Records::skip(int count) { names_.resize(names_.size() + count); }

void Records::finish() {
  assert(names_.size() == predictor_count);
  std::array<Row, record_count> sums{};
  std::array<double, record_count> totals{};
  const int lag = series_.cycles.lag();
  for (int step = 0; step < replayed_; ++step) {
    // Nearby distances are pooled, unless that would mix phases that differ.
    const double nearby = step / (step + 4.0), by_phase = lag > 1 ? std::clamp(1 - 12.0 / lag, 0.0, nearby) : nearby;
    for (const Record record : {overall_error, recent_error, recent_bias, phase_error, long_error}) {
      const double keep = record == phase_error || record == long_error ? by_phase : nearby;
      const Values& weights = weights_[record == recent_bias ? recent_error : record];
      double& total = totals[record] *= keep;
      for (std::size_t i = 0; i + 1 < paths_.size() && step < std::ssize(paths_[i].values); ++i)
        total += weights[paths_[i].values.data() - buffer_.data() + step];
      // A record of few errors leans on a broader one. With none at all, the series is taken to wander.
      const double prior = record == phase_error || record == long_error ? 0.1 : 1e-9;
      Row& row = pooled_[record][step];
      Row broader = record == recent_bias ? Row{} : pooled_[record == long_error ? phase_error : overall_error][step];
      if (record == overall_error) broader.fill(total > 0 ? 0 : series_.change * std::sqrt(step + 1));
      for (int k = 0; k < predictor_count; ++k) {
        sums[record][k] = keep * sums[record][k] + row[k];
        row[k] = (sums[record][k] + prior * broader[k]) / (total + prior);
      }
      if (record == overall_error) evidence_.push_back(total * (1 - keep));
    }
  }
}

}  // namespace nonstat::forecast_detail
