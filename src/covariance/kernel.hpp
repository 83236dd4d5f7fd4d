#pragma once
#include <span>
#include <vector>

#include "nonstat/covariance/covariance.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline covariance_detail {

/// Adds a complete term's covariance at each distance to `sums`. White terms add nothing.
void add_covariances(const Term& term, double step, std::span<const double> distances, std::span<double> sums);

/// The weight of harmonic k in a periodic term. The weights add up to 1.
[[nodiscard]] double harmonic_weight(const Term& term, int k);

/// The correlated part of a covariance, between points that are rows of matrices. To a generalized covariance it adds
/// ρ f(x)'f(y), for the polynomials f of its drift degree. That makes it positive definite on the points that it was
/// built for, and changes no estimate whose drift holds those polynomials. It refers to `covariance`.
class Kernel {
 public:
  Kernel(const Covariance& covariance, const Matrix& points, double step = 1);

  [[nodiscard]] Matrix between(const Matrix& a, const Matrix& b, bool lower_only = false) const;
  [[nodiscard]] double variance(const Matrix& points, std::size_t row) const;
  /// The factor of the covariance of `points` with `noise` added to the diagonal. Throws NotPositive.
  [[nodiscard]] Cholesky factor(const Matrix& points, std::span<const double> noise) const;

 private:
  const Covariance& covariance_;
  double step_;
  std::vector<double> centre_;
  double constant_ = 0;  ///< ρ
  double product_ = 0;   ///< The factor of (x - centre)'(y - centre).
  double at_zero_ = 0;
};

/// The covariance of the data is not positive definite to working precision.
class NotPositive : public InputError {
 public:
  NotPositive()
      : InputError(
            "the covariance is not positive definite at these points; add a white term (a nugget), shorten the range, "
            "or use a rougher family such as exponential") {}
};

/// The given rows of a matrix.
[[nodiscard]] Matrix rows_of(const Matrix& m, std::span<const std::size_t> rows);
[[nodiscard]] Matrix as_column(std::span<const double> values);
/// first, first + 1, ..., last - 1
[[nodiscard]] std::vector<std::size_t> indices(std::size_t first, std::size_t last);

}  // namespace nonstat::inline covariance_detail
