#pragma once
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/dense.hpp"

/// What the expansions do to sets of column vectors, and the checks that they share.
namespace nonstat::inline covariance_detail {

[[nodiscard]] inline double length(std::span<const double> x) { return std::sqrt(dot(x, x)); }

[[nodiscard]] Matrix first_columns(const Matrix& a, std::size_t count);

/// X -= V V'X for the `count` columns at x, where V is stored by columns. Gives V'X.
Matrix remove_parts(MatrixView basis, double* x, std::size_t count);

/// The sign that makes the largest entry positive: the first of those that tie to six digits. NaN is passed over.
[[nodiscard]] double leading_sign(std::span<const double> mode);

/// n weights, all 1 if none is given. Throws InputError unless they are finite, not negative and not all zero.
[[nodiscard]] std::vector<double> checked_weights(std::span<const double> weights, std::size_t n);

/// Throws InputError if more modes are wanted than `rank`.
void require_rank(std::optional<std::size_t> wanted, std::size_t rank);

/// How many of the decreasing values exceed `ratio` times the first.
[[nodiscard]] std::size_t count_above(std::span<const double> values, double ratio);

}  // namespace nonstat::inline covariance_detail
