#include "forecast/step_quantiles.hpp"

#include <algorithm>

#include "nonstat/numeric/sums.hpp"

namespace nonstat::forecast_detail {

StepQuantiles::StepQuantiles(const Prepared& series, const Records& records)
    : series_(series),
      records_(records),
      judged_(std::max({records.reach(), 24, 2 * series.cycles.lag(), series.cycles.long_lag()})),
      cycle_(series.cycles.longer > 0 ? series.cycles.long_lag() : series.cycles.lag()),
      range_(std::ranges::max(series.values) - std::ranges::min(series.values)) {
  knots_.reserve(series.horizon);
}

// The rule judges each step by itself, so its tails jitter. Each gap between quantiles is therefore averaged with that
// of the step before, unless the two steps differ as much as night and day.
void StepQuantiles::steady(Knots& quantiles) {
  constexpr std::size_t tail_gaps = 5;
  constexpr double tail_keep = 0.8, middle_keep = 0.2, unlike = 0.7;
  const auto step = static_cast<double>(knots_.size());
  const std::size_t count = quantiles.size() - 1;
  Knots gaps{};
  double ratio = 1;
  for (std::size_t i = 0; i < count; ++i) {
    gaps[i] = std::max(quantiles[i + 1] - quantiles[i], 1e-6);
    if (step > 0 && i >= 3 && i + 3 < count) ratio *= gaps[i] / gaps_[i];
  }
  const double change = std::log(ratio) / static_cast<double>(count - 6) / unlike,
               alike = 1 / (1 + change * change * change * change);
  for (std::size_t i = 0; i < count; ++i) {
    const double keep =
        alike * std::min(i < tail_gaps || i + tail_gaps >= count ? tail_keep : middle_keep, step / (step + 2));
    gaps_[i] = keep * gaps_[i] + (1 - keep) * gaps[i];
  }
  quantiles[median_knot] = 0;
  for (std::size_t i = 1; i <= median_knot; ++i) {
    quantiles[median_knot - i] = quantiles[median_knot - i + 1] - gaps_[median_knot - i];
    quantiles[median_knot + i] = quantiles[median_knot + i - 1] + gaps_[median_knot + i - 1];
  }
}

// On a history unlike any that it was trained on, the rule may spread the quantiles absurdly. So their standard
// deviation is at most the range of the values, times a factor that grows with the distance ahead.
void StepQuantiles::push(double median, double spread, const Knots& shape) {
  const auto step = static_cast<double>(knots_.size());
  const double most = range_ * (1 + (3 + 2 * step) / series_.n) + std::abs(median - series_.values.back());
  Knots& knots = knots_.emplace_back();
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double limit = most * std::abs(knot_scores()[i]);
    knots[i] = series_.unit * (median + std::clamp(spread * shape[i], -limit, limit));
  }
}

void StepQuantiles::add(const Frame& frame, Verdict verdict) {
  const double median = frame.centre + frame.spread * verdict.quantiles[median_knot];
  steady(verdict.quantiles);
  if (std::ssize(knots_) >= judged_ - cycle_) {
    last_cycle_.push_back({median, verdict.quantiles});
    std::ranges::transform(far_weights_, verdict.weights, far_weights_.begin(), std::plus());
  }
  std::ranges::transform(weights_, verdict.weights, weights_.begin(), std::plus());
  push(median, frame.spread, verdict.quantiles);
  if (std::ssize(knots_) < judged_) return;
  // Far out, a predictor of hardly any weight can be wild enough to matter.
  constexpr double least_weight = 0.01;
  for (double& weight : far_weights_) weight = std::max(0.0, weight / cycle_ - least_weight);
  const double total = sum_of(predictor_count, [&](std::size_t k) { return far_weights_[k]; });
  for (double& weight : far_weights_) weight /= total;
  for (int i = 0; i < cycle_; ++i) last_cycle_[i].shift -= far_mean(judged_ - cycle_ + i);
}

double StepQuantiles::far_mean(int step) const {
  return sum_of(predictor_count,
                [&](std::size_t k) { return far_weights_[k] * records_.forecast(static_cast<int>(k), step); });
}

void StepQuantiles::add_far(const Frame& frame) {
  const int step = static_cast<int>(knots_.size());
  const auto& [shift, shape] = last_cycle_[(step - judged_) % cycle_];
  std::ranges::transform(weights_, far_weights_, weights_.begin(), std::plus());
  push(far_mean(step) + shift, frame.spread, shape);
}

}  // namespace nonstat::forecast_detail
