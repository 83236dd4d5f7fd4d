#pragma once
#include <optional>
#include <vector>

#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/threads.hpp"

namespace nonstat::inline covariance_detail {

/// Of each column. NaN if it holds a value that is not finite.
struct ColumnMoments {
  std::vector<double> means, variances;
};

[[nodiscard]] ColumnMoments column_moments(MatrixView field);

/// Y = (field - means) diag(factors), left unformed. The field must be finite.
struct Anomalies {
  MatrixView field;
  std::vector<double> means, factors;
};

/// The `count` largest singular triplets: by Lanczos if they are few, else from a copy of Y.
[[nodiscard]] Svd leading_svd(const Anomalies& y, std::size_t count, const Execution& execution);

/// The ratio to the largest singular value below which the others count as zero.
inline constexpr double negligible_singular_value = 1e-12;

}  // namespace nonstat::inline covariance_detail
