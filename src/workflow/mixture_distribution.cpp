#include "workflow/mixture_distribution.hpp"

#include <cmath>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline workflow_detail {
namespace {

std::vector<double> standardised(std::vector<double> residuals) {
  std::erase_if(residuals, [](double residual) { return std::isnan(residual); });
  Deviations centred = deviations(residuals);
  if (!(centred.sum_of_squares > 0)) return {};
  const double deviation = std::sqrt(centred.sum_of_squares / static_cast<double>(centred.present));
  for (double& value : centred.values) value /= deviation;
  return centred.values;
}

/// What a path needs of one component.
struct Source {
  double df;
  std::span<const double> psi;
  std::span<const double> shocks;
  std::vector<StepLaw> laws;
  std::vector<double> noise_loading;  ///< By step, in scales of its law.
  std::vector<double> doubt_loading;
};

std::vector<double> draw(std::span<const Source> sources, Random& random) {
  const Source* source = sources.data();
  for (double left = random.uniform(); (left -= source->laws[0].weight()) > 0 && source != &sources.back();) ++source;
  const std::size_t horizon = source->laws.size();
  std::vector<double> shocks(horizon);
  for (double& shock : shocks) {
    shock = source->shocks.empty() ? random.normal() : source->shocks[random.index(source->shocks.size())];
  }
  const double level =
      std::isinf(source->df) ? 1 : std::sqrt(source->df / chi_squared_quantile(random.uniform(), source->df));
  const double doubt = random.normal();
  std::vector<double> path = convolve(source->psi, shocks);
  path.resize(horizon);
  for (std::size_t h = 0; h < horizon; ++h) {
    path[h] = source->laws[h].value_at(level * (source->noise_loading[h] * path[h] + source->doubt_loading[h] * doubt));
  }
  return path;
}

}  // namespace

MixtureDistribution::MixtureDistribution(const Forecaster& forecaster, int horizon, bool bootstrap)
    : models_{.method = forecaster.method,
              .components = forecaster.components,
              .first = forecaster.next_slot(),
              .largest = forecaster.largest} {
  for (const Component& component : forecaster.components) {
    predictions_.push_back(pool(forecaster, component, horizon));
    if (bootstrap) shocks_.push_back(standardised(forecaster.residuals(component)));
  }
}

double MixtureDistribution::quantiles(int step, std::span<const double> scores, std::span<double> values) const {
  const auto [point, laws] = step_mixture(models_, predictions_, step);
  for (std::size_t i = 0; i < scores.size(); ++i) values[i] = mixture_quantile(laws, scores[i]);
  return point;
}

Distribution::Sampler MixtureDistribution::sampler() const {
  std::vector<Source> sources;
  for (std::size_t i = 0; i < predictions_.size(); ++i) {
    const PooledPrediction& prediction = predictions_[i];
    Source& source = sources.emplace_back(models_.components[i].degrees_of_freedom, prediction.psi);
    if (!shocks_.empty()) source.shocks = shocks_[i];
    double squares = 0;
    for (std::size_t h = 0; h < prediction.mean.size(); ++h) {
      squares += source.psi[h] * source.psi[h];
      const double variance = prediction.noise[h] + prediction.doubt[h];
      const double noise_share = variance > 0 ? prediction.noise[h] / variance : 1;
      source.noise_loading.push_back(std::sqrt(noise_share / squares));
      source.doubt_loading.push_back(std::sqrt(1 - noise_share));
    }
  }
  for (int step = 0; step < steps(); ++step) {
    const auto laws = step_mixture(models_, predictions_, step).laws;
    for (std::size_t i = 0; i < laws.size(); ++i) sources[i].laws.push_back(laws[i]);
  }
  return [sources = std::move(sources)](Random& random) { return draw(sources, random); };
}

}  // namespace nonstat::inline workflow_detail
