#pragma once
#include "covariance/estimate.hpp"
#include "nonstat/covariance/krige.hpp"

namespace nonstat::inline covariance_detail {

/// Places, as coordinates for distances and as rows of the drift.
struct Places {
  Matrix points;
  Matrix drift;

  [[nodiscard]] std::size_t size() const { return points.rows(); }
  [[nodiscard]] Places rows(std::span<const std::size_t> chosen) const;
};

/// Data at distinct places, as standardised residuals from their drift, and the targets.
struct Survey {
  Places places;
  Standardised data{.unit = 1};
  Places targets;
  /// For each row of the input, its place, or SIZE_MAX if it has no value.
  std::vector<std::size_t> place_of;
  /// For each target, the datum at the same place, or SIZE_MAX.
  std::vector<std::size_t> datum_at;
};

/// `degree` is -1 for a known mean, which is subtracted.
[[nodiscard]] Survey prepare_survey(const Matrix& points, std::span<const double> values, const Matrix& targets,
                                    const KrigeOptions& options, int degree, Notices& notices);

/// The covariance of the standardised data, by restricted likelihood. Beyond 400 points it sums the likelihoods of a
/// spread sample and of compact clusters.
[[nodiscard]] Estimate fit_survey(const Survey& survey, const KrigeOptions& options, Notices& notices);

}  // namespace nonstat::inline covariance_detail
