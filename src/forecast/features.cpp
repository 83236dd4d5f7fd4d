#include "forecast/features.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

#include "nonstat/numeric/sums.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {
namespace {

std::array<LinearErrors, 2> run_predictors(const Prepared& series, Records& records, LeftOut left_out) {
  add_levels(series, records);
  add_same_phase(series, records, uses(left_out, Kind::same_phase));
  add_trends(series, records, uses(left_out, Kind::trends));
  add_changes(series, records, uses(left_out, Kind::changes));
  std::array errors{add_wiener(series, records, uses(left_out, Kind::wiener)),
                    add_arima(series, records, uses(left_out, Kind::arima))};
  add_analogues(series, records, uses(left_out, Kind::analogues));
  add_regressions(series, records, uses(left_out, Kind::regression));
  records.finish();
  return errors;
}

/// The mean absolute error of the best of a few exact laws: a constant, a line, a fixed season, and both. It is zero
/// for a series that obeys one, whose forecast is then exact. With few values that may be chance.
double lawless_size(const Prepared& series) {
  const Values& y = series.values;
  const int lag = series.cycles.lag();
  double least = series.change;
  for (const auto& [first, second] : {std::pair(1, 1), {lag, 0}, {lag, 1}}) {
    const int count = series.n - first - second;
    if (count < 1) continue;
    const double sum = sum_of(count, [&](std::size_t t) {
      return std::abs(y[t + first + second] - y[t + second] - (second > 0 ? y[t + first] - y[t] : 0));
    });
    least = std::min(least, sum / count + series.change * std::pow(0.2, count));
  }
  return std::min(least, series.recent_change);
}

/// To seven digits, in arithmetic alone, so that it runs on lanes and has the same bits everywhere.
float logarithm(float x) {
  constexpr std::int32_t root_half = 0x3f3504f3;
  const std::int32_t exponent = (std::bit_cast<std::int32_t>(x) - root_half) >> 23;
  const auto mantissa = std::bit_cast<float>(std::bit_cast<std::int32_t>(x) - exponent * (1 << 23));
  const float z = (mantissa - 1) / (mantissa + 1), square = z * z;
  return 2 * z * (1 + square * (1.0F / 3 + square * (0.2F + square / 7))) +
         static_cast<float>(exponent) * std::numbers::ln2_v<float>;
}

double within(double x, double low, double high) { return x < high ? (x > low ? x : low) : high; }

template <std::size_t size>
float* put_values(const std::array<double, size>& values, double centre, double per_spread, float* __restrict out) {
  constexpr double farthest = 1e4;
  for (std::size_t k = 0; k < size; ++k)
    out[k] = static_cast<float>(within((values[k] - centre) * per_spread, -farthest, farthest));
  for (std::size_t k = 0; k < size; ++k) {
    const float third = std::abs(out[k]) / 3;
    out[k] = std::copysign(3 * logarithm(third + std::sqrt(third * third + 1)), out[k]);
  }
  return out + size;
}

template <std::size_t size>
float* put_sizes(const std::array<double, size>& sizes, double per_spread, double most, float* __restrict out) {
  constexpr double least = 0.03;
  for (std::size_t k = 0; k < size; ++k)
    out[k] = static_cast<float>(within(least + sizes[k] * per_spread, least, most));
  for (std::size_t k = 0; k < size; ++k) out[k] = logarithm(out[k]);
  return out + size;
}

}  // namespace

Features::Features(const Prepared& series, LeftOut left_out)
    : series_(series),
      records_(series),
      linear_(run_predictors(series, records_, left_out)),
      context_(series, linear_[0], linear_[1]),
      least_spread_((0.07 + 0.6 * series.zero_share * series.zero_share) * lawless_size(series) +
                    1e-15 * std::abs(series.values.back()) + 1e-100),
      start_level_(series.full.adjusted.back()),
      range_(std::ranges::max(series.values) - std::ranges::min(series.values)) {
  for (int k = 0; k < predictor_count; ++k) applies_[k] = records_.names()[k].empty() ? 0 : 1;
}

void Features::records_at(int step, std::array<Row, record_count>& errors) const {
  const int last = records_.reach() - 1, lag = series_.cycles.lag();
  for (int record = 0; record < record_count; ++record)
    errors[record] = records_.at(static_cast<Record>(record), std::min(step, last));
  if (step <= last) return;
  // Beyond the replays, errors go on growing by the power of the distance that the best have grown by.
  const auto best = [&](int at) {
    double least = INFINITY;
    for (int k = 0; k < predictor_count; ++k)
      least = applies_[k] > 0 ? std::min(least, records_.at(overall_error, at)[k]) : least;
    return least + least_spread_;
  };
  const int early = last / 4;
  const double run = std::log((last + 1.0) / (early + 1));
  const double power = std::clamp((std::log(best(last) / best(early)) + 0.5) / (run + 1), 0.0, 0.9);
  const int in_phase = step - (step - last + lag - 1) / lag * lag;
  errors[phase_error] = in_phase >= 0 ? records_.at(phase_error, in_phase) : errors[overall_error];
  errors[long_error] = errors[phase_error];
  const double growth = std::pow((step + 1.0) / (last + 1), power);
  for (Row& row : errors) {
    for (double& error : row) error *= growth;
  }
}

Frame Features::frame_of(const Row& values, const std::array<Row, record_count>& errors, double start,
                         Row& weights) const {
  Row blend;
  for (int k = 0; k < predictor_count; ++k) {
    blend[k] = 0.3 * errors[recent_error][k] + 0.35 * errors[overall_error][k] + 0.2 * errors[phase_error][k] +
               0.15 * errors[long_error][k] + least_spread_ + (1 - applies_[k]) * 1e100;
  }
  const double best = std::ranges::min(blend);
  for (int k = 0; k < predictor_count; ++k) {
    const double ratio = best / blend[k], cube = ratio * ratio * ratio;
    weights[k] = applies_[k] * cube * cube;
  }
  const double total = sum_of(predictor_count, [&](std::size_t k) { return weights[k]; });
  for (double& weight : weights) weight /= total;
  Frame frame{start, sum_of(predictor_count, [&](std::size_t k) { return weights[k] * blend[k]; })};
  // A few steps towards the weighted median, from a forecast that no single value can carry far.
  for (int round = 0; round < 3; ++round) {
    Row pull;
    for (int k = 0; k < predictor_count; ++k)
      pull[k] = weights[k] / (std::abs(values[k] - frame.centre) + 2 * frame.spread);
    frame.centre += sum_of(predictor_count, [&](std::size_t k) { return pull[k] * (values[k] - frame.centre); }) /
                    sum_of(predictor_count, [&](std::size_t k) { return pull[k]; });
  }
  return frame;
}

Frame Features::next(int step, std::span<float, feature_count> row) {
  Row values, weights;
  std::array<Row, record_count> errors;
  for (int k = 0; k < predictor_count; ++k) values[k] = records_.forecast(k, step);
  records_at(step, errors);
  const View& full = series_.full;
  Frame frame = frame_of(values, errors, full.scale.invert(start_level_ + full.season[series_.n + step]), weights);
  Context context = context_.next(step, frame.centre);
  const double disagreement = sum_of(predictor_count, [&](std::size_t k) {
    return weights[k] * std::min(std::abs(values[k] - frame.centre), range_);
  });
  // After a value without precedent, the records say nothing of the spread.
  frame.spread += 0.1 * disagreement;
  const int last = std::min(step, records_.reach() - 1);
  context.sizes.rbegin()[0] = disagreement;
  context.sizes.rbegin()[1] = least_spread_;
  context.plain.rbegin()[0] = std::log(std::min((step + 1.0) / (last + 1), 12.0));
  context.plain.rbegin()[1] = std::log(0.3 + records_.evidence(last)) - 2;
  context.plain.rbegin()[2] =
      std::log(predictor_count * sum_of(predictor_count, [&](std::size_t k) { return weights[k] * weights[k]; }));

  run_on_lanes(8, [&]<class V>() {
    const double per_spread = 1 / frame.spread;
    float* out = put_values(values, frame.centre, per_spread, row.data());
    for (const Record record : {recent_error, overall_error, phase_error, long_error})
      out = put_sizes(errors[record], per_spread, 20, out);
    out = put_values(errors[recent_bias], 0, per_spread, out);
    out = put_values(context.values, frame.centre, per_spread, out);
    out = put_sizes(context.sizes, per_spread, 1000, out);
    std::ranges::copy(context.plain, out);
  });
  for (int k = 0; k < predictor_count; ++k) {
    if (applies_[k] > 0) continue;
    for (int block = 0; block < predictor_blocks; ++block) row[block * predictor_count + k] = 0;
    row[(1 + recent_error) * predictor_count + k] = skipped_error;
  }
  return frame;
}

}  // namespace nonstat::forecast_detail
