#pragma once
#include <memory>
#include <optional>

#include "model/fitting/maximise.hpp"
#include "model/local/surfaces.hpp"
#include "nonstat/model/local.hpp"

namespace nonstat::inline model_detail {

/// The differences and constant that the options ask for. Throws UsageError for an order that these models lack.
[[nodiscard]] ArimaOrder frame_of(const std::optional<ArimaOrder>& order, std::optional<bool> constant,
                                  int differences);

/// Whether the sample has eight values for each parameter of the shape, and some more.
[[nodiscard]] bool bears(const RegressionSample& sample, const LocalProcess& shape);
/// Throws InputError unless it does, and has noise.
void require_enough(const RegressionSample& sample, const LocalProcess& shape);

/// The variance of a curve at u, from a covariance in which its control points begin at `first`.
[[nodiscard]] double variance_at(const Curve& curve, double u, const Matrix& covariance, std::size_t first);

/// An optimum with what its standard errors need. The point ends in the regression's coefficients.
struct CurveEstimate {
  Optimum optimum;
  Matrix covariance;        ///< Of the own parameters.
  Point log_squares_slope;  ///< In them.
  Matrix regression_covariance;
};

[[nodiscard]] CurveEstimate estimate_by_filter(const FilterSurface& surface, Point start);

[[nodiscard]] std::shared_ptr<const LocalModel> local_model(const CurveSurface& surface, const CurveEstimate& estimate,
                                                            const History& history, bool extend = false,
                                                            std::optional<ConstancyTest> constancy = std::nullopt);

}  // namespace nonstat::inline model_detail
