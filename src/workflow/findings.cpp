#include "nonstat/workflow/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/hypothesis/season.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/box_cox.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat {
namespace {

using enum FindingKind;

/// Six things are tested, so each must be clearer than 5% for their false alarms to add up to about that.
constexpr double significance = 0.005;
constexpr double drift_significance = 0.01;

/// Runs a test that the series may be unable to bear.
template <class Test>
auto attempt(Test test, Notices* notices = nullptr, std::string_view what = "") -> std::optional<decltype(test())> {
  try {
    return test();
  } catch (const InputError& error) {
    if (notices != nullptr) notices->push_back({"not_tested", fmt::format("{} not tested: {}.", what, error.what())});
    return std::nullopt;
  }
}

/// Whether `left`, which is what remains of `whole`, is only its rounding.
bool nothing_left(const Deviations& left, std::span<const double> whole) {
  const Deviations all = deviations(whole, Trend::none);
  return std::sqrt(left.sum_of_squares) * left.unit <= 1e-12 * std::sqrt(all.sum_of_squares) * all.unit;
}

/// Makes gaps of a few isolated spikes, such as slips of the decimal point, which would hide every other change.
/// A spike leaves its neighbours and comes back by over 15 times the median change. Many of them are the series'
/// nature.
void set_spikes_aside(Series& series, int longest_period, Notices& notices) {
  auto& y = series.values;
  const auto changes = difference(y);
  std::vector<double> sizes(changes.size());
  std::ranges::transform(changes, sizes.begin(), [](double change) { return std::abs(change); });
  const double far = 15 * median(std::move(sizes));
  std::vector<std::size_t> spikes;
  for (std::size_t t = 1; t < changes.size() && far > 0; ++t) {
    const double out = changes[t - 1], back = -changes[t];
    if ((out > far && back > far) || (out < -far && back < -far)) spikes.push_back(t);
  }
  if (spikes.empty() || spikes.size() > 1 + y.size() / std::max(200, 4 * longest_period)) return;
  for (const std::size_t t : spikes) y[t] = missing;
  notices.push_back({"spikes_left_out",
                     fmt::format("The tests for change leave out the spike at {}{}.",
                                 series.calendar.label(static_cast<std::int64_t>(spikes.front())),
                                 spikes.size() > 1 ? fmt::format(" and {} more", spikes.size() - 1) : ""),
                     {{"count", spikes.size()}},
                     {.time = series.calendar.label(static_cast<std::int64_t>(spikes.front()))}});
}

void find_seasons(const std::vector<int>& periods, Diagnosis& d) {
  for (const int period : periods) {
    const auto test = attempt([&] { return test_season(d.adjusted, period); });
    if (!test || test->p_value >= significance) continue;
    const auto [low, high] = std::ranges::minmax(seasonal_pattern(d.adjusted, period));
    d.findings.push_back(
        {season, fmt::format("A pattern repeats every {} steps, spanning {:.4g} on average.", period, high - low),
         "seasonal means and correlation", test->statistic, test->p_value});
    d.periods.push_back(period);
    const auto before = d.adjusted;
    remove_season(d.adjusted, period);
    if (nothing_left(deviations(d.adjusted), before)) return;
  }
}

/// A spread that grows faster than the square of the level is drifting for some other reason, and no usual power
/// would even it out.
void find_level_spread(std::span<const double> values, Diagnosis& d) {
  d.level_spread = attempt([&] { return test_level_spread(values, d.periods.empty() ? 1 : d.periods.back()); });
  if (!d.level_spread) return;
  const auto [exponent, error, statistic, p_value] = *d.level_spread;
  if (p_value >= significance || exponent < 0.2 || exponent - 2 * error > 2) return;
  // The logarithm is the easiest to read, so it is taken unless it is clearly wrong.
  const double lambda =
      std::abs(exponent - 1) < 3 * error ? 0 : std::max(0.0, std::round(4 * (1 - exponent)) / 4 + 0.0);
  d.lambda = lambda;
  d.findings.push_back(
      {variance_tied_to_level,
       fmt::format("The noise grows with the level, roughly as its power {:.1f} ± {:.1f}; {} suits that.", exponent,
                   2 * error, lambda == 0 ? "a logarithm" : fmt::format("a Box-Cox power of {:g}", lambda)),
       "spread against level", statistic, p_value});
}

void report_path(const MeanPath& path, const Calendar& calendar, std::string_view units, Diagnosis& d) {
  if (path.trend == Trend::linear) {
    const bool bends = path.change && path.change->kind != Break::level;
    d.findings.push_back(
        {deterministic_trend,
         bends ? "The series follows a line that bends once, and returns to it after each shock."
               : fmt::format("The series {} along a line, by {:.4g} a step{}, and returns to it after each shock.",
                             path.slope > 0 ? "rises" : "falls", std::abs(path.slope), units),
         "likelihood ratio of a line", path.trend_test.statistic, path.trend_test.p_value});
  }
  if (path.change) {
    d.findings.push_back({structural_break, describe_break(path, calendar, units), "likelihood ratio of a break",
                          path.change->test.statistic, path.change->test.p_value, path.change->slot});
  }
}

void report_unit_root(std::span<const double> changes, std::string_view units, Diagnosis& d) {
  const auto& tests = d.unit_root->tests;
  const bool sure = d.unit_root->verdict == Persistence::unit_root;
  const UnitRootResult& kpss = tests[tests.size() - (sure ? 1 : 2)];  // About a line, or about a constant.
  if (kpss.p_value >= 0.05) {
    d.notices.push_back(
        {"unit_root_undecided", "The series is too short or too persistent to tell whether it has a unit root."});
    return;
  }
  std::string sentence = sure ? "The level wanders and shocks do not fade" : "The level moves, and may wander";
  if (const auto drift = attempt([&] { return estimate_mean(changes); }); drift && drift->lower * drift->upper > 0) {
    sentence += fmt::format(", with a drift of {:.4g} a step{}", drift->mean, units);
  }
  sentence += fmt::format(": a unit root stands (p = {:.2g}), {}.", d.unit_root->p_value,
                          sure ? "so take differences" : "though a straight trend would fit too");
  d.findings.push_back({stochastic_trend, sentence, "KPSS", kpss.statistic, kpss.p_value});
}

/// The changes, each in the slot where it ends.
std::vector<double> aligned_changes(std::span<const double> values) {
  auto changes = difference(values);
  changes.insert(changes.begin(), missing);
  return changes;
}

/// A season that evolves, but fades, looks like a unit root to the tests. If the series is clearly stationary once a
/// seasonal autoregression is filtered out, that becomes the adjusted series. The coefficient is estimated from the
/// changes, so that a true unit root does not inflate it.
void discount_evolving_season(Diagnosis& d) {
  const int period = d.periods.back();
  const double coefficient = autocorrelations(difference(d.adjusted), period).back();
  if (coefficient < 0.2 || coefficient > 0.85) return;
  Autoregression filter{.coefficients = std::vector<double>(period)};
  filter.coefficients.back() = coefficient;
  auto filtered = prediction_errors(d.adjusted, filter);
  auto verdict = attempt([&] { return judge_unit_root(filtered); });
  if (!verdict || verdict->verdict != Persistence::stationary || verdict->p_value >= significance) return;
  d.adjusted = std::move(filtered);
  d.unit_root = std::move(verdict);
}

/// Reports the trend and any break, and gives the series without them.
std::vector<double> find_trend(const Calendar& calendar, Diagnosis& d) {
  const std::string_view units = !d.lambda ? "" : *d.lambda == 0 ? " on the log scale" : " on the transformed scale";
  d.unit_root = attempt([&] { return judge_unit_root(d.adjusted); }, &d.notices, "A unit root was");
  if (d.unit_root && !d.unit_root->mean && !d.periods.empty()) discount_evolving_season(d);
  if (d.unit_root && !d.unit_root->mean) {
    auto changes = aligned_changes(d.adjusted);
    report_unit_root(changes, units, d);

    return changes;
  }
  // Without a verdict, only a path that fits exactly can be trusted.
  const auto path = d.unit_root ? d.unit_root->mean : attempt([&] { return find_mean_path(d.adjusted); });
  if (!path) return d.adjusted;
  std::vector<double> rest(d.adjusted.size());
  std::ranges::transform(d.adjusted, path->values, rest.begin(), std::minus());
  if (!d.unit_root && !nothing_left(deviations(rest), d.adjusted)) return d.adjusted;
  report_path(*path, calendar, units, d);
  return rest;
}

/// The same under the transform. But a transform bends a line, so a trend that is straight only on the original scale
/// is reported on that one.
std::vector<double> find_trend_on_either_scale(const Series& series, Diagnosis& d) {
  const auto original = std::exchange(d.adjusted, box_cox(series.values, *d.lambda));
  for (const int period : d.periods) remove_season(d.adjusted, period);
  const std::size_t earlier = d.findings.size();
  auto noise = find_trend(series.calendar, d);
  d.path_lambda = d.lambda;
  if (d.unit_root && d.unit_root->mean && !d.unit_root->mean->change) return noise;
  if (const auto plain = attempt([&] { return judge_unit_root(original); });
      plain && plain->verdict == Persistence::trend_stationary && plain->p_value < significance) {
    d.findings.resize(earlier);
    d.path_lambda.reset();
    report_path(*plain->mean, series.calendar, "", d);
    return aligned_changes(d.adjusted);
  }
  return noise;
}

void find_drift(std::span<const double> noise, const Calendar& calendar, Diagnosis& d) {
  d.stationarity = attempt([&] { return test_stationarity(noise, {.periods = d.periods}); }, &d.notices,
                           "Drift in variance and correlation was");
  if (!d.stationarity) return;
  for (const Drift* drift : {&d.stationarity->variance, &d.stationarity->correlation}) {
    if (drift->p_value >= drift_significance) continue;
    d.findings.push_back({drift->lag == 0 ? drifting_variance : drifting_correlation, describe_drift(*drift, calendar),
                          "stationarity", drift->statistic, drift->p_value, drift->slot});
  }
}

/// True if the series is a constant or an exact line, which is then reported.
bool report_noiseless(std::span<const double> values, std::span<const double> original, Diagnosis& d) {
  if (nothing_left(deviations(values), original)) return true;
  const Deviations line = deviations(values, Trend::linear);
  if (line.present < 3 || !nothing_left(line, original)) return false;
  d.findings.push_back({deterministic_trend,
                        fmt::format("The trend is an exact line, of slope {:.6g} a step.", line.slope), "exact fit",
                        missing, missing});
  return true;
}

}  // namespace

bool Diagnosis::has(FindingKind kind) const { return std::ranges::count(findings, kind, &Finding::kind) > 0; }

Diagnosis find_changes(const Series& given, const FindingOptions& options) {
  Series series{.values = given.values, .calendar = given.calendar};
  Diagnosis d{.adjusted = series.values};
  if (report_noiseless(series.values, series.values, d)) return d;
  if (const std::size_t present = count_present(series.values); present < least_unit_root_values) {
    d.notices.push_back({"not_tested",
                         fmt::format("Nothing was tested for change: the series has {} values, and the tests need {}.",
                                     present, least_unit_root_values),
                         {{"values", present}, {"needed", least_unit_root_values}}});
    return d;
  }
  const auto periods = options.periods.value_or(whole_periods(series.calendar.natural_periods()));
  set_spikes_aside(series, periods.empty() ? 1 : periods.back(), d.notices);
  d.adjusted = series.values;
  find_seasons(periods, d);
  if (report_noiseless(d.adjusted, series.values, d)) return d;

  find_level_spread(series.values, d);
  const auto noise = d.lambda ? find_trend_on_either_scale(series, d) : find_trend(series.calendar, d);
  if (!nothing_left(deviations(noise), d.adjusted)) find_drift(noise, series.calendar, d);
  std::ranges::stable_sort(d.findings, {}, &Finding::kind);
  return d;
}

std::vector<int> whole_periods(std::span<const double> periods) {
  std::vector<int> whole;
  for (const double period : periods) {
    if (period >= 1.5 && period < 1e9) whole.push_back(static_cast<int>(std::lround(period)));
  }
  std::ranges::sort(whole);
  return whole;
}

std::string_view name(FindingKind kind) {
  constexpr std::array<std::string_view, 8> names{
      "deterministic trend", "stochastic trend",     "season",     "break", "variance tied to level",
      "drifting variance",   "drifting correlation", "long memory"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string describe_break(const MeanPath& path, const Calendar& calendar, std::string_view units) {
  const PathBreak& change = *path.change;
  const auto level =
      fmt::format("level {} by {:.4g}", change.level_change > 0 ? "rises" : "falls", std::abs(change.level_change));
  const auto slope =
      fmt::format("slope changes from {:.4g} to {:.4g} a step", path.slope, path.slope + change.slope_change);
  const auto what = change.kind == Break::level   ? level
                    : change.kind == Break::slope ? slope
                                                  : level + " and the " + slope;
  return fmt::format("After {} the {}{}.", calendar.label(static_cast<std::int64_t>(change.slot)), what, units);
}

std::string describe_drift(const Drift& drift, const Calendar& calendar) {
  double low = missing, high = missing;  // A window may lie within a gap.
  for (const LocalValue& window : drift.windows) {
    low = std::fmin(low, window.value);
    high = std::fmax(high, window.value);
  }
  const auto what =
      drift.lag == 0 ? "standard deviation of the noise" : fmt::format("lag-{} autocorrelation", drift.lag);
  return fmt::format("The {} is {:.3g} up to {} and {:.3g} after it; over {} windows it ranges from {:.3g} to {:.3g}.",
                     what, drift.before, calendar.label(static_cast<std::int64_t>(drift.slot)), drift.after,
                     drift.windows.size(), low, high);
}

}  // namespace nonstat
