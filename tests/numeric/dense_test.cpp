#include "nonstat/numeric/dense.hpp"

#include <gmock/gmock.h>

#include "nonstat/numeric/threads.hpp"
#include "support/data.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

Matrix positive_definite(std::size_t n) {
  const Matrix x = normal_matrix(2 * n, n);
  return cross_product(x, x);
}

TEST(Cholesky, FactorsSolvesAndInvertsSmallAndLargeMatrices) {
  for (const std::size_t n : {1, 7, 90}) {
    const Matrix a = positive_definite(n), b = normal_matrix(n, 3);
    const auto factor = Cholesky::of(a).value();
    EXPECT_LT(largest_gap(product(factor.lower(), transposed(factor.lower())), a), 1e-11);
    EXPECT_LT(largest_gap(product(a, factor.solve(b)), b), 1e-11);
    EXPECT_LT(largest_gap(product(a, factor.solve(b.column(0))), b.column(0)), 1e-11);
    EXPECT_LT(largest_gap(product(a, factor.inverse()), identity(n)), 1e-11);
    EXPECT_LT(largest_gap(lower_product(factor.inverse_lower(), b), factor.whiten(b)), 1e-11);
    double log_determinant = 0;
    for (const double value : symmetric_eigen(a).values) log_determinant += std::log(value);
    EXPECT_NEAR(factor.log_determinant(), log_determinant, 1e-10);
  }
}

TEST(Cholesky, GivesNothingForABadMatrix) {
  for (const std::size_t n : {3, 90}) {
    for (const double bad : {1e6, std::nan("")}) {
      Matrix a = positive_definite(n);
      a(2, 1) = bad;
      EXPECT_FALSE(Cholesky::of(a));
    }
  }
}

TEST(Cholesky, GivesTheSameBitsOnSeveralThreads) {
  const Matrix a = positive_definite(64), expected = Cholesky::of(a)->inverse();
  parallel_for(400, {.threads = 4}, [&](auto) { EXPECT_EQ(largest_gap(Cholesky::of(a)->inverse(), expected), 0); });
}

TEST(LeastSquares, SolvesTheNormalEquations) {
  const Matrix x = normal_matrix(30, 4);
  const auto y = Random(2).normals(30);
  const auto fit = least_squares(x, y);
  const auto normal = Cholesky::of(cross_product(x, x)).value();
  EXPECT_LT(largest_gap(fit.coefficients, normal.solve(cross_product(x, y))), 1e-13);
  EXPECT_LT(largest_gap(fit.unscaled_covariance, normal.inverse()), 1e-13);
  EXPECT_NEAR(fit.residuals[7], y[7] - product(x, fit.coefficients)[7], 1e-13);
  EXPECT_NEAR(fit.residual_sum_of_squares, dot(fit.residuals, fit.residuals), 1e-12);
}

TEST(LeastSquares, NamesDependentColumnsInAnyUnits) {
  Matrix x = normal_matrix(10, 4);
  for (std::size_t i = 0; i < 10; ++i) {
    x(i, 2) = 1e200 * (x(i, 0) - x(i, 1));
    x(i, 3) *= 1e-100;
  }
  const auto fit = least_squares(x, x.column(3));
  EXPECT_THAT(fit.dependent, ::testing::ElementsAre(2));
  EXPECT_NEAR(fit.coefficients[3], 1, 1e-12);
}

TEST(Svd, RefusesAnInfinity) {
  Matrix a = normal_matrix(5, 3);
  a(2, 1) = INFINITY;
  EXPECT_THAT([&] { (void)svd(a); }, IsRefusedWith("not finite"));
}

TEST(SymmetricEigen, GivesTheLargestFirst) {
  const Matrix a = positive_definite(40);
  const auto [values, vectors] = symmetric_eigen(a);
  EXPECT_TRUE(std::is_sorted(values.rbegin(), values.rend()));
  const Matrix diagonal = tabulate(40, 40, [&, &values = values](auto i, auto j) { return i == j ? values[i] : 0; });
  EXPECT_LT(largest_gap(cross_product(vectors, product(a, vectors)), diagonal), 1e-11);
}

TEST(SymmetricEigen, TheLeadingFewAreThoseOfTheWhole) {
  const Matrix x = normal_matrix(60, 3);
  const auto two_copies = [a = positive_definite(20)](auto i, auto j) {
    return i / 20 == j / 20 ? a(i % 20, j % 20) : 0;
  };
  for (const Matrix& a : {positive_definite(2), positive_definite(70), identity(30), Matrix(30, 30),
                          product(x, transposed(x)), tabulate(40, 40, two_copies)}) {
    for (const double unit : {1.0, 1e-200}) {
      const std::size_t n = a.rows(), count = std::min<std::size_t>(7, n / 2);
      auto [values, vectors] = symmetric_eigen(tabulate(n, n, [&](auto i, auto j) { return unit * a(i, j); }), count);
      for (double& value : values) value /= unit;
      const Matrix stretched = tabulate(
          n, count, [&values = values, &vectors = vectors](auto i, auto k) { return values[k] * vectors(i, k); });
      EXPECT_LT(largest_gap(values, std::span<const double>(symmetric_eigen(a).values).first(count)), 1e-11) << n;
      EXPECT_LT(largest_gap(product(a, vectors), stretched), 1e-11) << n;
      EXPECT_LT(largest_gap(gram_matrix(vectors), identity(count)), 1e-12) << n;
    }
  }
}

}  // namespace
}  // namespace nonstat::testing
