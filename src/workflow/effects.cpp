#include "workflow/effects.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/arima/extrapolate.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline workflow_detail {
namespace {

/// A standard deviation that a quarter of wild values do not move.
double robust_deviation(std::span<const double> residuals) {
  std::vector<double> sizes;
  for (const double residual : residuals) {
    if (!std::isnan(residual)) sizes.push_back(std::abs(residual));
  }
  if (sizes.empty()) return 0;
  const auto place = sizes.begin() + static_cast<std::ptrdiff_t>(0.7 * static_cast<double>(sizes.size() - 1));
  std::ranges::nth_element(sizes, place);
  return *place / 1.036;
}

class Detector {
 public:
  Detector(const ArimaModel& model, const History& history, const std::vector<Effect>& known)
      : model_(model), values_(history.values), residuals_(model.residuals(history)) {
    const auto n = static_cast<double>(count_present(values_));
    // Noise alone seldom passes sqrt(2 log n); the rest allows for tails that are heavier than Gaussian.
    critical_ = std::sqrt(2 * std::log(n)) + 2 + 20 / n;
    if (n < 12) critical_ *= 2;  // So few values hardly tell the size of the noise.
    double size = 0;
    for (const double value : values_) size = std::max(size, std::abs(value));
    rounding_ = 1e-9 * size;
    for (const Effect& effect : known) remove(measure(effect.slot, effect.lasting), -effect.size);
  }

  std::vector<Effect> run() {
    const double deviation = std::max(rounding_, robust_deviation(residuals_));
    const auto large = [&](std::size_t t) { return std::abs(residuals_[t]) > 0.5 * critical_ * deviation; };
    std::vector<std::size_t> suspects;
    for (std::size_t t = 0; t < residuals_.size(); ++t) {
      if (large(t)) suspects.push_back(t);
    }
    std::ranges::stable_sort(suspects, std::greater(), [&](std::size_t t) { return std::abs(residuals_[t]); });
    suspects.resize(std::min(suspects.size(), 12 + residuals_.size() / 20));

    std::vector<Effect> effects;
    std::vector<bool> taken(residuals_.size());
    for (const std::size_t t : suspects) {
      auto effect = large(t) ? explain(t) : std::nullopt;
      if (!effect || taken[effect->slot]) continue;
      taken[effect->slot] = true;
      remove(*effect, effect->size);
      effects.push_back(std::move(*effect));
    }
    share_out(effects);
    std::ranges::sort(effects, {}, &Effect::slot);
    for (std::size_t first = 0; first < effects.size(); ++first) turn_episode_to_spikes(effects, first);
    share_out(effects);
    return effects;
  }

 private:
  /// Effects whose traces overlap share what they explain.
  void share_out(std::vector<Effect>& effects) {
    for (int sweep = 0; sweep < 12 && effects.size() > 1; ++sweep) {
      for (Effect& effect : effects) {
        const double more = fitted_size(effect);
        remove(effect, more);
        effect.size += more;
      }
    }
  }

  /// Shifts from `first` on that mostly undo each other within a few steps are an episode, such as a strike or a
  /// lockdown. Each value of it is then a spike.
  void turn_episode_to_spikes(std::vector<Effect>& effects, std::size_t first) {
    constexpr std::size_t longest_episode = 8;
    const std::size_t begin = effects[first].slot;
    std::vector<double> level(longest_episode + 1);
    double net = 0;
    double depth = 0;
    std::size_t last = first;
    for (std::size_t i = first;
         effects[first].lasting && i < effects.size() && effects[i].slot <= begin + longest_episode; ++i) {
      const std::size_t from = effects[i].slot - begin;
      for (std::size_t t = from; t < (effects[i].lasting ? level.size() : from + 1); ++t) level[t] += effects[i].size;
      if (!effects[i].lasting) continue;
      depth = std::max(depth, std::abs(net += effects[i].size));
      if (std::abs(net) < 0.6 * depth) last = i;
    }
    if (last == first) return;
    std::vector<Effect> spikes;
    for (std::size_t i = first; i <= last; ++i) remove(effects[i], -effects[i].size);
    for (std::size_t t = begin; t < effects[last].slot; ++t) {
      if (std::isnan(values_[t])) continue;
      Effect& spike = spikes.emplace_back(measure(t, false));
      remove(spike, spike.size = level[t - begin]);
      spike.score = effects[first].score;
    }
    const auto place = effects.begin() + static_cast<std::ptrdiff_t>(first);
    effects.insert(effects.erase(place, place + static_cast<std::ptrdiff_t>(last - first + 1)), spikes.begin(),
                   spikes.end());
  }

  [[nodiscard]] Window around(std::size_t t, std::size_t reach) const {
    return {t - std::min(t, reach), std::min(values_.size(), t + reach + 1)};
  }

  [[nodiscard]] double fitted_size(const Effect& effect) const {
    double product = 0;
    for (std::size_t i = 0; i < effect.trace.size(); ++i) {
      if (effect.trace[i] != 0) product += effect.trace[i] * residuals_[effect.window.begin + i];
    }
    return effect.energy > 1e-6 ? product / effect.energy : 0;
  }

  void remove(const Effect& effect, double size) {
    for (std::size_t i = 0; i < effect.trace.size(); ++i) residuals_[effect.window.begin + i] -= size * effect.trace[i];
  }

  /// Only a window is filtered, so that many effects in a long series cost no more than its length.
  [[nodiscard]] Effect measure(std::size_t slot, bool lasting) const {
    Effect effect{slot, lasting, around(slot, 60 + 12 * model_.order().period)};
    std::vector<double> pattern;
    for (std::size_t t = effect.window.begin; t < effect.window.end; ++t) {
      pattern.push_back(std::isnan(values_[t]) ? missing : t == slot || (lasting && t > slot) ? 1 : 0);
    }
    effect.trace = extrapolate(model_.order(), model_.arma(), std::move(pattern), 0, Wanted::residuals).residuals;
    for (std::size_t i = 0; i < effect.trace.size(); ++i) {
      if (std::isnan(effect.trace[i] + residuals_[effect.window.begin + i])) effect.trace[i] = 0;
      effect.energy += effect.trace[i] * effect.trace[i];
    }
    effect.size = fitted_size(effect);
    effect.score = std::abs(effect.size) * std::sqrt(effect.energy);
    return effect;
  }

  /// The effect that best explains a large residual, if it is clear. The differences echo it into later residuals.
  std::optional<Effect> explain(std::size_t t) {
    Effect best = measure(t, false);
    const std::size_t period = model_.order().seasonal_d * model_.order().period;
    for (const std::size_t lag : {std::size_t{0}, std::size_t{1}, period, period + 1}) {
      if (lag > t || std::isnan(values_[t - lag])) continue;
      for (const bool lasting : {false, true}) {
        if (lasting ? t - lag < 2 : lag == 0) continue;
        Effect effect = measure(t - lag, lasting);
        if (effect.score > best.score * (1 + 1e-6)) best = std::move(effect);
      }
      if (lag == 1 && period == 0) break;
    }
    remove(best, best.size);
    const double deviation = std::max({rounding_, robust_deviation(best.window.of(residuals_)),
                                       robust_deviation(around(best.slot, 15).of(residuals_))});
    remove(best, -best.size);
    best.score /= deviation;
    return best.score > critical_ ? std::optional(std::move(best)) : std::nullopt;
  }

  const ArimaModel& model_;
  std::span<const double> values_;
  std::vector<double> residuals_;
  double critical_;
  double rounding_;
};

}  // namespace

std::vector<Effect> find_effects(const ArimaModel& model, const History& history, const std::vector<Effect>& known) {
  return Detector(model, history, known).run();
}

}  // namespace nonstat::inline workflow_detail
