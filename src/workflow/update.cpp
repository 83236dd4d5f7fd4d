#include "nonstat/workflow/update.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"
#include "nonstat/workflow/forecast.hpp"
#include "workflow/combined_method.hpp"

namespace nonstat {
namespace {

constexpr std::size_t nowhere = SIZE_MAX;

/// Where each of the rows goes among the forecaster's values.
std::vector<std::size_t> places_of(const Forecaster& forecaster, const Series& rows, bool skip_old_rows) {
  std::size_t count = rows.values.size();
  for (const Regressor& regressor : rows.regressors) count = std::max(count, regressor.values.size());
  const std::int64_t next = forecaster.next_slot();
  const auto real = real_slots(forecaster.calendar, next, rows.timed ? 1 : std::max<std::size_t>(count, 1));
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < count; ++i) {
    const auto row = static_cast<std::int64_t>(i);
    const auto slot = rows.timed ? forecaster.calendar.slot_of(rows.calendar.label(row)) : real[i];
    // A few rows do not show their opening hours, so their own calendar may have gaps where the model's has no slot.
    const bool closed = !slot && i > 0 && (i >= rows.values.size() || std::isnan(rows.values[i]));
    if (closed || (slot && *slot < next && skip_old_rows)) {
      places.push_back(nowhere);
      continue;
    }
    if (!slot || (i == 0 && (*slot < next || *slot > real[0])) || *slot - next > 100 * longest_horizon) {
      throw InputError(
          fmt::format("this does not follow on from the model, which ends at {}; give the rows from {} on, "
                      "with empty values for any that are unknown",
                      forecaster.calendar.label(next - 1), forecaster.calendar.label(real[0])),
          i);
    }
    places.push_back(*slot - forecaster.first);
  }
  return places;
}

void put(std::vector<double>& column, std::span<const double> values, std::span<const std::size_t> places) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i]) || places[i] == nowhere) continue;
    column.resize(std::max(column.size(), places[i] + 1), missing);
    column[places[i]] = values[i];
  }
}

/// The values of the rows that the models will see, and gaps for the others. A notice names a breach of the schedule.
std::vector<double> modelled_rows(Forecaster& forecaster, std::vector<double> values,
                                  std::span<const std::size_t> places) {
  std::optional<std::int64_t> breach;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (places[i] != nowhere) {
      const std::int64_t slot = forecaster.first + static_cast<std::int64_t>(places[i]);
      if (forecaster.schedule.open_at(slot)) continue;
      if (std::abs(values[i]) > 0) breach = slot;
    }
    values[i] = missing;
  }
  if (breach) {
    forecaster.notices.push_back({"closed_step_not_zero",
                                  fmt::format("The value at {} is not zero, as the model expects of that step in every "
                                              "cycle; fit again if that has changed.",
                                              forecaster.calendar.label(*breach)),
                                  {},
                                  {.time = forecaster.calendar.label(*breach)}});
  }
  return values;
}

/// Lets the components go whose transform cannot take the new values, if others remain.
void drop_unfit_components(Forecaster& forecaster, std::span<const double> values) {
  const auto transformed = [](const Component& component) { return component.view.transform.lambda.has_value(); };
  if (std::ranges::none_of(values, [](double y) { return y <= 0; })) return;
  if (std::ranges::all_of(forecaster.components, transformed)) {
    for (const Component& component : forecaster.components) (void)component.view.transform.apply(values);
    return;
  }
  if (std::erase_if(forecaster.components, transformed) == 0) return;
  forecaster.notices.push_back(
      {"log_members_dropped", "A new value is not positive, so the members on a log scale were dropped."});
  double total = 0;
  for (const Component& component : forecaster.components) total += component.weight();
  for (Component& component : forecaster.components) {
    for (Member& member : component.members) member.weight /= total;
  }
}

/// Each member's predictions for some steps, with the regressors held at zero.
std::vector<Prediction> probe(const Forecaster& given) {
  Forecaster forecaster = while_open(given);
  const int steps = 64 + usual_horizon(forecaster.periods);
  for (Regressor& regressor : forecaster.regressors) {
    regressor.values.resize(forecaster.values.size(), missing);
    regressor.values.resize(forecaster.values.size() + steps, 0);
  }
  std::vector<Prediction> predictions;
  for (const Component& component : forecaster.components) {
    const auto values = component.view.apply(forecaster.values, forecaster.first);
    for (const Member& member : component.members) {
      predictions.push_back(member.model->predict({values, forecaster.regressors, forecaster.first}, steps));
    }
  }
  return predictions;
}

bool agree(const Prediction& a, const Prediction& b) {
  for (std::size_t h = 0; h < a.mean.size(); ++h) {
    const double allowed = 1e-11 * std::sqrt(a.variance[h]) + 1e-15 * std::abs(a.mean[h]);
    if (!(std::abs(a.mean[h] - b.mean[h]) <= allowed &&
          std::abs(a.variance[h] - b.variance[h]) <= 1e-11 * a.variance[h])) {
      return false;
    }
  }
  return true;
}

}  // namespace

Forecaster update(Forecaster forecaster, const Series& rows, const UpdateOptions& options) {
  const auto places = places_of(forecaster, rows, options.skip_old_rows);
  const auto seen = std::ssize(forecaster.values);
  forecaster.notices.clear();
  if (const auto old = std::ranges::find_if(places, [](auto p) { return p != nowhere; }) - places.begin(); old > 0) {
    forecaster.notices.push_back(
        {"old_rows_skipped",
         fmt::format("{} rows are from before the end of the saved model, and were not used.", old),
         {{"count", old}}});
  }
  if (!forecaster.settings) {
    drop_unfit_components(forecaster, modelled_rows(forecaster, rows.values, places));
  } else {
    check_rows(rows, *forecaster.settings);
  }
  put(forecaster.values, rows.values, places);
  note_range(forecaster, rows.values);
  for (Regressor& regressor : forecaster.regressors) {
    const auto given = std::ranges::find(rows.regressors, regressor.name, &Regressor::name);
    if (given != rows.regressors.end()) {
      put(regressor.values, given->values, places);
    } else if (!regressor.term && regressor.values.size() < forecaster.values.size()) {
      throw InputError(
          fmt::format("the model has the regressor {}, and the new rows do not; add that column", regressor.name));
    }
  }
  if (forecaster.settings) {
    survey_history(forecaster);
    return forecaster;
  }
  const auto residuals = forecaster.residuals(forecaster.components.front());
  const double limit =
      5 * std::sqrt(forecaster.lead().summary().sigma2 * forecaster.components.front().variance_factor);
  const auto odd = std::find_if(residuals.begin() + seen, residuals.end(),
                                [&](double e) { return limit > 0 && std::abs(e) > limit; });
  if (odd != residuals.end()) {
    const std::string when = forecaster.calendar.label(forecaster.first + (odd - residuals.begin()));
    forecaster.notices.push_back(
        {"surprising_value",
         fmt::format("The value at {} is over five standard errors from its forecast; fit again, so that "
                     "an outlier or a level shift is allowed for.",
                     when),
         {},
         {.time = when}});
  }
  return forecaster;
}

void forget_the_distant_past(Forecaster& forecaster) {
  std::size_t count = 500 + (forecaster.periods.empty() ? 0 : static_cast<std::size_t>(8 * forecaster.periods.back()));
  if (forecaster.settings || 2 * count > forecaster.values.size()) return;
  const auto whole = probe(forecaster);
  for (; 2 * count <= forecaster.values.size(); count *= 2) {
    Forecaster shorter = forecaster;
    keep_latest(shorter, count);
    if (!std::ranges::equal(whole, probe(shorter), agree)) continue;
    forecaster = std::move(shorter);
    return;
  }
}

}  // namespace nonstat
