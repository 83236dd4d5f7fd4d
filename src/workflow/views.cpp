#include "workflow/views.hpp"

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"

namespace nonstat::inline workflow_detail {
namespace {

View seasonal_view(const Forecaster& forecaster, const Transform& transform, std::span<const double> periods,
                   bool multiplicative) {
  const auto values = (multiplicative ? Transform{0.0} : Transform{}).apply(forecaster.values);
  const auto rest = without_regressors({values, forecaster.regressors, forecaster.first});
  return {seasonal_profiles(rest, periods, {.discount = 0.9, .first = forecaster.first}), multiplicative, transform};
}

double deviance_of(const Seen& seen) {
  double log_factors = 0;
  for (std::size_t t = 1; seen.view.multiplicative && t < seen.values.size(); ++t) {
    if (!std::isnan(seen.values[t])) log_factors += seen.view.season(seen.history.first + static_cast<std::int64_t>(t));
  }
  return pilot_deviance(seen.history, pilot_order(seen.values, 1), {}) + 2 * log_factors;
}

}  // namespace

Seen::Seen(const Forecaster& forecaster, View how)
    : view(std::move(how)),
      values(view.apply(forecaster.values, forecaster.first)),
      history{values, forecaster.regressors, forecaster.first} {}

Seen see(const Forecaster& forecaster, const Transform& transform, std::span<const double> periods) {
  const bool positive = std::ranges::none_of(forecaster.values, [](double y) { return y <= 0; });
  if (periods.empty() || (transform.lambda && !positive)) return {forecaster, {.transform = transform}};
  if (transform.lambda) return {forecaster, seasonal_view(forecaster, transform, periods, true)};
  Seen amounts(forecaster, seasonal_view(forecaster, transform, periods, false));
  if (!positive || amounts.view.seasons.empty()) return amounts;
  Seen factors(forecaster, seasonal_view(forecaster, transform, periods, true));
  constexpr double clear_gain = 6;
  return std::move(deviance_of(amounts) + clear_gain < deviance_of(factors) ? amounts : factors);
}

}  // namespace nonstat::inline workflow_detail
