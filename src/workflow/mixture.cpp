#include "workflow/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline workflow_detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double wallace_factor(double df) { return (8 * df + 1) / (8 * df + 3); }

StepLaw::Mass mixture_mass(std::span<const StepLaw> laws, double value) {
  StepLaw::Mass sum{0, 0};
  for (const StepLaw& law : laws) {
    const auto [below, density] = law.mass(value);
    sum.below += law.weight() * below;
    sum.density += law.weight() * density;
  }
  return sum;
}

double mixture_point(std::span<const StepLaw> laws) {
  double point = 0;
  for (const StepLaw& law : laws) point += law.weight() * law.value_at(0);
  const double below = mixture_mass(laws, point).below;
  constexpr double quartile = 0.6744897501960817;
  return below >= 0.25 && below <= 0.75 ? point : mixture_quantile(laws, below < 0.25 ? -quartile : quartile);
}

StepLaw step_law(const Forecaster& forecaster, const Component& component, const PooledPrediction& prediction,
                 int step) {
  const Transform& transform = component.view.transform;
  double bend = infinity;
  if (transform.lambda && forecaster.method == "combined" && forecaster.largest > 0) {
    const double median = transform.invert(prediction.mean[step]);
    bend = std::clamp(median, forecaster.largest, 1e12 * forecaster.largest);
  }
  return {component, forecaster.next_slot() + step, prediction.mean[step],
          std::sqrt(prediction.noise[step] + prediction.doubt[step]), bend};
}

}  // namespace

StepLaw::StepLaw(const Component& component, std::int64_t slot, double location, double scale, double bend)
    : transform_(component.view.transform),
      weight_(component.weight()),
      df_(component.degrees_of_freedom),
      location_(location),
      scale_(scale),
      bend_(bend) {
  const double season = component.view.season(slot);
  if (component.view.multiplicative) {
    factor_ = std::exp(season);
  } else {
    shift_ = season;
  }
  if (std::isinf(bend)) return;
  bend_z_ = transform_.apply(bend);
  bend_slope_ = std::exp(transform_.log_slope(bend));
}

double StepLaw::value_at(double t) const {
  const double z = t == 0 ? location_ : location_ + scale_ * t;
  const bool bent = !std::isinf(bend_) && z > bend_z_;
  return shift_ + factor_ * (bent ? bend_ + (z - bend_z_) / bend_slope_ : transform_.invert(z));
}

double StepLaw::quantile(double z) const {
  if (std::isinf(df_)) return value_at(z);
  const double root = z / wallace_factor(df_);
  return value_at(std::copysign(std::sqrt(df_ * std::expm1(root * root / df_)), z));
}

StepLaw::Mapped StepLaw::map(double value) const {
  const double y = (value - shift_) / factor_;
  if (!transform_.lambda) return {y, 1};
  if (y > bend_) return {bend_z_ + (y - bend_) * bend_slope_, bend_slope_};
  const double z = y > 0 ? transform_.apply(y) : missing;
  return {z, (1 + *transform_.lambda * z) / y};
}

void StepLaw::move_towards(double value, double share) {
  const double z = map(value).z;
  if (std::isfinite(z)) location_ += share * std::clamp(z - location_, -2 * scale_, 2 * scale_);
}

StepLaw::Mass StepLaw::mass(double value) const {
  auto [z, slope] = map(value);
  if (std::isnan(z)) return {0, 0};
  if (!(scale_ > 0)) return {z >= location_ ? 1.0 : 0.0, 0};
  const double t = (z - location_) / scale_;
  double gaussian = t;
  if (!std::isinf(df_)) {
    const double root = std::sqrt(df_ * std::log1p(t * t / df_));
    gaussian = std::copysign(wallace_factor(df_) * root, t);
    slope *= wallace_factor(df_) * (root > 0 ? std::abs(t) / root : 1) / (1 + t * t / df_);
  }
  constexpr double peak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return {normal_cdf(gaussian), peak * std::exp(-gaussian * gaussian / 2) * slope / (scale_ * factor_)};
}

// Newton's method, within the bracket that the components' own quantiles give.
double mixture_quantile(std::span<const StepLaw> laws, double z) {
  double low = infinity;
  double high = -infinity;
  double x = 0;
  for (const StepLaw& law : laws) {
    const double own = law.quantile(z);
    if (std::isnan(own)) return own;
    low = std::min(low, own);
    high = std::max(high, own);
    x += law.weight() * own;
  }
  if (laws.size() == 1 || !(low < high)) return low;
  const double probability = normal_cdf(z);
  const double tail = std::min(probability, 1 - probability);
  high = std::min(high, 1e300);
  for (int iteration = 0; iteration < 1200; ++iteration) {
    if (!(x > low && x < high)) x = low + (high - low) / 2;
    if (x == low || x == high) break;
    const auto [below, density] = mixture_mass(laws, x);
    (below < probability ? low : high) = x;
    const double next = x + (probability - below) / density;
    // One more step squares the error.
    if (std::abs(below - probability) < 1e-4 * tail && next >= low && next <= high) return next;
    x = iteration % 8 == 7 ? missing : next;
  }
  return high;
}

PooledPrediction pool(const Forecaster& forecaster, const Component& component, int horizon) {
  const std::vector<double> zeros(horizon);
  PooledPrediction pooled{zeros, zeros, zeros};
  const auto values = component.view.apply(forecaster.values, forecaster.first);
  const bool allows_for_estimates = !std::isinf(component.degrees_of_freedom);
  const double total = component.weight();
  double weight = 0;
  for (const auto& [model, own_weight] : component.members) {
    Prediction prediction = model->predict({values, forecaster.regressors, forecaster.first}, horizon);
    // The variance of greatest likelihood is too small by the share of the values that the coefficients took up.
    const double n = static_cast<double>(model->summary().observations);
    const double left = n - (model->summary().parameters - 1);
    const double factor = left > 0 ? component.variance_factor * n / left : missing;
    const double share = own_weight / total;
    weight += share;
    for (int h = 0; h < horizon; ++h) {
      const double away = prediction.mean[h] - pooled.mean[h];
      pooled.mean[h] += share / weight * away;
      pooled.doubt[h] += share * away * (prediction.mean[h] - pooled.mean[h]);
      pooled.noise[h] += share * factor * prediction.variance[h];
      if (allows_for_estimates) pooled.doubt[h] += share * factor * prediction.estimation_variance[h];
    }
    if (pooled.psi.empty()) pooled.psi = std::move(prediction.psi);
  }
  return pooled;
}

StepMixture step_mixture(const Forecaster& forecaster, std::span<const PooledPrediction> predictions, int step) {
  std::vector<StepLaw> laws;
  laws.reserve(predictions.size());
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    laws.push_back(step_law(forecaster, forecaster.components[i], predictions[i], step));
  }
  if (laws.size() == 1) return {laws[0].value_at(0), laws};
  const double point = mixture_point(laws);
  // Each law's own spread already holds part of its distance from the truth, so a plain mixture is too wide
  // (Gneiting and Ranjan 2013).
  constexpr double pull = 0.4;
  for (StepLaw& law : laws) law.move_towards(point, pull);
  return {point, std::move(laws)};
}

}  // namespace nonstat::inline workflow_detail
