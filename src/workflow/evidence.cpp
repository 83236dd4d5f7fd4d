#include "workflow/evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "numeric/log_product.hpp"

namespace nonstat::inline workflow_detail {
namespace {

/// Sets the variance factor and the degrees of freedom. The variance is followed by exponential smoothing at several
/// rates, which are averaged by how well each predicted the squared residuals.
void set_noise_level(Component& component, std::span<const double> residuals, double seasonal_terms) {
  const FitSummary& fit = component.members.front().model->summary();
  std::vector<double> squares;
  double mean = 0;
  for (const double residual : residuals) {
    if (!std::isnan(residual)) mean += squares.emplace_back(residual * residual);
  }
  const auto n = static_cast<double>(squares.size());
  mean /= n;
  // Seasonal profiles take noise out of the residuals, and bring their own error to the forecast. Their terms are
  // shrunk, so each counts as half.
  const double taken = std::min(seasonal_terms, 0.8 * n);
  const double df = std::max(1.0, n - taken - (fit.parameters - 1));
  component.variance_factor = (n + taken / 2) / (n - taken / 2);
  component.degrees_of_freedom = df;
  if (!(mean > 0) || n < 8) return;

  constexpr double anchor = 0.2;  // The share that the overall variance keeps, so that a calm spell cannot zero it.
  constexpr std::array rates{0.0, 0.02, 0.05, 0.1, 0.2};
  std::array<double, rates.size()> level{};
  std::array<double, rates.size()> deviance{};
  for (std::size_t i = 0; i < rates.size(); ++i) {
    // The score is that of Student's t on 7 degrees of freedom, so that one wild value does not decide.
    LogProduct scales;
    LogProduct misfits;
    level[i] = 1;
    for (const double square : squares) {
      const double variance = (1 - anchor) * level[i] + anchor;
      scales.multiply(variance);
      misfits.multiply(1 + square / (5 * mean * variance));
      level[i] += rates[i] * (square / mean - level[i]);
    }
    level[i] = (1 - anchor) * level[i] + anchor;
    deviance[i] = scales.value() + 8 * misfits.value();
  }
  const double least = std::ranges::min(deviance);
  double total = 0;
  double factor = 0;
  double doubt = 0;  // 1/df
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double weight = std::exp((least - deviance[i]) / 2);
    total += weight;
    factor += weight * level[i];
    doubt += weight * rates[i] / 2;
  }
  component.variance_factor *= factor / total;
  component.degrees_of_freedom = 1 / (1 / df + doubt / total);
}

/// -2 log-likelihood of the values in the `common` slots on the user's scale, plus twice the parameters.
double criterion(const Proposal& proposal, std::span<const double> residuals, std::span<const std::size_t> common,
                 double log_values, const Forecaster& forecaster) {
  const View& view = proposal.component.view;
  const FitSummary& fit = proposal.component.members.front().model->summary();
  const auto n = static_cast<double>(common.size());
  double squares = 0;
  double seasons = 0;
  for (const std::size_t t : common) {
    squares += residuals[t] * residuals[t];
    if (view.multiplicative) seasons += view.season(forecaster.first + static_cast<std::int64_t>(t));
  }
  if (!(fit.sigma2 > 0 && squares > 0)) return -std::numeric_limits<double>::infinity();
  // The log slope of a Box-Cox transform is linear in the logarithm of the value, so their mean is all it needs.
  const double log_slopes = n * view.transform.log_slope(std::exp((log_values - seasons) / n)) - seasons;
  // What the likelihood has beyond its sum of squares is the log-determinant: the price of not knowing the start.
  const double start = -2 * fit.log_likelihood - fit.observations * (std::log(2 * std::numbers::pi * fit.sigma2) + 1);
  return n * std::log(squares / n) - 2 * log_slopes + start + 2 * (fit.parameters + proposal.extra_parameters);
}

}  // namespace

std::vector<Component> weigh(std::vector<Proposal> proposals, const Forecaster& forecaster) {
  std::vector<std::vector<double>> residuals;
  residuals.reserve(proposals.size());
  for (const Proposal& proposal : proposals) residuals.push_back(forecaster.residuals(proposal.component));
  std::vector<std::size_t> common;
  double log_values = 0;
  for (std::size_t t = 0; t < forecaster.values.size(); ++t) {
    if (std::ranges::any_of(residuals, [&](const auto& own) { return std::isnan(own[t]); })) continue;
    common.push_back(t);
    if (forecaster.values[t] > 0) log_values += std::log(forecaster.values[t]);
  }

  std::vector<double> weights(proposals.size());
  for (std::size_t i = 0; i < proposals.size() && common.size() > 2; ++i) {
    weights[i] = criterion(proposals[i], residuals[i], common, log_values, forecaster);
  }
  // Bayes would use exp(-gap/2), and bet all on one model. That is right only if one of them is true, and the fit one
  // step ahead says little of the far steps. So small gaps hardly count here, and large ones decide. In a short
  // series a gap is much a matter of luck, and in a long one 2% of the squared error is still no reason to choose.
  const auto n = static_cast<double>(common.size());
  const double telling_gap = 2000 / n + 0.02 * n;
  const double best = std::ranges::min(weights);
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    const double gap = weights[i] == best ? 0 : (weights[i] - best) / telling_gap;
    weights[i] = proposals[i].prior * std::exp(-gap * gap);
  }
  const double negligible = 0.02 * std::ranges::max(weights);
  double total = 0;
  for (const double weight : weights) total += weight >= negligible ? weight : 0;

  std::vector<Component> components;
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    if (weights[i] < negligible) continue;
    Component& component = components.emplace_back(std::move(proposals[i].component));
    for (Member& member : component.members) member.weight *= weights[i] / total;
    set_noise_level(component, residuals[i], proposals[i].extra_parameters);
  }
  std::ranges::stable_sort(components, std::greater(), &Component::weight);
  return components;
}

}  // namespace nonstat::inline workflow_detail
