#include "workflow/route.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/series/daylight_saving.hpp"

namespace nonstat::inline workflow_detail {
namespace {

/// No row can give the regressors of a skipped slot. Its forecast is not used, but delayed effects see it.
Forecaster with_skipped_regressors_filled(Forecaster forecaster) {
  for (Regressor& regressor : forecaster.regressors) {
    for (auto t = std::ssize(forecaster.values); t < std::ssize(regressor.values); ++t) {
      if (skipped_by_the_clock(forecaster.calendar, forecaster.first + t))
        regressor.values[t] = std::isnan(regressor.values[t - 1]) ? 0 : regressor.values[t - 1];
    }
  }
  return forecaster;
}

}  // namespace

Route::Route(const Forecaster& forecaster, int horizon)
    : given_(forecaster), slots_(real_slots(forecaster.calendar, forecaster.next_slot(), horizon)) {
  const Schedule& schedule = forecaster.schedule;
  const std::int64_t start = schedule.steps_before(forecaster.next_slot());
  steps_.reserve(slots_.size());
  for (const std::int64_t slot : slots_)
    steps_.push_back(schedule.open_at(slot) ? static_cast<int>(schedule.steps_before(slot) - start) : -1);
  if (!schedule.always_open() || slots_.back() >= forecaster.next_slot() + horizon)
    modelled_ = while_open(with_skipped_regressors_filled(forecaster));
}

int Route::length() const { return std::max(std::ranges::max(steps_) + 1, 1); }

}  // namespace nonstat::inline workflow_detail
