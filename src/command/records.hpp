#pragma once
#include "nonstat/command/command.hpp"
#include "nonstat/covariance/record.hpp"

/// What the commands that estimate from covariances share.
namespace nonstat::inline command_detail {

/// The options of the drift and of the noise level.
[[nodiscard]] std::vector<Option> record_option_list();
[[nodiscard]] PanelNeeds record_needs(const Arguments& arguments);
[[nodiscard]] std::vector<double> times_of(const Series& series);
/// All but the covariance. The sigmas refer to `series`.
[[nodiscard]] RecordOptions record_options(const Arguments& arguments, const Series& series,
                                           std::span<const double> times);

/// A record for each term: family, sill, and range, d, nu or period where it has them.
[[nodiscard]] List covariance_terms(const Covariance& covariance);
/// model, covariance, harmonics, solver, log_likelihood, aicc, observations, converged, and `epochs` if the noise
/// changes.
[[nodiscard]] Record record_fields(const RecordFit& fit, const Calendar& calendar);

}  // namespace nonstat::inline command_detail
