#pragma once
#include <span>
#include <vector>

#include "forecast/windows.hpp"
#include "nonstat/numeric/matrix.hpp"

namespace nonstat::forecast_detail {

/// A run of columns that share one prior variance.
struct ColumnGroup {
  std::size_t size;
  bool plain;
};

struct ShrunkFit {
  Values coefficients;
  Matrix covariance;  ///< Of the coefficients, with the residuals' autocorrelation allowed for.
  Values held_out;    ///< The residual of each row, from a fit that did not see its stretch.
  double noise = 0;   ///< The standard deviation of the residuals.
};

/// Robust ridge regression. Each group's prior variance is that of greatest evidence (MacKay 1992), and the
/// coefficients are then scaled by how well they foretold each sixth of the rows from the others. Rows of zeros stand
/// for gaps.
[[nodiscard]] ShrunkFit shrunk_regression(const Matrix& x, std::span<const double> y,
                                          std::span<const ColumnGroup> groups);

}  // namespace nonstat::forecast_detail
