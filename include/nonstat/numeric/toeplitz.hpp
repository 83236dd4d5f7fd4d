#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/matrix.hpp"

/// Symmetric Toeplitz matrices T(i, j) = column[|i - j|], such as the covariance of a stationary series.
/// A function that gives nothing has found that T is not positive definite to working precision.
namespace nonstat {

/// Products T x in O(n log n), for repeated use by one thread.
class ToeplitzProduct {
 public:
  explicit ToeplitzProduct(std::span<const double> column);
  /// The values are valid until the next call.
  std::span<const double> operator()(std::span<const double> x);

 private:
  RealFft fft_;
  std::vector<double> eigenvalues_;
};

/// Solves C x = b for the symmetric circulant C with the given first column, by dividing spectra.
[[nodiscard]] std::optional<std::vector<double>> solve_circulant(std::span<const double> column,
                                                                 std::span<const double> b);

/// Solves T x = b by conjugate gradients with T. Chan's (1988) circulant preconditioner, in O(n log n) a step,
/// until |T x - b| <= tolerance |b|. A system that is short or converges slowly goes to ToeplitzInverse.
[[nodiscard]] std::optional<std::vector<double>> solve_toeplitz(std::span<const double> column,
                                                                std::span<const double> b, double tolerance = 1e-11);

/// The one-step prediction errors of a series with covariance T, and their variances: T = L diag(variances) L' and
/// errors = L⁻¹y, so that the logs of the variances add up to log det T.
struct Innovations {
  Matrix errors;  ///< A column for each column of y.
  std::vector<double> variances;
};

/// The Durbin-Levinson recursion, in O(n²) for each column of y.
[[nodiscard]] std::optional<Innovations> levinson(std::span<const double> column, const Matrix& y);

/// T⁻¹ and det T, exactly, in O(n log² n) time and O(n) memory: the superfast Schur algorithm (Ammar and Gragg 1988)
/// finds the predictor of order n - 1, and the Gohberg-Semencul formula gives the inverse from it.
class ToeplitzInverse {
 public:
  [[nodiscard]] static std::optional<ToeplitzInverse> of(std::span<const double> column);

  [[nodiscard]] std::size_t size() const { return filter_.size(); }
  [[nodiscard]] double log_determinant() const;
  /// The variance of the error in predicting value t from those before it, for t = 0 to n - 1.
  [[nodiscard]] const std::vector<double>& variances() const { return variances_; }
  /// (1, -φ₁, ..., -φₙ₋₁): turns the last value and those before it into the last prediction error.
  [[nodiscard]] const std::vector<double>& filter() const { return filter_; }

  /// T⁻¹b, in six transforms of length 2n for each column.
  [[nodiscard]] std::vector<double> solve(std::span<const double> b) const;
  [[nodiscard]] Matrix solve(Matrix b) const;
  /// X'T⁻¹X, in three transforms for each column.
  [[nodiscard]] Matrix quadratic_form(const Matrix& x) const;
  [[nodiscard]] std::vector<double> diagonal() const;
  /// The rows and columns of T⁻¹ at the increasing `indices`, such as those of gaps, in O(n) for each index.
  [[nodiscard]] Matrix submatrix(std::span<const std::size_t> indices) const;

 private:
  ToeplitzInverse() = default;
  std::vector<double> filter_;
  std::vector<double> variances_;
};

}  // namespace nonstat
