#include "nonstat/numeric/toeplitz.hpp"

#include <gmock/gmock.h>

#include "nonstat/numeric/dense.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

/// The autocorrelation of fractional noise.
std::vector<double> long_memory(std::size_t n, double d = 0.45) {
  std::vector<double> column(n, 1.0);
  for (std::size_t k = 1; k < n; ++k) column[k] = column[k - 1] * (k - 1 + d) / (k - d);
  return column;
}

TEST(Toeplitz, EveryRouteAgreesWithCholesky) {
  for (const std::size_t n : {1, 2, 5, 162, 701}) {
    const auto column = long_memory(n);
    const Matrix t = toeplitz_matrix(column), b = normal_matrix(n, 2);
    const auto dense = Cholesky::of(t).value();
    const auto fast = ToeplitzInverse::of(column).value();
    EXPECT_LT(largest_gap(ToeplitzProduct(column)(b.column(0)), product(t, b.column(0))), 1e-11);
    EXPECT_NEAR(fast.log_determinant(), dense.log_determinant(), 1e-9);
    EXPECT_LT(largest_gap(fast.solve(b), dense.solve(b)), 1e-10);
    EXPECT_LT(largest_gap(fast.quadratic_form(b), cross_product(b, dense.solve(b))), 1e-8);

    const Matrix inverse = dense.inverse();
    EXPECT_NEAR(fast.diagonal()[n / 3], inverse(n / 3, n / 3), 1e-10);
    std::vector<std::size_t> at;
    for (std::size_t i = 0; i < n; i += 1 + i % 7) at.push_back(i);
    const Matrix part = tabulate(at.size(), at.size(), [&](auto i, auto j) { return inverse(at[i], at[j]); });
    EXPECT_LT(largest_gap(fast.submatrix(at), part), 1e-10);

    const auto steps = levinson(column, b).value();
    EXPECT_LT(largest_gap(steps.variances, fast.variances()), 1e-11);
    EXPECT_NEAR(steps.errors(n - 1, 1) / std::sqrt(steps.variances[n - 1]), dense.whiten(b)(n - 1, 1), 1e-10);
  }
}

TEST(Toeplitz, ConjugateGradientsAreExactAtTheEnds) {
  const std::size_t n = 5003;
  std::vector<double> short_memory(n), ill_conditioned(n);
  for (std::size_t k = 0; k < n; ++k) {
    short_memory[k] = std::pow(0.8, k);
    ill_conditioned[k] = std::exp(-std::pow(k / 900.0, 2)) + (k == 0 ? 0.01 : 0);
  }
  const auto b = Random().normals(n);
  for (const auto& column : {long_memory(n), short_memory, ill_conditioned}) {
    EXPECT_LT(largest_gap(ToeplitzProduct(column)(solve_toeplitz(column, b).value()), b), 1e-8);
  }
}

TEST(Toeplitz, ACirculantIsSolvedByDividingSpectra) {
  const std::vector<double> column{1, 0.5, 0.25, 0.5}, b{1, -2, 3, 5};
  EXPECT_LT(largest_gap(solve_circulant(column, b).value(), Cholesky::of(toeplitz_matrix(column))->solve(b)), 1e-13);
}

TEST(Toeplitz, GivesNothingWhenNotPositiveDefinite) {
  std::vector<double> column(2000);
  column[0] = 1;
  column[1] = 0.6;
  EXPECT_FALSE(ToeplitzInverse::of(column));
  EXPECT_FALSE(solve_toeplitz(column, column));
  EXPECT_FALSE(levinson(column, Matrix(2000, 0)));
}

}  // namespace
}  // namespace nonstat::testing
