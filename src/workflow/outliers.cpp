#include "nonstat/workflow/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/arima/extrapolate.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/window.hpp"
#include "nonstat/workflow/forecaster.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/pilot.hpp"

namespace nonstat {
namespace {

struct Effect {
  std::size_t slot;
  bool lasting;
  Window window;
  std::vector<double> trace;  ///< What an effect of size 1 leaves in the window's residuals.
  double energy = 0;          ///< The trace's sum of squares.
  double size = 0;
  double score = 0;
};

/// A standard deviation that a tenth of wild values do not move.
double robust_deviation(std::span<const double> residuals) {
  std::vector<double> sizes;
  for (const double residual : residuals) {
    if (!std::isnan(residual)) sizes.push_back(std::abs(residual));
  }
  if (sizes.empty()) return 0;
  const auto place = sizes.begin() + static_cast<std::ptrdiff_t>(0.85 * static_cast<double>(sizes.size() - 1));
  std::ranges::nth_element(sizes, place);
  return *place / 1.44;
}

/// Explains the large residuals of one model by effects.
class Detector {
 public:
  /// The history is without the `known` effects. They are put back within their windows, to be judged anew; that keeps
  /// the far echoes of a gross one out.
  Detector(const ArimaModel& model, const History& history, const std::vector<Effect>& known)
      : model_(model), values_(history.values), residuals_(model.residuals(history)) {
    const auto n = static_cast<double>(count_present(values_));
    // Noise alone seldom passes sqrt(2 log n); the rest allows for tails that are heavier than Gaussian.
    critical_ = std::sqrt(2 * std::log(n)) + 2 + 20 / n;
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
    suspects.resize(std::min(suspects.size(), 4 + residuals_.size() / 25));

    std::vector<Effect> effects;
    std::vector<bool> taken(residuals_.size());
    for (const std::size_t t : suspects) {
      auto effect = large(t) ? explain(t) : std::nullopt;
      if (!effect || taken[effect->slot]) continue;
      taken[effect->slot] = true;
      remove(*effect, effect->size);
      effects.push_back(std::move(*effect));
    }
    // Effects whose traces overlap share what they explain.
    for (int sweep = 0; sweep < 8 && effects.size() > 1; ++sweep) {
      for (Effect& effect : effects) {
        const double more = fitted_size(effect);
        remove(effect, more);
        effect.size += more;
      }
    }
    return effects;
  }

 private:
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
                                       robust_deviation(around(best.slot, 10).of(residuals_))});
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

/// The values with each spike taken out, and each shift added to the values before it.
std::vector<double> without(std::vector<double> values, const std::vector<Effect>& effects) {
  std::vector<double> shifts(values.size());
  for (const Effect& effect : effects) {
    if (effect.lasting) shifts[effect.slot - 1] += effect.size;
    if (!effect.lasting) values[effect.slot] -= effect.size;
  }
  double shift = 0;
  for (std::size_t t = values.size(); t-- > 0;) values[t] += shift += shifts[t];
  return values;
}

/// Whether moving the decimal point of the value brings it within three standard errors of what was expected.
bool is_decimal_slip(const Outlier& outlier, const Transform& transform) {
  const double places = std::round(std::log10(outlier.value / outlier.expected));
  const double expected = transform.apply(outlier.expected);
  const double error = std::abs(transform.apply(outlier.value) - expected) / outlier.score;
  return places != 0 && std::abs(transform.apply(outlier.value / std::pow(10, places)) - expected) < 3 * error;
}

}  // namespace

Cleaned clean_outliers(const History& history, std::span<const double> periods, const Transform& transform) {
  Cleaned cleaned{{history.values.begin(), history.values.end()}};
  const std::size_t n = count_present(history.values);
  if (n < 8 + 2 * history.regressors.size() || std::cmp_greater(2 * std::ranges::count(history.values, 0.0), n))
    return cleaned;

  const auto scaled = transform.apply(history.values);
  const ArimaOrder order = pilot_order(scaled, arima_period(periods));
  const auto others = periods_beyond({periods.begin(), periods.end()}, arima_period(periods));
  const auto z = View{seasonal_profiles(scaled, others, {.robust = true})}.apply(scaled);
  // Outliers distort the model that they are found by, so it is fitted again without them.
  std::vector<Effect> effects;
  for (int round = 0; round < 3 && (round == 0 || !effects.empty()); ++round) {
    const auto mended = without(z, effects);
    const History rest{mended, history.regressors};
    effects = Detector(*fit_pilot(rest, order), rest, effects).run();
  }

  std::ranges::sort(effects, {}, &Effect::slot);
  for (const Effect& effect : effects) {
    cleaned.outliers.push_back({history.first + static_cast<std::int64_t>(effect.slot),
                                effect.lasting ? OutlierKind::level_shift : OutlierKind::spike,
                                history.values[effect.slot], transform.invert(scaled[effect.slot] - effect.size),
                                effect.score});
  }
  if (!effects.empty() && effects.back().slot + 1 == z.size() && !is_decimal_slip(cleaned.outliers.back(), transform)) {
    cleaned.outliers.back().kind = OutlierKind::undecided;
    effects.pop_back();
  }
  const auto mended = without(scaled, effects);
  for (std::size_t t = 0; t < z.size(); ++t) {
    if (mended[t] != scaled[t]) cleaned.values[t] = transform.invert(mended[t]);
  }
  return cleaned;
}

}  // namespace nonstat
