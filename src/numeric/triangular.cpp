// Cholesky's factor and least squares, which both end in triangular solves.
#include <algorithm>
#include <cmath>
#include <utility>

#include "nonstat/numeric/dense.hpp"
#include "numeric/dense_steps.hpp"
#include "numeric/lane_kernel.hpp"
#include "numeric/openblas.hpp"

namespace nonstat {
namespace {

/// Up to this order plain loops beat a call to OpenBLAS, and take no lock.
constexpr std::size_t small_order = 64;

void solve_lower(const Matrix& lower, bool transpose, std::span<double> b) {
  const std::size_t n = lower.rows();
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t j = transpose ? n - 1 - k : k;
    const auto below = lower.column(j).subspan(j + 1);
    if (transpose) b[j] -= dot(below, b.subspan(j + 1));
    b[j] /= lower(j, j);
    if (!transpose) subtract(b.subspan(j + 1), b[j], below);
  }
}

void solve_lower(const Matrix& lower, bool transpose, Matrix& b) {
  if (lower.rows() <= small_order || b.columns() <= 1) {
    for (std::size_t j = 0; j < b.columns(); ++j) solve_lower(lower, transpose, b.column(j));
    return;
  }
  const int m = narrow(b.rows()), n = narrow(b.columns());
  dtrsm_("L", "L", transpose ? "T" : "N", "N", &m, &n, &one, lower.data(), &m, b.data(), &m);
}

/// Takes the earlier columns out of the rows of column j that start at i and fill a V.
template <class V>
void eliminate(double* a, std::size_t n, std::size_t i, std::size_t j) {
  V sum = load<V>(a + j * n + i);
  for (std::size_t k = 0; k < j; ++k) sum -= a[k * n + j] * load<V>(a + k * n + i);
  store(a + j * n + i, sum);
}

/// Column by column, in blocks counted from the last row. A block may spoil entries above the diagonal.
bool factor_small(Matrix& matrix) {
  const std::size_t n = matrix.rows();
  double* const a = matrix.data();
  bool positive = true;
  run_on_lanes(4, [&]<class V>() {
    constexpr std::size_t width = width_of<V>;
    const std::size_t odd = n % width;
    for (std::size_t j = 0; j < n && positive; ++j) {
      const std::size_t first = j < odd ? odd : j - (j - odd) % width;
      for (std::size_t i = j; i < odd; ++i) eliminate<double>(a, n, i, j);
      for (std::size_t i = first; i < n; i += width) eliminate<V>(a, n, i, j);
      double* const column = a + j * n;
      positive = column[j] > 0;
      const double root = std::sqrt(column[j]);
      for (std::size_t i = j; i < odd; ++i) column[i] /= root;
      for (std::size_t i = first; i < n; i += width) store(column + i, load<V>(column + i) / root);
    }
  });
  return positive;
}

}  // namespace

std::optional<Cholesky> Cholesky::of(Matrix a) {
  const int n = narrow(a.rows());
  int failure = 0;
  if (a.rows() <= small_order) {
    failure = factor_small(a) ? 0 : 1;
  } else {
    dpotrf_("L", &n, a.data(), &n, &failure);
  }
  if (failure != 0 || !view(a).diagonal().allFinite()) return std::nullopt;
  for (std::size_t j = 0; j < a.rows(); ++j) std::ranges::fill(a.column(j).first(j), 0.0);
  return Cholesky(std::move(a));
}

double Cholesky::log_determinant() const {
  double sum = 0;
  for (std::size_t i = 0; i < lower_.rows(); ++i) sum += std::log(lower_(i, i));
  return 2 * sum;
}

std::vector<double> Cholesky::whiten(std::span<const double> b) const {
  std::vector<double> x(b.begin(), b.end());
  solve_lower(lower_, false, x);
  return x;
}

Matrix Cholesky::whiten(Matrix b) const {
  solve_lower(lower_, false, b);
  return b;
}

std::vector<double> Cholesky::solve(std::span<const double> b) const {
  auto x = whiten(b);
  solve_lower(lower_, true, x);
  return x;
}

Matrix Cholesky::solve(Matrix b) const {
  solve_lower(lower_, false, b);
  solve_lower(lower_, true, b);
  return b;
}

Matrix Cholesky::inverse_lower() const {
  if (lower_.rows() <= small_order) return whiten(identity(lower_.rows()));
  Matrix inverse = lower_;
  const int n = narrow(inverse.rows());
  int failure = 0;
  dtrtri_("L", "N", &n, inverse.data(), &n, &failure);
  return inverse;
}

Matrix Cholesky::inverse() const {
  if (lower_.rows() <= small_order) return solve(identity(lower_.rows()));
  Matrix inverse = inverse_lower();
  const int n = narrow(inverse.rows());
  int failure = 0;
  dlauum_("L", &n, inverse.data(), &n, &failure);
  mirror_lower(inverse);
  return inverse;
}

LeastSquares least_squares(Matrix x, std::span<const double> y) {
  const std::size_t p = x.columns();
  LeastSquares fit{std::vector<double>(p), {y.begin(), y.end()}, 0, Matrix(p, p), {}};
  std::vector<std::size_t> kept;  // Reflection k is left in rows k and on of column kept[k].
  const auto reflection = [&](std::size_t k) { return x.column(kept[k]).subspan(k); };
  Matrix r(p, p);
  for (std::size_t j = 0; j < p; ++j) {
    const std::size_t rank = kept.size();
    const auto column = x.column(j);
    const double largest = column.empty() ? 0 : view(column).lpNorm<Eigen::Infinity>();
    if (largest > 0) mutable_view(column) /= largest;
    const double whole = view(column).norm();
    for (std::size_t k = 0; k < rank; ++k) reflect(reflection(k), column);
    const auto rest = column.subspan(rank);
    const double norm = view(rest).norm();
    if (!(norm > 1e-10 * whole)) {
      fit.dependent.push_back(j);
      continue;
    }
    const double pivot = -std::copysign(norm, rest[0]);
    for (std::size_t k = 0; k < rank; ++k) r(k, rank) = column[k] * largest;
    r(rank, rank) = pivot * largest;
    rest[0] -= pivot;
    mutable_view(rest).normalize();
    reflect(rest, fit.residuals);
    kept.push_back(j);
  }

  const std::size_t rank = kept.size();
  Matrix lower(rank, rank);
  view(lower) = view(r).topLeftCorner(rank, rank).transpose();
  const auto explained = std::span(fit.residuals).first(rank);
  solve_lower(lower, true, explained);
  Matrix inverse = identity(rank);
  solve_lower(lower, false, inverse);
  for (std::size_t i = 0; i < rank; ++i) {
    fit.coefficients[kept[i]] = std::exchange(explained[i], 0.0);
    for (std::size_t j = 0; j < rank; ++j) {
      fit.unscaled_covariance(kept[i], kept[j]) = dot(inverse.column(i), inverse.column(j));
    }
  }
  fit.residual_sum_of_squares = dot(fit.residuals, fit.residuals);
  for (std::size_t k = rank; k-- > 0;) reflect(reflection(k), fit.residuals);
  return fit;
}

}  // namespace nonstat
