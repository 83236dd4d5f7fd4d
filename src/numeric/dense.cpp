#include "nonstat/numeric/dense.hpp"

#include <cassert>

#include "numeric/dense_steps.hpp"
#include "numeric/openblas.hpp"

namespace nonstat {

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

}  // namespace nonstat
