#include "nonstat/numeric/dense.hpp"

#include <pthread.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <mutex>
#include <string>
#include <utility>

#include "nonstat/numeric/error.hpp"
#include "numeric/eigen.hpp"
#include "numeric/lane_kernel.hpp"

// OpenBLAS's serial build starts no threads, so it costs nothing to load and survives a fork. Its table of work
// buffers has no lock, so the linker sends the two functions that use the table through these (--wrap).
extern "C" {
void* __real_blas_memory_alloc(int position);
void __real_blas_memory_free(void* buffer);

static std::mutex blas_buffers;
[[maybe_unused]] static const int blas_fork_handlers =
    pthread_atfork([] { blas_buffers.lock(); }, [] { blas_buffers.unlock(); }, [] { blas_buffers.unlock(); });

void* __wrap_blas_memory_alloc(int position) {
  const std::scoped_lock lock(blas_buffers);
  return __real_blas_memory_alloc(position);
}
void __wrap_blas_memory_free(void* buffer) {
  const std::scoped_lock lock(blas_buffers);
  __real_blas_memory_free(buffer);
}

// All that LAPACK needs here of the Fortran runtime, which would take half a millisecond to load: joining two strings
// into a third, padded with blanks.
void __wrap__gfortran_concat_string(std::size_t size, char* joined, std::size_t first_size, const char* first,
                                    std::size_t second_size, const char* second) {
  std::string text = std::string(first, first_size).append(second, second_size);
  text.resize(size, ' ');
  text.copy(joined, size);
}

// The Fortran interface. Routines written in Fortran also take the lengths of their strings.
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*);
void dtrsm_(const char*, const char*, const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, double*, const int*);
void dtrmm_(const char*, const char*, const char*, const char*, const int*, const int*, const double*, const double*,
            const int*, double*, const int*);
void dsyrk_(const char*, const char*, const int*, const int*, const double*, const double*, const int*, const double*,
            double*, const int*);
void dpotrf_(const char*, const int*, double*, const int*, int*);
void dtrtri_(const char*, const char*, const int*, double*, const int*, int*);
void dlauum_(const char*, const int*, double*, const int*, int*);
void dgesdd_(const char*, const int*, const int*, double*, const int*, double*, double*, const int*, double*,
             const int*, double*, const int*, int*, int*, std::size_t);
void dsyevd_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*, int*, const int*,
             int*, std::size_t, std::size_t);
void dsytrd_(const char*, const int*, double*, const int*, double*, double*, double*, double*, const int*, int*,
             std::size_t);
void dsterf_(const int*, double*, double*, int*);
void dstein_(const int*, const double*, const double*, const int*, const double*, const int*, const int*, double*,
             const int*, double*, int*, int*, int*);
}

namespace nonstat {
namespace {

constexpr double one = 1;

/// Up to this order plain loops beat a call to OpenBLAS, and take no lock.
constexpr std::size_t small_order = 64;

/// LAPACK counts rows, columns and workspace in 32 bits.
template <class Count>
int narrow(Count count) {
  if (count > std::numeric_limits<int>::max())
    throw InputError("the matrix is too large to decompose; use fewer rows or columns");
  return static_cast<int>(count);
}

/// LAPACK may never return from an infinity.
void require_finite(const Matrix& a) {
  if (!view(a).allFinite()) throw InputError("the matrix holds a value that is not finite; remove or replace it");
}

/// y -= factor x
void subtract(std::span<double> y, double factor, std::span<const double> x) { mutable_view(y) -= factor * view(x); }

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

/// Applies I - factor v v' to the last entries of x. The factor is 2 for a unit v.
void reflect(std::span<const double> v, std::span<double> x, double factor = 2) {
  x = x.last(v.size());
  subtract(x, factor * dot(v, x), v);
}

SymmetricEigen largest_first(std::vector<double> values, Matrix vectors) {
  std::ranges::reverse(values);
  view(vectors).rowwise().reverseInPlace();
  return {std::move(values), std::move(vectors)};
}

void mirror_lower(Matrix& a) {
  for (std::size_t j = 0; j < a.rows(); ++j) {
    for (std::size_t i = 0; i < j; ++i) a(i, j) = a(j, i);
  }
}

/// Reduces A to a tridiagonal, finds all of its values, and only the wanted vectors, by inverse iteration.
/// Gives nothing if one does not converge.
std::optional<SymmetricEigen> few_eigenpairs(Matrix a, std::size_t count) {
  const double unit = view(a).lpNorm<Eigen::Infinity>();
  if (!std::isnormal(unit)) return std::nullopt;
  view(a) /= unit;
  const int n = narrow(a.rows()), m = narrow(count), work_size = 32 * n;
  std::vector<double> diagonal(n), beside(n), factors(n), work(work_size);
  int failure = 0;
  dsytrd_("L", &n, a.data(), &n, diagonal.data(), beside.data(), factors.data(), work.data(), &work_size, &failure, 1);
  std::vector<double> values = diagonal;
  std::ranges::copy(beside, work.begin());
  dsterf_(&n, values.data(), work.data(), &failure);
  if (failure != 0) return std::nullopt;
  values.erase(values.begin(), values.end() - m);
  Matrix vectors(n, count);
  const std::vector<int> blocks(count, 1);
  std::vector<int> pivots(n), failed(count);
  dstein_(&n, diagonal.data(), beside.data(), &m, values.data(), blocks.data(), &n, vectors.data(), &n, work.data(),
          pivots.data(), failed.data(), &failure);
  if (failure != 0) return std::nullopt;
  for (std::size_t j = n - 1; j-- > 0;) {
    const auto v = a.column(j).subspan(j + 1);
    v[0] = 1;
    for (std::size_t k = 0; k < count; ++k) reflect(v, vectors.column(k), factors[j]);
  }
  mutable_view(values) *= unit;
  return largest_first(std::move(values), std::move(vectors));
}

}  // namespace

Matrix identity(std::size_t n) {
  Matrix unit(n, n);
  for (std::size_t i = 0; i < n; ++i) unit(i, i) = 1;
  return unit;
}

Matrix transposed(const Matrix& a) {
  Matrix turned(a.columns(), a.rows());
  view(turned) = view(a).transpose();
  return turned;
}

void add_product(double factor, MatrixView a, MatrixView b, double* c) {
  assert(a.columns == b.rows);
  const int m = narrow(a.rows), n = narrow(b.columns), k = narrow(b.rows);
  if (m == 0 || n == 0 || k == 0) return;
  dgemm_(a.by_rows ? "T" : "N", b.by_rows ? "T" : "N", &m, &n, &k, &factor, a.data, a.by_rows ? &k : &m, b.data,
         b.by_rows ? &n : &k, &one, c, &m);
}

Matrix product(MatrixView a, MatrixView b) {
  Matrix c(a.rows, b.columns);
  add_product(1, a, b, c.data());
  return c;
}

Matrix product(const Matrix& a, const Matrix& b) { return product(MatrixView(a), MatrixView(b)); }

Matrix cross_product(const Matrix& a, const Matrix& b) { return product(MatrixView(a).transposed(), b); }

Matrix gram_matrix(const Matrix& a) {
  const int n = narrow(a.columns()), k = narrow(a.rows());
  Matrix c(n, n);
  if (!a.empty()) dsyrk_("L", "T", &n, &k, &one, a.data(), &k, &one, c.data(), &n);
  mirror_lower(c);
  return c;
}

std::vector<double> product(const Matrix& a, std::span<const double> x) {
  auto y = filled(a.rows());
  for (std::size_t j = 0; j < a.columns(); ++j) subtract(y, -x[j], a.column(j));
  return y;
}

std::vector<double> cross_product(const Matrix& a, std::span<const double> x) {
  std::vector<double> y(a.columns());
  for (std::size_t j = 0; j < a.columns(); ++j) y[j] = dot(a.column(j), x);
  return y;
}

Matrix lower_product(const Matrix& lower, Matrix b) {
  const int m = narrow(b.rows()), n = narrow(b.columns());
  if (!b.empty()) dtrmm_("L", "L", "N", "N", &m, &n, &one, lower.data(), &m, b.data(), &m);
  return b;
}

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

SymmetricEigen symmetric_eigen(Matrix a) {
  const int n = narrow(a.rows());
  if (n == 0) return {};
  const int work_size = narrow(1 + 70.0 * n + 2.0 * n * n), index_size = 3 + 5 * n;
  require_finite(a);
  std::vector<double> values(n), work(work_size);
  std::vector<int> indices(index_size);
  int failure = 0;
  dsyevd_("V", "L", &n, a.data(), &n, values.data(), work.data(), &work_size, indices.data(), &index_size, &failure, 1,
          1);
  if (failure != 0) throw InputError("the eigenvalues of the matrix did not converge; rescale its entries");
  return largest_first(std::move(values), std::move(a));
}

SymmetricEigen symmetric_eigen(Matrix a, std::size_t count) {
  require_finite(a);
  if (auto few = count > 0 && 2 * count <= a.rows() ? few_eigenpairs(a, count) : std::nullopt) return std::move(*few);
  SymmetricEigen all = symmetric_eigen(std::move(a));
  all.values.resize(count);
  return {std::move(all.values), to_matrix(view(all.vectors).leftCols(count))};
}

Svd svd(Matrix a) {
  if (a.empty()) return {};
  if (a.rows() < a.columns()) {  // LAPACK is quicker on a tall matrix.
    a = transposed(a);
    Svd turned = svd(std::move(a));
    std::swap(turned.left, turned.right);
    return turned;
  }
  const int m = narrow(a.rows()), n = narrow(a.columns());
  (void)narrow((m + 5.0 * n + 70) * n);  // The query itself would overflow.
  require_finite(a);
  std::vector<double> values(n), work(1);
  std::vector<int> indices(8 * a.columns());
  Matrix right(n, n);
  int failure = 0, work_size = -1;
  const auto call = [&] {
    dgesdd_("O", &m, &n, a.data(), &m, values.data(), nullptr, &m, right.data(), &n, work.data(), &work_size,
            indices.data(), &failure, 1);
  };
  call();  // Asks for the size of the workspace.
  work_size = static_cast<int>(work[0]);
  work.resize(work_size);
  call();
  if (failure != 0) throw InputError("the singular values of the matrix did not converge; rescale its entries");
  return {std::move(values), std::move(a), transposed(right)};
}

}  // namespace nonstat
