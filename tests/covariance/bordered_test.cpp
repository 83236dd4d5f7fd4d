// The extended normal equations of Blais (2013), and the radial basis functions that they give.
#include <gtest/gtest.h>

#include <cmath>

#include "covariance/estimate.hpp"
#include "covariance/kernel.hpp"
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

TEST(Bordered, TheContrastsGiveTheSameFormEvenWhereTheCovarianceIsIndefinite) {
  const std::vector times{0.0, 0.7, 1.1, 2.5, 2.9, 4.0, 4.4, 6.0};
  const std::vector noise(8, 0.1);
  const Matrix f = beside(Matrix(8, 1, 1.0), as_column(times)), y = normal_matrix(8, 1);
  // Z: the eigenvectors of F F' with eigenvalue zero.
  const Matrix vectors = symmetric_eigen(product(f, transposed(f))).vectors;
  const Matrix z = tabulate(8, 6, [&](auto i, auto j) { return vectors(i, j + 2); });
  const std::vector<std::pair<const char*, double (*)(double)>> models{
      {"exponential(1,1)", [](double h) { return std::exp(-h); }},
      {"cubic(1)", [](double h) { return h * h * h / 12; }},
      {"cubic(1)", [](double h) { return h * h * h / 12 + 5 - 3 * h * h; }}};
  for (const auto& [model, kernel] : models) {
    const Matrix c = tabulate(
        8, 8, [&, k = kernel](auto i, auto j) { return k(std::abs(times[i] - times[j])) + (i == j ? 0.1 : 0); });
    EXPECT_EQ(Cholesky::of(c).has_value(), model == models[0].first);
    const Cholesky contrasts = Cholesky::of(cross_product(z, product(c, z))).value();
    const auto whitened = contrasts.whiten(cross_product(z, y.column(0)));
    for (const Solver* solver : {&dense_solver, &markov_solver}) {
      const Likelihood ours =
          DriftFit(solver->gram(parse_covariance(model), {times, noise}, beside(f, y)), 8).likelihood;
      EXPECT_NEAR(ours.quadratic, dot(whitened, whitened), 1e-9) << model;
      EXPECT_NEAR(ours.log_determinant - Cholesky::of(cross_product(f, f))->log_determinant(),
                  contrasts.log_determinant(), 1e-9);
    }
  }
}

TEST(Bordered, AThinPlateWithNoiseForEachPointMatchesScipy) {
  // scipy 1.15.3: RBFInterpolator(points, y, smoothing=0.05 * arange(1, 9))([[0.2, 0.1]])
  const Matrix points = scattered(), y = tabulate(8, 1, [](double i, auto) { return std::sin(i); });
  const Matrix target = tabulate(1, 2, [](auto, auto j) { return j == 0 ? 0.2 : 0.1; });
  const Covariance plate = parse_covariance("thin-plate(1)");
  const Kernel kernel(plate, points);
  const Cholesky factor = kernel.factor(points, tabulate(8, 1, [](auto i, auto) { return 0.05 * (i + 1); }).column(0));
  const Matrix whitened = factor.whiten(beside(beside(Matrix(8, 1, 1.0), points), y));
  const auto b = DriftFit({cross_product(whitened, whitened)}, 8).coefficients;
  const auto signals = cross_product(whitened, factor.whiten(kernel.between(points, target)).column(0));
  EXPECT_NEAR(dot(b, std::vector{1.0, 0.2, 0.1}) + signals[3] - dot(b, signals), 0.4791368568791321, 1e-10);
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
