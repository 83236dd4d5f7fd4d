// The extended normal equations of Blais (2013), and the radial basis functions that they give.
#include <gtest/gtest.h>

#include <cmath>

#include "covariance/estimate.hpp"
#include "nonstat/covariance/krige.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

Matrix scattered() {
  return tabulate(8, 2, [](double i, auto j) { return j == 0 ? std::sin(3 * i) : std::cos(2 * i); });
}

TEST(Bordered, HasANegativeEigenvalueForEachDriftTermAndTheBlockInverse) {
  const Matrix c = covariance_matrix(parse_covariance("exponential(1,1)+white(0.1)"), scattered());
  const Matrix f = beside(Matrix(8, 1, 1.0), scattered());
  const Matrix bordered = tabulate(11, 11, [&](auto i, auto j) {
    return i < 8 && j < 8 ? c(i, j) : i < 8 ? f(i, j - 8) : j < 8 ? f(j, i - 8) : 0;
  });
  const auto values = symmetric_eigen(bordered).values;
  EXPECT_GT(values[7], 0);
  EXPECT_LT(values[8], 0);

  const Matrix precision = Cholesky::of(c)->inverse(), solved = product(precision, f);
  const Matrix s_inverse = Cholesky::of(cross_product(f, solved))->inverse();
  const Matrix b = product(solved, s_inverse), lost = product(b, transposed(solved));
  const Matrix inverse = tabulate(11, 11, [&](auto i, auto j) {
    if (i < 8 && j < 8) return precision(i, j) - lost(i, j);
    return i < 8 ? b(i, j - 8) : j < 8 ? b(j, i - 8) : -s_inverse(i - 8, j - 8);
  });
  EXPECT_LT(largest_gap(product(bordered, inverse), identity(11)), 1e-12);
}

TEST(Bordered, AThinPlateMatchesScipy) {
  // scipy 1.15.3: RBFInterpolator(points, y, smoothing=0.1)([[0.2, 0.1]])
  const Matrix y = tabulate(8, 1, [](double i, auto) { return std::sin(i); });
  const Matrix target = tabulate(1, 2, [](auto, auto j) { return j == 0 ? 0.2 : 0.1; });
  const auto result = krige(scattered(), y.column(0), target, {parse_covariance("thin-plate(1)+white(0.1)")});
  EXPECT_NEAR(result.estimates[0], 0.4762372169196324, 1e-10);
}

}  // namespace
}  // namespace nonstat::testing
