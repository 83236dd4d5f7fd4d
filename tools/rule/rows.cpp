// The library's side of training the rule: a module that Python loads, and that gives the rule's inputs for one series.
#include <algorithm>
#include <numeric>

#include "forecast/features.hpp"
#include "nonstat/forecast/calendar_input.hpp"
#include "nonstat/workflow/periods.hpp"
#include "numeric/lane_kernel.hpp"

namespace {

using namespace nonstat;

/// As `Request` in rows.py.
struct Request {
  std::int64_t length;
  std::int64_t unit;  ///< Of the dates: a DateGrid::Unit, or -1 for none.
  std::int64_t first;
  std::int64_t step;
  double period;  ///< As if given by the user, or 0.
  std::int64_t additive;
  std::int64_t left_out;
  std::int64_t step_count;
};

Calendar calendar_of(const Request& request) {
  if (request.unit < 0) return {};
  const auto unit = static_cast<DateGrid::Unit>(request.unit);
  return Calendar::dates(
      {unit, request.first, request.step, unit == DateGrid::Unit::working_day ? DateGrid::monday_to_friday : 1});
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] void nonstat_row_shape(std::int64_t* shape) {
  shape[0] = forecast_detail::feature_count;
  shape[1] = forecast_detail::predictor_count;
  shape[2] = forecast_detail::predictor_blocks;
  shape[3] = knot_probabilities.size();
}

[[gnu::visibility("default")]] void nonstat_knots(double* knots) { std::ranges::copy(knot_probabilities, knots); }

/// For each of the rising `steps`, from 0, writes a row of features, and its centre and spread to `frames`.
[[gnu::visibility("default")]] void nonstat_rows(const Request* request, const double* values,
                                                 const std::int64_t* steps, float* rows, double* frames) {
  const Series series{.values = {values, values + request->length}, .calendar = calendar_of(*request)};
  const int horizon = static_cast<int>(steps[request->step_count - 1]) + 1;
  std::vector<std::int64_t> slots(request->length + horizon + 1);
  std::iota(slots.begin(), slots.end(), 0);
  const std::vector<int> days = days_of(series.calendar, slots);
  CombinedInput input{series.values,         {}, request->period > 0, calendar_periods(series.calendar), days,
                      request->additive != 0};
  if (request->period > 1) input.periods = {request->period};
  if (!input.periods_given) input.periods = find_all_periods(series);

  const FlushDenormals flush;
  const auto left_out = static_cast<forecast_detail::LeftOut>(request->left_out);
  const forecast_detail::Prepared prepared = forecast_detail::prepare(input, horizon, left_out);
  forecast_detail::Features features(prepared, left_out);
  for (const std::int64_t step : std::span(steps, request->step_count)) {
    const forecast_detail::Frame frame = features.next(
        static_cast<int>(step), std::span<float, forecast_detail::feature_count>(rows, forecast_detail::feature_count));
    *frames++ = prepared.unit * frame.centre;
    *frames++ = prepared.unit * frame.spread;
    rows += forecast_detail::feature_count;
  }
}
}
