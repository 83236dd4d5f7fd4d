#include "nonstat/workflow/forecaster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nonstat {

double View::season(std::int64_t slot) const {
  double sum = 0;
  for (const SeasonalProfile& profile : seasons) sum += profile.at(slot);
  return sum;
}

std::vector<double> View::apply(std::span<const double> values, std::int64_t first) const {
  if (seasons.empty()) return transform.apply(values);
  std::vector<double> adjusted(values.begin(), values.end());
  for (std::size_t t = 0; t < adjusted.size(); ++t) {
    const double effect = season(first + static_cast<std::int64_t>(t));
    adjusted[t] = multiplicative ? adjusted[t] * std::exp(-effect) : adjusted[t] - effect;
  }
  return transform.apply(adjusted);
}

std::string View::name() const {
  std::vector<double> periods;
  periods.reserve(seasons.size());
  for (const SeasonalProfile& profile : seasons) periods.push_back(profile.period);
  std::string scale = transform.lambda ? transform.name() : "plain";
  if (periods.empty()) return scale;
  return fmt::format("{}, {} season [{:g}]", scale, multiplicative ? "divided by" : "less", fmt::join(periods, ", "));
}

double Component::weight() const {
  double sum = 0;
  for (const Member& member : members) sum += member.weight;
  return sum;
}

std::vector<double> Forecaster::residuals(const Component& component) const {
  if (schedule.always_open())
    return component.members.front().model->residuals({component.view.apply(values, first), regressors, first});
  std::vector<double> all(values.size(), missing);
  schedule.scatter(while_open(*this).residuals(component), all, first);
  return all;
}

Forecaster while_open(Forecaster forecaster) {
  const Schedule schedule = std::exchange(forecaster.schedule, {});
  if (schedule.always_open()) return forecaster;
  forecaster.values = schedule.gather(forecaster.values, forecaster.first);
  for (Regressor& regressor : forecaster.regressors) {
    regressor.values = schedule.gather(regressor.values, forecaster.first);
    if (regressor.term)
      regressor.term = [schedule, term = regressor.term](std::int64_t step) { return term(schedule.slot_of(step)); };
  }
  forecaster.first = schedule.steps_before(forecaster.first);
  forecaster.periods = schedule.periods_in_steps(forecaster.periods);
  forecaster.calendar = {};
  return forecaster;
}

void note_range(Forecaster& forecaster, std::span<const double> values) {
  for (const double value : values) {
    forecaster.largest = std::max(forecaster.largest, value);
    forecaster.never_negative = forecaster.never_negative && !(value < 0);
    if (forecaster.ceiling && value > *forecaster.ceiling) forecaster.ceiling.reset();
  }
}

void keep_latest(Forecaster& forecaster, std::size_t count) {
  std::size_t dropped = forecaster.values.size();
  while (dropped > 0 && count > 0) count -= std::isnan(forecaster.values[--dropped]) ? 0 : 1;
  if (dropped == 0) return;
  const auto drop = [&](std::vector<double>& column) {
    column = {column.begin() + static_cast<std::ptrdiff_t>(std::min(dropped, column.size())), column.end()};
  };
  drop(forecaster.values);
  for (Regressor& regressor : forecaster.regressors) drop(regressor.values);
  forecaster.first += static_cast<std::int64_t>(dropped);
}

}  // namespace nonstat
