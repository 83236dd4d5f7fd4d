// Eigenvalues and singular values.
#include <algorithm>
#include <cmath>
#include <utility>

#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/dense_steps.hpp"
#include "numeric/openblas.hpp"

namespace nonstat {
namespace {

/// LAPACK may never return from an infinity.
void require_finite(const Matrix& a) {
  if (!view(a).allFinite()) throw InputError("the matrix holds a value that is not finite; remove or replace it");
}

SymmetricEigen largest_first(std::vector<double> values, Matrix vectors) {
  std::ranges::reverse(values);
  view(vectors).rowwise().reverseInPlace();
  return {std::move(values), std::move(vectors)};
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
