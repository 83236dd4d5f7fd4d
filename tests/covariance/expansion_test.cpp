#include <gmock/gmock.h>

#include <complex>

#include "nonstat/covariance/bases.hpp"
#include "nonstat/covariance/haar.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"
#include "support/matrices.hpp"

namespace nonstat {
namespace {

using ::testing::HasSubstr;
using testing::largest_gap;
using testing::normal_matrix;
using testing::tabulate;
using ::testing::ThrowsMessage;

Matrix ar_covariance(std::size_t n) {
  return tabulate(n, n, [](double i, double j) { return std::pow(0.8, std::abs(i - j)); });
}

Matrix diagonal_of(const std::vector<double>& d) {
  return tabulate(d.size(), d.size(), [&](auto i, auto j) { return i == j ? d[i] : 0; });
}

Matrix sandwich(const Matrix& x, const std::vector<double>& d) {
  return product(product(x, diagonal_of(d)), transposed(x));
}

TEST(KarhunenLoeve, GivesTheClosedFormEigenvalues) {
  const auto brownian = karhunen_loeve({[](double s, double t) { return std::min(s, t); }}, 1000, 3);
  const auto exponential = karhunen_loeve({[](double s, double t) { return std::exp(-std::abs(s - t)); }}, 1000, 3);
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(brownian.variances[k] * std::pow((k + 0.5) * M_PI, 2), 1, 1e-5);
  EXPECT_NEAR(brownian.modes(499, 0), std::sqrt(2) * std::sin(0.4995 * M_PI / 2), 1e-6);
  EXPECT_LT(largest_gap(exponential.variances, std::vector{0.738811, 0.138004, 0.045088}), 1e-6);
}

TEST(KarhunenLoeve, SatisfiesMercerWithWeightsAndSimulatesTheCovariance) {
  const Matrix c = ar_covariance(5);
  const std::vector<double> weights{1, 2, 0.5, 3, 1};
  const Expansion e = karhunen_loeve(c, weights);
  EXPECT_LT(largest_gap(sandwich(e.modes, e.variances), c), 1e-13);
  EXPECT_LT(largest_gap(sandwich(transposed(e.modes), weights), identity(5)), 1e-13);
  EXPECT_LT(largest_gap(sandwich(simulate_expansion(e, 1000), std::vector(1000, 1e-3)), c), 0.15);
  EXPECT_EQ(karhunen_loeve(identity(200), {}, 9).variances.size(), 9U);
}

TEST(KarhunenLoeve, FiltersAsTheDenseWienerFilterOfTheTruncatedCovariance) {
  const Expansion e = karhunen_loeve(ar_covariance(64), {}, 12);
  const std::vector<double> y = Random().normals(64);
  std::vector<double> noise(64, 1.0);
  std::fill_n(noise.begin(), 32, 0.1);
  const Matrix k = sandwich(e.modes, e.variances);
  const auto c = Cholesky::of(tabulate(64, 64, [&](auto i, auto j) { return k(i, j) + (i == j ? noise[i] : 0); }));
  EXPECT_LT(largest_gap(wiener_filter(e, y, noise).estimates, product(k, c->solve(y))), 1e-12);
  const auto variances = wiener_filter(karhunen_loeve(ar_covariance(64)), y, noise).variances;
  EXPECT_NEAR(dot(variances, std::vector(64, 1 / 64.0)), 0.186672, 1e-6);
}

TEST(KarhunenLoeve, RefusesWhatIsNoCovariance) {
  Matrix c = identity(2);
  c(0, 1) = 2;
  EXPECT_THAT([&] { (void)karhunen_loeve(c); }, ThrowsMessage<InputError>(HasSubstr("not symmetric")));
  c(1, 0) = 2;
  EXPECT_THAT([&] { (void)karhunen_loeve(c); }, ThrowsMessage<InputError>(HasSubstr("eigenvalue -1")));
  EXPECT_THAT([] { (void)karhunen_loeve(Matrix(3, 3, 1.0), {}, 2); },
              ThrowsMessage<InputError>(HasSubstr("rank is at most 1")));
}

TEST(Biorthogonal, SatisfiesItsIdentitiesAndSkipsDependentFunctions) {
  const Matrix c = ar_covariance(70);
  Matrix start = normal_matrix(70, 75);
  for (int i = 0; i < 70; ++i) start(i, 40) = start(i, 3) - 2 * start(i, 35);
  const auto [e, skipped] = biorthogonal_expansion(c, start);
  EXPECT_EQ(skipped, (std::vector<std::size_t>{40, 71, 72, 73, 74}));
  EXPECT_LT(largest_gap(cross_product(e.duals, e.modes), identity(70)), 1e-10);
  EXPECT_LT(largest_gap(product(e.modes, transposed(e.duals)), identity(70)), 1e-10);
  EXPECT_LT(largest_gap(cross_product(e.duals, product(c, e.duals)), diagonal_of(e.variances)), 1e-10);
  EXPECT_LT(largest_gap(sandwich(e.modes, e.variances), c), 1e-11);
  const Matrix unit = identity(70), inverse = Cholesky::of(c)->inverse();
  for (int j = 0; j < 70; ++j) EXPECT_LT(largest_gap(wiener_weights(e, unit.column(j)), inverse.column(j)), 1e-10);
}

TEST(Biorthogonal, KeepsEigenvectorsButNotOtherOrthogonalInput) {
  const Matrix c = ar_covariance(8), orthogonal = svd(normal_matrix(8, 8)).left;
  const Expansion eigen = karhunen_loeve(c), again = biorthogonal_expansion(c, eigen.modes).expansion;
  EXPECT_LT(largest_gap(again.duals, eigen.modes), 1e-13);
  EXPECT_LT(largest_gap(again.variances, eigen.variances), 1e-13);
  EXPECT_GT(largest_gap(biorthogonal_expansion(c, orthogonal).expansion.duals, orthogonal), 0.1);
}

TEST(Biorthogonal, GivesCholeskyFromUnitVectorsAndLeavesTheConditionalCovariance) {
  const Matrix c = testing::toeplitz_matrix(std::vector{1.0, 0.5, 0.25}), f = normal_matrix(3, 2);
  const Expansion e = biorthogonal_expansion(c, identity(3)).expansion, part = biorthogonal_expansion(c, f).expansion;
  EXPECT_LT(largest_gap(e.variances, std::vector{1.0, 0.75, 0.75}), 1e-15);
  EXPECT_LT(largest_gap(product(e.modes, diagonal_of({1, std::sqrt(0.75), std::sqrt(0.75)})), Cholesky::of(c)->lower()),
            1e-15);
  const Matrix explained = Cholesky::of(cross_product(f, product(c, f)))->whiten(cross_product(f, c));
  EXPECT_LT(largest_gap(sandwich(part.modes, part.variances), cross_product(explained, explained)), 1e-13);
}

TEST(Biorthogonal, StaysOrthogonalFromPowers) {
  const Matrix powers = tabulate(64, 9, [](double i, double j) { return std::pow(i / 64, j); });
  const Expansion e = biorthogonal_expansion(ar_covariance(64), powers).expansion;
  EXPECT_LT(largest_gap(cross_product(e.duals, e.modes), identity(9)), 1e-9);
}

TEST(Haar, IsOrthonormalAtAnyLengthAndMatchesItsMultiresolution) {
  EXPECT_LT(largest_gap(haar_transform(std::vector{4.0, 2.0, 5.0, 5.0}), std::vector{8.0, -2.0, std::sqrt(2), 0.0}),
            1e-14);
  for (std::size_t n = 2; n < 40; ++n) {
    Matrix h = identity(n);
    for (std::size_t j = 0; j < n; ++j) std::ranges::copy(haar_transform(h.column(j)), h.column(j).begin());
    EXPECT_LT(largest_gap(cross_product(h, h), identity(n)), 1e-14);
    const std::vector<double> y = Random(n).normals(n);
    std::vector<double> coefficients = haar_transform(y);
    EXPECT_LT(largest_gap(inverse_haar_transform(coefficients), y), 1e-14);
    std::fill(coefficients.begin() + (n + 1) / 2, coefficients.end(), 0.0);
    EXPECT_LT(largest_gap(inverse_haar_transform(coefficients), haar_multiresolution(y, 1).smooth), 1e-14);
    const auto [details, smooth] = haar_multiresolution(y);
    EXPECT_NEAR(smooth[0] * std::sqrt(n), coefficients[0], 1e-13);
    EXPECT_NEAR(smooth[1] + product(details, std::vector(details.columns(), 1.0))[1], y[1], 1e-13);
  }
}

Matrix step_matrix(std::size_t at) {
  return tabulate(512, 512, [&](auto i, auto j) { return i == j && i >= at ? 1.0 : 0.0; });
}

std::vector<double> off_diagonal(const Matrix& m) {
  std::vector<double> entries;
  for (std::size_t j = 0; j < m.columns(); ++j) {
    for (std::size_t i = 0; i < m.rows(); ++i) {
      if (i != j && std::abs(m(i, j)) > 1e-10) entries.push_back(m(i, j));
    }
  }
  return entries;
}

TEST(Bases, AStepRipplesInFourierAndStaysSparseInHaar) {
  const BasisView fourier = in_basis(step_matrix(256), {});
  for (int k = 1; k < 512; ++k) {
    const std::complex<double> expected = k % 2 == 0 ? 0.0 : -2.0 / 512 / (1.0 - std::polar(1.0, -2 * M_PI * k / 512));
    EXPECT_LT(std::abs(std::complex(fourier.real((k + 7) % 512, 7), fourier.imaginary((k + 7) % 512, 7)) - expected),
              1e-13);
    EXPECT_NEAR(std::abs(expected), k % 2 / (512 * std::sin(M_PI * k / 512)), 1e-13);
  }
  EXPECT_LT(largest_gap(off_diagonal(in_basis(step_matrix(256), {Basis::haar}).real), std::vector{-0.5, -0.5}), 1e-13);
  EXPECT_EQ(off_diagonal(in_basis(step_matrix(171), {Basis::haar}).real).size(), 90U);
}

TEST(Bases, ABorderKeptApartLeavesTwoEntries) {
  const Matrix circulant = testing::toeplitz_matrix(std::vector{1.0, 0.5, 0.25, 0.5});
  const BasisView view = in_basis(circulant, {.border = Matrix(4, 1, 1.0), .keep_border = true});
  EXPECT_LT(largest_gap(off_diagonal(view.real), std::vector{2.0, 2.0}), 1e-14);
  EXPECT_LT(in_basis(ar_covariance(30), {Basis::eof}).off_diagonal_share, 1e-14);
  EXPECT_LT(in_basis(ar_covariance(30), {Basis::biorthogonal}).off_diagonal_share, 1e-14);
}

TEST(Bases, ABorderedCirculantIsIndefiniteButInvertible) {
  const Matrix c = tabulate(
      511, 511, [](double i, double j) { return std::exp(-std::min(std::abs(i - j), 512 - std::abs(i - j)) / 16); });
  const auto values = symmetric_eigen(in_basis(c, {Basis::haar, Matrix(511, 1, 1.0)}).real).values;
  EXPECT_LT(values[511], -1);
  EXPECT_NEAR(values[510], 0.031, 5e-4);
}

}  // namespace
}  // namespace nonstat
