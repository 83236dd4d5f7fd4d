#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/numeric/matrix_view.hpp"
#include "nonstat/numeric/sums.hpp"

/// Dense linear algebra, on the calling thread alone. Several threads may call it at once.
namespace nonstat {

[[nodiscard]] Matrix identity(std::size_t n);
[[nodiscard]] Matrix transposed(const Matrix& a);
[[nodiscard]] Matrix product(const Matrix& a, const Matrix& b);
[[nodiscard]] std::vector<double> product(const Matrix& a, std::span<const double> x);
[[nodiscard]] Matrix cross_product(const Matrix& a, const Matrix& b);                         ///< A'B
[[nodiscard]] std::vector<double> cross_product(const Matrix& a, std::span<const double> x);  ///< A'x

/// C += factor A B, for a C stored by columns without padding.
void add_product(double factor, MatrixView a, MatrixView b, double* c);
[[nodiscard]] Matrix product(MatrixView a, MatrixView b);
/// A'A, in half the time of `cross_product`.
[[nodiscard]] Matrix gram_matrix(const Matrix& a);

/// A = L L' for a positive definite A.
class Cholesky {
 public:
  /// Reads the lower triangle. Gives nothing if the matrix is not positive definite or not finite.
  [[nodiscard]] static std::optional<Cholesky> of(Matrix a);

  [[nodiscard]] const Matrix& lower() const { return lower_; }
  [[nodiscard]] double log_determinant() const;  ///< Of A.
  [[nodiscard]] std::vector<double> solve(std::span<const double> b) const;
  [[nodiscard]] Matrix solve(Matrix b) const;
  [[nodiscard]] std::vector<double> whiten(std::span<const double> b) const;  ///< L⁻¹b
  [[nodiscard]] Matrix whiten(Matrix b) const;
  [[nodiscard]] Matrix inverse() const;
  [[nodiscard]] Matrix inverse_lower() const;  ///< L⁻¹

 private:
  explicit Cholesky(Matrix lower) : lower_(std::move(lower)) {}
  Matrix lower_;
};

/// L B for a lower triangular L. For many columns it is quicker than solving with the inverse of L.
[[nodiscard]] Matrix lower_product(const Matrix& lower, Matrix b);

struct LeastSquares {
  std::vector<double> coefficients;  ///< Zero for a dependent column.
  std::vector<double> residuals;
  double residual_sum_of_squares;
  Matrix unscaled_covariance;          ///< (X'X)⁻¹, with zeros for a dependent column.
  std::vector<std::size_t> dependent;  ///< The columns that earlier ones explain, to a relative 1e-10.
};

/// Minimises |y - X b| by Householder reflections, in O(n p²). The units of the columns do not matter.
[[nodiscard]] LeastSquares least_squares(Matrix x, std::span<const double> y);

struct SymmetricEigen {
  std::vector<double> values;  ///< Largest first.
  Matrix vectors;              ///< Orthonormal columns.
};

/// Reads the lower triangle. Throws InputError if it is not finite.
[[nodiscard]] SymmetricEigen symmetric_eigen(Matrix a);
/// The `count` largest alone, which is quicker if they are few.
[[nodiscard]] SymmetricEigen symmetric_eigen(Matrix a, std::size_t count);

/// A = left diag(values) right', with as many values as the shorter side of A.
struct Svd {
  std::vector<double> values;  ///< Largest first.
  Matrix left, right;          ///< Orthonormal columns.
};

/// The entries must be finite.
[[nodiscard]] Svd svd(Matrix a);

}  // namespace nonstat
