#include "model/local/modes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nonstat::inline model_detail {

Modes::Modes(std::size_t length, Resolution resolution)
    : spacing_(resolution == Resolution::rough ? 1.2 : 0.65),
      slowest_(std::exp(-3 / spacing_) / static_cast<double>(std::max<std::size_t>(length, 50))),
      decays_{0},
      slower_(static_cast<int>(12 / spacing_)) {
  for (int k = 0; slowest_ * std::exp(k * spacing_) < 7 / spacing_; ++k) {
    const double ratio = std::exp(k * spacing_);
    const double rate = slowest_ * ratio;
    decays_.push_back(std::exp(-rate));
    scales_.push_back(spacing_ * rate * decays_.back());
    logs_.push_back(std::log(std::expm1(rate)));
    for (int i = 1; k > 0 && rate < 1 && i <= slower_; ++i) {
      crossings_.push_back(1 / (std::exp(-i * spacing_) + ratio) - 1 / (1 + ratio));
    }
  }
  decays_.push_back(1);
}

void Modes::weights(double d, double* out, int stride) const {
  const double factor = std::sin(std::numbers::pi * d) / std::numbers::pi;
  // The slowest mode also carries the weight of all slower ones, which form a geometric series.
  const double lumped = 1 / -std::expm1(-(1 - d) * spacing_);
  out[0] = d;
  for (std::size_t k = 0; k < scales_.size(); ++k) {
    out[0] -= out[(k + 1) * stride] = factor * scales_[k] * std::exp(-d * logs_[k]) * (k == 0 ? lumped : 1);
  }
  out[(count() - 1) * stride] =
      factor * spacing_ * std::pow(slowest_, 0.5 - d) * std::sqrt(std::max(0.0, slow_variance(d)));
}

// The variance that the slower modes lose by being lumped, with the slowest rate as the unit: that among themselves,
// and twice that shared with each faster mode. A mode of rate x has weight x^(1-d), and two have covariance 1/(x + y).
double Modes::slow_variance(double d) const {
  const double rate_ratio = std::exp(-spacing_);
  const double weight_ratio = std::exp(-(1 - d) * spacing_);
  double apart = 0.5;
  double rate = rate_ratio;
  double weight = weight_ratio;
  for (; rate > 1e-6; rate *= rate_ratio, weight *= weight_ratio) apart += 2 * weight / (1 + rate);
  apart += 2 * weight / (1 - weight_ratio);
  double variance = apart / -std::expm1(-(1 - 2 * d) * spacing_) - 0.5 / ((1 - weight_ratio) * (1 - weight_ratio));

  double faster = 1;
  for (const double* row = crossings_.data(); row < crossings_.data() + crossings_.size(); row += slower_) {
    double shared = row[slower_ - 1] / (1 - weight_ratio);
    for (int i = slower_ - 2; i >= 0; --i) shared = row[i] + weight_ratio * shared;
    faster /= weight_ratio;
    variance += 2 * faster * weight_ratio * shared;
  }
  return variance;
}

}  // namespace nonstat::inline model_detail
