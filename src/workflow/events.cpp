#include "workflow/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "workflow/views.hpp"

namespace nonstat::inline workflow_detail {
namespace {

std::string sentence_for(const Outlier& outlier, const Calendar& calendar) {
  const std::string when = calendar.label(outlier.slot);
  const std::string what = fmt::format("{:.6g}, where about {:.4g} was expected", outlier.value, outlier.expected);
  if (outlier.kind == OutlierKind::spike) return fmt::format("An outlier at {} ({}) was set aside.", when, what);
  if (outlier.kind == OutlierKind::level_shift) {
    const bool tenfold = std::abs(std::abs(std::log10(outlier.value / outlier.expected)) - 1) < 0.03;
    return fmt::format("A level shift at {} ({}): the forecast keeps the new level.{}", when, what,
                       tenfold ? " It is about tenfold, so check the decimal point and the units." : "");
  }
  if (outlier.kind == OutlierKind::recurring) {
    return fmt::format("A spike at {} ({}) recurs, so it was kept; give its dates as a regressor to forecast it.", when,
                       what);
  }
  return fmt::format(
      "The last value, at {} ({}), is an outlier or the start of a level shift. It was kept; fit again with the next "
      "value.",
      when, what);
}

/// The number of zeros that end the series, if they are at least six and twice as many as in any run before.
std::size_t unprecedented_zeros(std::span<const double> values) {
  std::size_t run = 0;
  std::size_t longest = 0;
  for (const double value : values) {
    if (value != 0) longest = std::max(longest, run);
    run = value == 0 ? run + 1 : 0;
  }
  const auto earlier_zeros = static_cast<std::size_t>(std::ranges::count(values, 0.0)) - run;
  return run >= std::max<std::size_t>(6, 2 * longest + 1) && 5 * earlier_zeros < values.size() - run ? run : 0;
}

void add_random_walk(Forecaster& forecaster, const Seen& seen, double weight) {
  for (Component& component : forecaster.components) {
    for (Member& member : component.members) member.weight *= 1 - weight;
  }
  const auto walk = fit_pilot({seen.values, {}, forecaster.first}, {.d = 1});
  forecaster.components.push_back({seen.view, {{walk, weight}}, static_cast<double>(walk->summary().observations)});
  std::ranges::stable_sort(forecaster.components, std::greater(), &Component::weight);
}

}  // namespace

void mend_outliers(Forecaster& forecaster, const Transform& transform) {
  Cleaned cleaned = clean_outliers(forecaster.history(), forecaster.periods, transform);
  forecaster.values = std::move(cleaned.values);
  forecaster.outliers = std::move(cleaned.outliers);
}

Notices event_notices(const Forecaster& forecaster) {
  Notices notices;
  if (const Schedule& schedule = forecaster.schedule; !schedule.always_open()) {
    std::int64_t closed = forecaster.next_slot() - 1;
    while (schedule.open_at(closed)) --closed;
    notices.push_back(
        {"closed_steps",
         fmt::format("The series is zero at {} of every {} steps, as at {}. Those are forecast as zero, and the models "
                     "see only the others.",
                     schedule.cycle - std::ssize(schedule.open), schedule.cycle, forecaster.calendar.label(closed)),
         {{"closed", schedule.cycle - std::ssize(schedule.open)}, {"cycle", schedule.cycle}}});
  }
  constexpr std::size_t most_named = 10;
  const std::size_t unnamed = forecaster.outliers.size() - std::min(most_named, forecaster.outliers.size());
  if (unnamed > 0) {
    notices.push_back(
        {"more_outliers",
         fmt::format("Of {} outliers and level shifts, the latest {} are named here; `--format json` lists all.",
                     forecaster.outliers.size(), most_named),
         {{"count", forecaster.outliers.size()}}});
  }
  for (const Outlier& outlier : std::span(forecaster.outliers).subspan(unnamed)) {
    notices.push_back({outlier.kind == OutlierKind::level_shift ? "level_shift" : "outlier",
                       sentence_for(outlier, forecaster.calendar),
                       {{"value", outlier.value}, {"expected", outlier.expected}},
                       {.time = forecaster.calendar.label(outlier.slot)}});
  }
  return notices;
}

void hedge_the_ending(Forecaster& forecaster) {
  if (const std::size_t zeros = unprecedented_zeros(forecaster.values); zeros > 0) {
    add_random_walk(forecaster, Seen(forecaster, {}), 0.9);
    forecaster.notices.push_back(
        {"series_stopped",
         fmt::format("The last {} values are zero, so the series is taken to have stopped.", zeros),
         {{"zeros", zeros}}});
  } else if (!forecaster.outliers.empty() && forecaster.outliers.back().kind == OutlierKind::undecided) {
    add_random_walk(forecaster, see(forecaster, {}, forecaster.periods), 0.35);
  }
}

}  // namespace nonstat::inline workflow_detail
