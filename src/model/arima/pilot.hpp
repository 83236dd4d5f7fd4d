#pragma once
#include <memory>
#include <span>

#include "nonstat/model/arima.hpp"
#include "nonstat/series/transform.hpp"

/// Quick fits of one all-purpose model, for the choices that come before the search for orders.
namespace nonstat::inline model_detail {

/// Throws InputError if the history has no value.
void require_a_value(const History& history);

/// ARIMA(0,1,1) with drift, or the airline model where there is a season and enough of it.
[[nodiscard]] ArimaOrder pilot_order(std::span<const double> values, int period);

/// To a loose tolerance, and with standard errors for the regression alone.
[[nodiscard]] std::shared_ptr<const ArimaModel> fit_pilot(const History& history, const ArimaOrder& order);

/// Whether a seasonal difference would leave some values in every season.
[[nodiscard]] bool seen_in_every_season(std::span<const double> x, int period);

/// The values less their regression on the regressors, which is fitted to the differences in case the level wanders.
[[nodiscard]] std::vector<double> without_regressors(const History& history);

/// -2 log-likelihood of the untransformed values, under the pilot model of the transformed ones.
[[nodiscard]] double pilot_deviance(const History& history, const ArimaOrder& order, const Transform& transform);

}  // namespace nonstat::inline model_detail
