#include "nonstat/workflow/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/arima/pilot.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/workflow/forecaster.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/effects.hpp"

namespace nonstat {
namespace {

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

/// Whether a spike stands out from its neighbours in the values themselves, and not only from a seasonal profile.
bool stands_out(std::span<const double> values, const Effect& spike) {
  const auto far_from = [&](std::size_t t) {
    return t < values.size() && !(std::abs(values[spike.slot] - values[t]) < std::abs(spike.size) / 2);
  };
  return (far_from(spike.slot - 1) || far_from(spike.slot - 4)) &&
         (spike.slot + 1 == values.size() || far_from(spike.slot + 1) || far_from(spike.slot + 4));
}

/// Marks the spikes of one sign if three or more come at a regular spacing, as holidays and paydays do.
void mark_recurring(std::vector<Outlier>& outliers, double sign) {
  std::vector<Outlier*> alike;
  for (Outlier& outlier : outliers) {
    if (outlier.kind == OutlierKind::spike && sign * (outlier.value - outlier.expected) > 0) alike.push_back(&outlier);
  }
  std::vector<double> spacings;
  for (std::size_t i = 1; i < alike.size(); ++i)
    spacings.push_back(static_cast<double>(alike[i]->slot - alike[i - 1]->slot));
  if (spacings.size() < 2) return;
  auto sorted = spacings;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  const auto regular = [&](double spacing) {
    return spacing > usual / 2 && std::abs(std::remainder(spacing, usual)) <= 0.1 * usual;
  };
  if (usual < 7 || 4 * std::ranges::count_if(spacings, regular) < 3 * std::ssize(spacings)) return;
  for (std::size_t i = 0; i < spacings.size(); ++i) {
    if (regular(spacings[i])) alike[i]->kind = alike[i + 1]->kind = OutlierKind::recurring;
  }
}

/// A first guess at the gross spikes, by medians alone. A few of them would otherwise spread over their seasons in
/// every year of the pilot's residuals, and hide there.
std::vector<Effect> gross_spikes(std::span<const double> values, int period) {
  const auto flat = View{seasonal_profiles(values, std::vector{1.0 * period}, {.robust = true})}.apply(values);
  std::vector<double> excess(flat.size());
  std::vector<double> sizes(flat.size());
  for (std::ptrdiff_t t = 0, n = std::ssize(flat); t < n; ++t) {
    const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(t - 8, 0, std::max<std::ptrdiff_t>(0, n - 17));
    sizes[t] = std::abs(excess[t] = flat[t] - median({flat.begin() + first, flat.begin() + std::min(n, first + 17)}));
  }
  const double limit = 12 * median(sizes);
  std::vector<Effect> spikes;
  for (std::size_t t = 0; limit > 0 && t < flat.size() && spikes.size() < 12 + flat.size() / 20; ++t) {
    if (sizes[t] > limit) spikes.push_back({.slot = t, .lasting = false, .size = excess[t]});
  }
  return spikes;
}

std::vector<Effect> effects_in(const History& history, std::span<const double> periods) {
  const ArimaOrder order = pilot_order(history.values, arima_period(periods));
  const auto others = periods_beyond({periods.begin(), periods.end()}, arima_period(periods));
  const View view{others.empty() ? std::vector<SeasonalProfile>()
                                 : seasonal_profiles(without_regressors(history), others, {.robust = true})};
  const auto z = view.apply(history.values);
  // Outliers distort the model that they are found by, so it is fitted again without them.
  std::vector<Effect> effects;
  if (order.period > 1 && history.regressors.empty()) effects = gross_spikes(z, order.period);
  for (int round = 0; round < 3 && (round == 0 || !effects.empty()); ++round) {
    const auto mended = without(z, effects);
    const History rest{mended, history.regressors};
    effects = find_effects(*fit_pilot(rest, order), rest, effects);
  }
  if (!others.empty())
    std::erase_if(effects,
                  [&](const Effect& effect) { return !effect.lasting && !stands_out(history.values, effect); });
  // Where the level often jumps it will again, and the intervals should say so.
  if (std::ranges::count(effects, true, &Effect::lasting) > 3)
    std::erase_if(effects, [](const Effect& effect) { return effect.lasting; });
  return effects;
}

Cleaned clean_on(const History& history, std::span<const double> periods, const Transform& transform) {
  Cleaned cleaned{{history.values.begin(), history.values.end()}};
  const auto scaled = transform.apply(history.values);
  auto effects = effects_in({scaled, history.regressors}, periods);
  for (const Effect& effect : effects) {
    cleaned.outliers.push_back({history.first + static_cast<std::int64_t>(effect.slot),
                                effect.lasting ? OutlierKind::level_shift : OutlierKind::spike,
                                history.values[effect.slot], transform.invert(scaled[effect.slot] - effect.size),
                                effect.score});
  }
  for (const double sign : {-1, 1}) mark_recurring(cleaned.outliers, sign);
  if (!effects.empty() && effects.back().slot + 1 == scaled.size() &&
      cleaned.outliers.back().kind == OutlierKind::spike && !is_decimal_slip(cleaned.outliers.back(), transform)) {
    cleaned.outliers.back().kind = OutlierKind::undecided;
  }
  for (std::size_t i = 0; i < effects.size(); ++i) {
    const OutlierKind kind = cleaned.outliers[i].kind;
    if (kind == OutlierKind::undecided || kind == OutlierKind::recurring) effects[i].size = 0;
  }
  const auto mended = without(scaled, effects);
  for (std::size_t t = 0; t < scaled.size(); ++t) {
    if (mended[t] != scaled[t]) cleaned.values[t] = transform.invert(mended[t]);
  }
  return cleaned;
}

/// -2 log-likelihood of the values as observed, if the cleaning on that scale is right, and a price for each effect.
double cost_of(const Cleaned& cleaned, const History& history, std::span<const double> periods,
               const Transform& transform) {
  const ArimaOrder order = pilot_order(cleaned.values, arima_period(periods));
  double cost = pilot_deviance({cleaned.values, history.regressors}, order, transform) +
                20.0 * static_cast<double>(cleaned.outliers.size());
  for (std::size_t t = order.start_up(); t < cleaned.values.size(); ++t) {
    if (!std::isnan(cleaned.values[t]))
      cost += 2 * (transform.log_slope(cleaned.values[t]) - transform.log_slope(history.values[t]));
  }
  return cost;
}

bool all_positive(std::span<const double> values) {
  return std::ranges::none_of(values, [](double y) { return y <= 0; });
}

Cleaned clean_on_either_scale(const History& history, std::span<const double> periods, const Transform& transform) {
  Cleaned cleaned = clean_on(history, periods, transform);
  if (!all_positive(history.values) ||
      std::ranges::count(cleaned.outliers, OutlierKind::level_shift, &Outlier::kind) == 0)
    return cleaned;
  // A shift may add to the level or multiply it, and it distorted the choice of the scale.
  const Transform other = transform.lambda == 0 ? Transform{} : Transform{0.0};
  Cleaned rival = clean_on(history, periods, other);
  const auto usable = [](const Cleaned& result) {
    return std::ranges::none_of(result.values, [](double y) { return y <= 0 || y > largest_value; });
  };
  if (!usable(rival)) return cleaned;
  return !usable(cleaned) || cost_of(rival, history, periods, other) < cost_of(cleaned, history, periods, transform)
             ? rival
             : cleaned;
}

/// Where the latest values first leap threefold from the median of the five before them, if two or more do.
std::optional<std::size_t> late_leap(std::span<const double> values) {
  constexpr std::size_t latest = 6;
  const std::size_t begin = values.size() - latest;
  const double level = median({values.begin() + begin - 5, values.begin() + begin});
  const auto leaps = [&](double value) { return std::abs(std::log10(value / level)) > 0.5; };
  if (std::ranges::count_if(values.last(latest), leaps) < 2) return std::nullopt;
  return std::find_if(values.begin() + begin, values.end(), leaps) - values.begin();
}

/// The cleaning in which two of the latest values are spikes, if they are right but for powers of ten and the rest are
/// as foreseen. With so little after them they would otherwise pass for a level shift, as three or more do.
std::optional<Cleaned> with_two_slips(const History& history, std::span<const double> periods, Transform transform) {
  const auto leap = late_leap(history.values);
  if (!leap) return std::nullopt;
  const auto tail = history.values.subspan(*leap);
  const auto known = [&](const Regressor& x) {
    return x.values.size() >= history.values.size() &&
           count_present(std::span(x.values).subspan(*leap, tail.size())) == tail.size();
  };
  if (!std::ranges::all_of(history.regressors, known)) return std::nullopt;
  if (all_positive(history.values)) transform = Transform{0.0};
  Cleaned cleaned =
      clean_on_either_scale({history.values.first(*leap), history.regressors, history.first}, periods, transform);
  if (transform.lambda && !all_positive(cleaned.values)) return std::nullopt;
  const std::int64_t first = history.first + std::ssize(cleaned.values);
  if (!cleaned.outliers.empty() && cleaned.outliers.back().slot == first - 1) return std::nullopt;

  const auto scaled = transform.apply(cleaned.values);
  const History past{scaled, history.regressors, history.first};
  const auto next =
      fit_pilot(past, pilot_order(scaled, arima_period(periods)))->predict(past, static_cast<int>(tail.size()));
  int slips = 0;
  for (std::int64_t h = 0; h < std::ssize(tail); ++h) {
    const double score = std::abs(transform.apply(tail[h]) - next.mean[h]) / std::sqrt(next.variance[h]);
    const Outlier slip{first + h, OutlierKind::spike, tail[h], transform.invert(next.mean[h]), score};
    constexpr double clear = 8;
    cleaned.values.push_back(score > clear ? slip.expected : slip.value);
    if (!(score > clear)) continue;
    if (!is_decimal_slip(slip, transform)) return std::nullopt;
    cleaned.outliers.push_back(slip);
    ++slips;
  }
  return slips == 2 ? std::optional(std::move(cleaned)) : std::nullopt;
}

}  // namespace

Cleaned clean_outliers(const History& history, std::span<const double> periods, const Transform& transform) {
  const std::size_t n = count_present(history.values), least = 8 + 2 * history.regressors.size();
  if (n < least || std::cmp_greater(2 * std::ranges::count(history.values, 0.0), n)) {
    return {{history.values.begin(), history.values.end()}};
  }
  if (auto cleaned = n >= least + 6 ? with_two_slips(history, periods, transform) : std::nullopt)
    return std::move(*cleaned);
  return clean_on_either_scale(history, periods, transform);
}

}  // namespace nonstat
