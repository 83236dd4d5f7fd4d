#include "covariance/markov_blocks.hpp"

#include <algorithm>
#include <numbers>

#include "covariance/kernel.hpp"
#include "numeric/exponential.hpp"

namespace nonstat::inline covariance_detail {
namespace {

/// The semivariance of power-law noise is (sin πd / π) ∫ (1 - exp(-λh)) exp(-λd) (1 - exp(-λ))^-2d dλ. The trapezoid
/// rule in log λ turns it into exponentials. Those too slow to decay within the record add up to a walk, and those
/// that decay within a step to one block.
void add_power_law(std::vector<Block>& blocks, const Term& term, double step, double steps) {
  constexpr double spacing = 1.4, fastest = 3;
  const double d = *term.d, scale = *term.sill * std::sin(std::numbers::pi * d) / std::numbers::pi * spacing;
  const auto weight = [&](double rate) {
    return scale * rate * std::exp(-rate * d) * std::pow(-std::expm1(-rate), -2 * d);
  };
  double instant = 0;
  for (int k = 1; k < 8; ++k) instant += weight(fastest * std::exp(k * spacing));
  blocks.push_back({Block::Kind::exponential, 1, instant, fastest * std::exp(spacing) / step});
  double rate = fastest;
  for (; rate * steps > 0.1; rate *= std::exp(-spacing)) {
    blocks.push_back({Block::Kind::exponential, 1, weight(rate), rate / step});
  }
  const double slope = weight(rate) * rate / -std::expm1(-spacing * (2 - 2 * d));
  if (term.drift_degree() >= 0) return blocks.push_back({Block::Kind::walk, 1, 2 * slope, 1 / step});
  const double rest = weight(rate) / -std::expm1(-spacing * (1 - 2 * d));
  blocks.push_back({Block::Kind::exponential, 1, rest, slope / rest / step});
}

}  // namespace

std::vector<Block> blocks_of(const Covariance& covariance, const Sites& sites) {
  using enum Block::Kind;
  std::vector<Block> blocks;
  for (const Term& term : covariance.terms) {
    const double sill = *term.sill, rate = 1 / term.range.value_or(1);
    const int order = term.family == Family::matern ? static_cast<int>(term.nu) : 0;
    if (term.family == Family::exponential || term.family == Family::matern) {
      blocks.push_back({std::array{exponential, matern32, matern52}[order], order + 1, sill, rate});
    } else if (term.family == Family::linear) {
      blocks.push_back({walk, 1, sill, rate});
    } else if (term.family == Family::cubic) {
      blocks.push_back({integrated_walk, 2, sill, rate});
    } else if (term.family == Family::power_law) {
      add_power_law(blocks, term, sites.step, 1 + (sites.times.back() - sites.times.front()) / sites.step);
    }
    for (int k = 1; term.family == Family::periodic && k <= term.harmonics; ++k) {
      blocks.push_back({rotation, 2, sill * harmonic_weight(term, k), rate, 2 * std::numbers::pi * k / term.period});
    }
  }
  if (blocks.empty()) blocks.push_back({walk, 1, 0, 0});
  for (std::size_t b = 1; b < blocks.size(); ++b) blocks[b].first = blocks[b - 1].first + blocks[b - 1].size;
  return blocks;
}

void Intervals::find_decays(std::size_t index) {
  decays_.resize(blocks_.size() * batch);
  const std::size_t first = std::max<std::size_t>(index * batch, 1),
                    last = std::min((index + 1) * batch, times_.size());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    double* const decays = &decays_[b * batch + first % batch];
    const double rate = blocks_[b].rate;
    for (std::size_t t = first; t < last; ++t) decays[t - first] = rate * (times_[t] - times_[t - 1]);
  }
  decay_in_place(decays_);
  batch_index_ = index;
}

}  // namespace nonstat::inline covariance_detail
