#include "forecast/prepared.hpp"

#include <algorithm>

#include "forecast/cleaning.hpp"
#include "forecast/date_effects.hpp"
#include "forecast/odd_values.hpp"
#include "forecast/seasons.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"
#include "series/civil.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr int padding = 16;  ///< Kernels read whole vectors, and so a little past the horizon.

Scale scale_for(std::span<const double> y) {
  const auto [least, most] = std::ranges::minmax(y);
  if (least < 0) return {};
  // Values near zero would have huge logarithms, so all are lifted until the least is a share of the usual size.
  constexpr double least_share = 0.15, free_growth = 2;
  const auto n = static_cast<double>(y.size());
  const double zeros = static_cast<double>(std::ranges::count(y, 0.0)) / n;
  const double usual =
      median({y.begin(), y.end()}) + 3 * zeros * sum_of(y.size(), [&](std::size_t t) { return y[t]; }) / n;
  const double offset = std::max(0.0, least_share * usual - least) + 1e-100;
  return {true, offset, std::log(most + offset) + free_growth};
}

template <class Function>
Values mapped(std::span<const double> x, Function function) {
  Values result(x.size());
  std::ranges::transform(x, result.begin(), function);
  return result;
}

/// Moves a pattern from the adjusted values to the season.
void take_out(View& view, const Values& pattern) {
  for (std::size_t t = 0; t < view.adjusted.size(); ++t) view.adjusted[t] -= pattern[t];
  for (std::size_t t = 0; t < pattern.size(); ++t) view.season[t] += pattern[t];
}

View less_season(View view, double period, const SeasonOptions& options) {
  if (period > 0)
    take_out(view, season_of(less_moving_mean(view.adjusted, period), period, view.season.size(), options));
  return view;
}

/// Takes out the main season, what weekends change in it, and the other seasons, in that order.
View less_seasons(View view, const Prepared& series, double rate, LeftOut left_out) {
  const Cycles& cycles = series.cycles;
  view = less_season(std::move(view), cycles.main, {.rate = cycles.longer > 0 ? 0.8 * rate : rate});
  if (cycles.main_is_day && uses(left_out, Kind::day_kinds)) {
    std::vector<char> weekends(series.days.size());
    std::ranges::transform(series.days, weekends.begin(), [&](int day) { return is_day_off(day, cycles); });
    const Values rest = less_moving_mean(view.adjusted, cycles.longer > 0 ? cycles.longer : 7 * cycles.main);
    take_out(view, season_by_kind(rest, cycles.lag(), weekends, {.rate = 1.5 * rate}));
  }
  view = less_season(std::move(view), cycles.longer, {.rate = rate});
  return less_season(std::move(view), cycles.other, {.rate = rate / 2});
}

}  // namespace

bool is_day_off(int day, const Cycles& cycles) {
  if (is_weekend(day)) return true;
  // 400 years have 146,097 days, which rules out most dates quickly.
  if (!cycles.christmas_off || floor_modulo((day + std::int64_t{10}) * 400, 146'097) > 14 * 400) return false;
  const Civil date = civil_of(day * micros_per_day);
  return date.month == 12 ? date.day == 25 || date.day == 26 : date.day == 1;
}

double Scale::invert(double x) const {
  if (!logarithm) return x;
  return (x > bend ? std::exp(bend) * (1 + x - bend) : std::exp(x)) - offset;
}

namespace {

Prepared prepare_as_given(const CombinedInput& input, int horizon, LeftOut left_out) {
  Cycles cycles = choose_cycles(input);
  if (!uses(left_out, Kind::other_cycle)) cycles.other = 0;
  const std::size_t all = input.values.size();
  std::size_t first = all - std::min<std::size_t>(all, cycles.window());
  while (std::isnan(input.values[first])) --first;
  const auto latest = input.values.subspan(first);
  double largest = 0;
  for (const double value : latest) largest = std::max(largest, std::abs(value));

  Prepared series{
      .n = static_cast<int>(latest.size()), .horizon = horizon, .cycles = cycles, .has_zero = !input.additive};
  const int n = series.n;
  const std::size_t total = n + horizon + padding;
  const double unit = series.unit = largest > 0 ? std::ldexp(1, std::ilogb(largest)) : 1;
  if (!input.days.empty()) series.days = input.days.subspan(first, n + horizon + 1);
  series.values = mapped(latest, [&](double y) { return y / unit; });
  series.present = presence(latest);
  Values seen = series.values;
  std::erase_if(seen, [](double y) { return std::isnan(y); });
  const Scale scale = input.additive ? Scale{} : scale_for(seen);
  const auto [least, most] = std::ranges::minmax(seen);
  fill_from_cycles(series.values, cycles);
  for (double& value : series.values) value = std::clamp(value, least, most);
  const auto on_scale = [&](double y) { return scale.apply(y); };
  const auto back = [&](double x) { return scale.invert(x); };
  Values scaled = mapped(series.values, on_scale);

  DateEffects dates;
  if (!input.days.empty() && uses(left_out, Kind::dates) && (!input.periods_given || cycles.year > 0)) {
    const std::size_t start = cycles.year > 0 ? 0 : first;
    // Older values may lie below all that the scale was made for.
    Values history = mapped(input.values.subspan(start, first - start), [&](double y) {
      return scale.apply(scale.logarithm && y / unit < least / 4 ? least / 4 : y / unit);
    });
    for (int t = 0; t < n; ++t) history.push_back(series.present[t] > 0 ? scaled[t] : latest[t]);
    dates =
        date_effects(history, input.days.subspan(start, history.size() + horizon + 1), first - start, cycles.year > 0);
  }
  dates.sharp.resize(total);
  dates.smooth.resize(total);

  Values ordinary = scaled;
  for (int t = 0; t < n; ++t) ordinary[t] -= dates.sharp[t];
  Cleaning cleaning{ordinary, ordinary};
  if (input.clean && uses(left_out, Kind::cleaning)) {
    cleaning = clean(ordinary, cycles);
    series.odd = odd_values({series.values, series.present, scaled, dates.sharp, scale, cycles.lag()}, cleaning);
    for (OddValue& odd : series.odd) {
      odd.mended = unit * with_decimal_point_moved(series.values[odd.position], odd, scale, cleaning);
      odd.position += first;
      odd.expected *= unit;
    }
  }
  for (int t = 0; t < n; ++t) cleaning.tempered[t] += dates.sharp[t];
  // In a series that is mostly zeros, spikes are the data.
  series.zero_share = series.has_zero ? static_cast<double>(std::ranges::count(series.values, 0.0)) / n : 0;
  const bool sparse = series.zero_share > 0.5;
  series.tempered = sparse ? series.values : mapped(cleaning.tempered, back);
  const double changes =
      sum_of(n - 1, [&](std::size_t t) { return std::abs(series.values[t + 1] - series.values[t]); });
  series.change = changes / std::max(n - 1, 1) + 1e-15 * std::abs(series.values.back()) + 1e-100;
  const int lately = std::min(n - 1, std::max(20, cycles.lag()));
  const double late_changes =
      sum_of(lately, [&](std::size_t j) { return std::abs(series.tempered[n - 1 - j] - series.tempered[n - 2 - j]); });
  series.recent_change =
      sparse ? series.change : std::min(series.change, 2 * late_changes / std::max(lately, 1) + 0.01 * series.change);

  const Values none(total);
  series.plain = {{}, series.values, none};
  series.recent = less_season(series.plain, cycles.main, {.rate = 0.4, .shrink = false});
  series.cleaned = {scale, std::move(cleaning.clean), none};
  series.main = less_season(series.cleaned, cycles.main, {.rate = 0.25});
  series.seasonal = less_seasons(series.cleaned, series, 0.08, left_out);
  series.full = series.cleaned;
  take_out(series.full, dates.smooth);
  series.full = less_seasons(std::move(series.full), series, 0.24, left_out);
  for (std::size_t t = 0; t < total; ++t) series.full.season[t] += dates.sharp[t];
  series.raw = {scale, std::move(scaled), none};
  take_out(series.raw, series.full.season);
  const View amounts{{}, mapped(series.cleaned.adjusted, back), none};
  series.amounts = less_seasons(amounts, series, 0.2, left_out);
  series.recent_long = cycles.longer > 0 ? less_season(amounts, cycles.longer, {.rate = 0.35, .shrink = false})
                                         : less_season(amounts, cycles.main, {.rate = 0.02, .shrink = false});

  const Values& x = series.full.adjusted;
  const double noise = sum_of(n - 1, [&](std::size_t t) { return std::abs(x[t + 1] - x[t]); }) / n + 1e-100;
  series.sharp = mapped(dates.sharp, [&](double effect) { return effect / noise; });
  return series;
}

}  // namespace

Prepared prepare(const CombinedInput& input, int horizon, LeftOut left_out) {
  Prepared series = prepare_as_given(input, horizon, left_out);
  std::vector<OddValue> slips = series.odd;
  std::erase_if(slips, [](const OddValue& odd) { return std::isnan(odd.mended); });
  if (slips.empty()) return series;
  // A slipped decimal point distorts the scale too, so all is done again without it.
  Values values(input.values.begin(), input.values.end());
  for (OddValue& slip : slips) {
    values[slip.position] = slip.mended;
    slip.kind = OddValue::Kind::spike;
  }
  CombinedInput mended = input;
  mended.values = values;
  series = prepare_as_given(mended, horizon, left_out);
  series.odd.insert(series.odd.end(), slips.begin(), slips.end());
  std::ranges::stable_sort(series.odd, {}, &OddValue::position);
  return series;
}

}  // namespace nonstat::forecast_detail
