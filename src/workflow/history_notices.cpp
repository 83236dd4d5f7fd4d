#include "workflow/history_notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/series/deviations.hpp"

namespace nonstat::inline workflow_detail {
namespace {

std::string sentence_for(const Outlier& outlier, const Calendar& calendar) {
  const std::string when = calendar.label(outlier.slot);
  const std::string what = fmt::format("{:.6g}, where about {:.4g} was expected", outlier.value, outlier.expected);
  if (outlier.kind == OutlierKind::spike) return fmt::format("An outlier at {} ({}) was set aside.", when, what);
  if (outlier.kind == OutlierKind::level_shift) {
    const bool tenfold = std::abs(std::abs(std::log10(outlier.value / outlier.expected)) - 1) < 0.03;
    return fmt::format("The level shifts at {} ({}).{}", when, what,
                       tenfold ? " It is about tenfold, so check the decimal point and the units." : "");
  }
  return fmt::format("The value at {} ({}) is an outlier or the start of a level shift; the next values will tell.",
                     when, what);
}

/// The number of equal values that end the series, if they are at least six and over twice as many as in any run
/// before.
std::size_t unprecedented_run(std::span<const double> values) {
  std::size_t run = 0, longest = 0, repeats = 0;
  double last = missing;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (value != last) longest = std::max(longest, std::exchange(run, 0));
    repeats += run++ > 0 ? 1 : 0;
    last = value;
  }
  const bool moved_before = longest > 0 && 3 * (repeats + 1 - run) < count_present(values) - run;
  return moved_before && run >= std::max<std::size_t>(6, 2 * longest + 1) ? run : 0;
}

}  // namespace

Notices outlier_notices(std::span<const Outlier> outliers, const Calendar& calendar) {
  // Those that recur are forecast, and need no warning.
  std::vector<Outlier> named;
  std::ranges::copy_if(outliers, std::back_inserter(named),
                       [](const Outlier& one) { return one.kind != OutlierKind::recurring; });
  constexpr std::size_t most_named = 10;
  Notices notices;
  if (named.size() > most_named) {
    notices.push_back(
        {"more_outliers",
         fmt::format("Of {} outliers and level shifts, the latest {} are named here; `--format json` lists all.",
                     named.size(), most_named),
         {{"count", named.size()}}});
  }
  for (const Outlier& outlier : std::span(named).last(std::min(most_named, named.size()))) {
    notices.push_back({outlier.kind == OutlierKind::level_shift ? "level_shift" : "outlier",
                       sentence_for(outlier, calendar),
                       {{"value", outlier.value}, {"expected", outlier.expected}},
                       {.time = calendar.label(outlier.slot)}});
  }
  return notices;
}

Notices history_notices(const Forecaster& forecaster, std::span<const Outlier> outliers) {
  const Calendar& calendar = forecaster.calendar;
  Notices notices = outlier_notices(outliers, calendar);
  if (const Schedule& schedule = forecaster.schedule; !schedule.always_open()) {
    std::int64_t closed = forecaster.next_slot() - 1;
    while (schedule.open_at(closed)) --closed;
    const std::int64_t count = schedule.cycle - std::ssize(schedule.open);
    notices.push_back({"closed_steps",
                       fmt::format("The series is zero at {} of every {} steps, as at {}. Those are forecast as zero.",
                                   count, schedule.cycle, calendar.label(closed)),
                       {{"closed", count}, {"cycle", schedule.cycle}}});
  }
  if (const std::size_t run = unprecedented_run(forecaster.values); run > 0) {
    std::size_t start = forecaster.values.size();
    for (std::size_t left = run; left > 0;) left -= std::isnan(forecaster.values[--start]) ? 0 : 1;
    const double last = forecaster.values[start];
    const std::string since = calendar.label(forecaster.first + static_cast<std::int64_t>(start));
    notices.push_back(
        last == 0
            ? Notice("series_stopped", fmt::format("The last {} values are zero, so the series may have stopped.", run),
                     {{"zeros", run}}, {.time = since})
            : Notice(
                  "series_stuck",
                  fmt::format("The last {} values, from {} on, are all {:.6g}. If a sensor is stuck, leave them empty.",
                              run, since, last),
                  {{"count", run}, {"value", last}}, {.time = since}));
  }
  constexpr std::size_t least_to_judge = 5;
  if (const std::size_t count = count_present(forecaster.values); count == 1) {
    notices.push_back({"no_bounds", "One value says nothing of the spread, so the forecast has no bounds."});
  } else if (count < least_to_judge) {
    notices.push_back(
        {"too_few_values",
         "Fallback: the values are too few to judge the predictors by, so the forecast is a rough guess."});
  }
  return notices;
}

}  // namespace nonstat::inline workflow_detail
