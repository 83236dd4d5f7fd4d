#include "workflow/paths.hpp"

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

}  // namespace

PathDrawer::PathDrawer(const Forecaster& forecaster, std::span<const PooledPrediction> predictions, bool bootstrap) {
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const Component& component = forecaster.components[i];
    const PooledPrediction& prediction = predictions[i];
    Source source{.df = component.degrees_of_freedom, .psi = prediction.psi};
    double squares = 0;
    for (std::size_t h = 0; h < prediction.mean.size(); ++h) {
      squares += source.psi[h] * source.psi[h];
      const double variance = prediction.noise[h] + prediction.doubt[h];
      const double noise_share = variance > 0 ? prediction.noise[h] / variance : 1;
      source.noise_loading.push_back(std::sqrt(noise_share / squares));
      source.doubt_loading.push_back(std::sqrt(1 - noise_share));
    }
    if (bootstrap) source.shocks = standardised(forecaster.residuals(component));
    sources_.push_back(std::move(source));
  }
  for (std::size_t h = 0; h < predictions.front().mean.size(); ++h) {
    const auto laws = step_mixture(forecaster, predictions, static_cast<int>(h)).laws;
    for (std::size_t i = 0; i < laws.size(); ++i) sources_[i].laws.push_back(laws[i]);
  }
}

std::vector<double> PathDrawer::draw(Random& random) const {
  const Source* source = sources_.data();
  for (double left = random.uniform(); (left -= source->laws[0].weight()) > 0 && source != &sources_.back();) ++source;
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

}  // namespace nonstat::inline workflow_detail
