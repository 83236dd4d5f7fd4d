// The identities and figures of Blais (2013), for K(i, j) = 0.8^|i - j| and n = 64 unless said otherwise.
#include "nonstat/covariance/wiener.hpp"

#include <array>
#include <numeric>

#include "covariance/kernel.hpp"
#include "nonstat/covariance/bases.hpp"
#include "nonstat/covariance/monte_carlo.hpp"
#include "nonstat/covariance/record.hpp"
#include "nonstat/numeric/toeplitz.hpp"
#include "support/data.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

constexpr std::size_t n = 64;

Matrix line(std::size_t count) {
  return tabulate(count, 1, [](auto i, auto) { return i; });
}
Covariance ar() { return parse_covariance("arma(0.36, ar1=0.8)"); }

Matrix noisy(double first, double second) {
  Matrix c = covariance_matrix(ar(), line(n));
  for (std::size_t i = 0; i < n; ++i) c(i, i) += i < n / 2 ? first : second;
  return c;
}

WienerEstimate estimate(double first, double second, bool causal = false) {
  return wiener_estimate(noisy(first, second), noisy(0, 0), std::vector<double>(n, 1.0), Random().normals(n), causal);
}

TEST(Wiener, KnowingThatTheNoiseChangesLowersTheError) {
  const auto variances = estimate(0.1, 1).variances;
  EXPECT_NEAR(std::reduce(variances.begin(), variances.end()) / n, 0.186672, 1e-6);
  // Any other filter G + D adds D C D', as does the one for the average noise.
  const Matrix k = noisy(0, 0), c = noisy(0.1, 1), best = Cholesky::of(c)->solve(k),
               other = Cholesky::of(noisy(0.55, 0.55))->solve(k);
  const Matrix d = tabulate(n, n, [&](auto i, auto j) { return other(i, j) - best(i, j); }),
               added = cross_product(d, product(c, d));
  Matrix precision = Cholesky::of(k)->inverse();
  double total = 0;
  for (std::size_t i = 0; i < n; ++i) {
    total += variances[i] + added(i, i);
    precision(i, i) += i < n / 2 ? 10 : 1;
  }
  EXPECT_NEAR(total / n, 0.220830, 1e-6);
  EXPECT_NEAR(Cholesky::of(precision)->inverse()(40, 40), variances[40], 1e-12);
}

TEST(Wiener, IsExactAtTheEndsAndNeverBetterWhenCausal) {
  EXPECT_NEAR(estimate(0.5, 0.5).variances[0], 0.255789, 1e-6);
  EXPECT_NEAR(estimate(0.5, 0.5).variances[32], 0.207514, 1e-6);
  EXPECT_NEAR(estimate(1, 1).variances[32], 0.3, 1e-9);
  EXPECT_NEAR(estimate(1, 1, true).variances[32], 0.375, 1e-9);
}

TEST(Wiener, TheCausalEstimateIsTheKalmanFilter) {
  const Covariance markov{{{Family::exponential, 1, -1 / std::log(0.8)}, {Family::white, 1}}};
  const auto filtered = smooth(line(n).column(0), Random().normals(n), {.record = {markov, -1}, .causal = true});
  EXPECT_LT(largest_gap(filtered.estimates, estimate(1, 1, true).estimates), 1e-12);
}

TEST(Wiener, TheFourierTransformDiagonalisesACirculant) {
  EXPECT_THAT(real_fft(std::vector{1.0, 0.5, 0.25, 0.5}, 4), ::testing::ElementsAre(2.25, 0.75, 0.25));
}

TEST(Wiener, AToeplitzMatrixKeepsChansEigenvaluesOnItsFourierDiagonal) {
  const std::vector t{1.0, 0.5, 0.25, 0.125};
  const BasisView view = in_basis(toeplitz_matrix(t), {});
  std::vector<Complex> nearest{t[0]};
  for (std::size_t k = 1; k < 4; ++k) nearest.emplace_back(((4 - k) * t[k] + k * t[4 - k]) / 4);
  double largest = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(view.real(i, i), (std::array{2.0625, 0.75, 0.4375, 0.75}[i]), 1e-14);
    EXPECT_NEAR(view.real(i, i), complex_fft(nearest)[i].real(), 1e-14);
    for (std::size_t j = 0; j < i; ++j) largest = std::max(largest, std::hypot(view.real(i, j), view.imaginary(i, j)));
  }
  EXPECT_NEAR(largest, 0.1875, 1e-14);
}

TEST(Wiener, DividingSpectraIsExactOnACircleAndWrongAtTheEndsOfALine) {
  std::vector<double> k(n);
  for (std::size_t i = 0; i < n; ++i) k[i] = std::pow(0.8, std::min(i, n - i));
  auto c = k;
  c[0] += 0.5;
  const auto y = Random().normals(n);
  const auto dense = wiener_estimate(toeplitz_matrix(c), toeplitz_matrix(k), std::vector<double>(n, 1.0), y);
  EXPECT_LT(largest_gap(solve_circulant(c, product(toeplitz_matrix(k), y)).value(), dense.estimates), 1e-12);

  const auto g = solve_circulant(c, k).value();
  EXPECT_NEAR(1 - 2 * dot(g, noisy(0, 0).column(0)) + dot(g, product(noisy(0.5, 0.5), g)), 0.357079, 1e-6);
}

TEST(Wiener, RecoversOneSeriesFromAnother) {
  const auto x = Random().normals(5000);
  std::vector<double> y(x.size());
  for (std::size_t t = 1; t + 1 < x.size(); ++t) y[t] = 3 + 2 * x[t - 1] - x[t + 1];
  EXPECT_LT(largest_gap(wiener_filter(x, y, 1, 1).weights, std::vector{-1.0, 0.0, 2.0}), 0.01);
  EXPECT_NEAR(wiener_filter(x, y, 1).error_variance, 1, 0.06);
  EXPECT_NEAR(wiener_filter(x, y, 1, 1).intercept, 3, 0.01);
}

TEST(Wiener, GivensRotationsGiveLeastSquares) {
  const Matrix x = normal_matrix(20, 2);
  const auto y = Random(2).normals(20);
  SequentialLeastSquares rows(2, INFINITY);
  for (std::size_t i = 0; i < 20; ++i) rows.add({x(i, 0), x(i, 1), y[i]});
  const auto whole = least_squares(x, y);
  EXPECT_NEAR(rows.combination({0, 1}).estimate, whole.coefficients[1], 1e-13);
  EXPECT_NEAR(rows.combination({0, 1}).variance, whole.unscaled_covariance(1, 1), 1e-13);
  EXPECT_NEAR(rows.residual_sum_of_squares(), whole.residual_sum_of_squares, 1e-12);
}

/// The first row of the covariance of a model's differences.
std::vector<double> differenced(const std::string& model, const std::vector<double>& weights) {
  const Matrix d =
      tabulate(8, 3, [&](auto i, auto j) { return i >= j && i - j < weights.size() ? weights[i - j] : 0; });
  const Matrix c = cross_product(d, product(covariance_matrix(parse_covariance(model), line(8)), d));
  return {c(0, 0), c(0, 1), c(0, 2)};
}

TEST(Covariance, GeneralizedOnesDescribeDifferences) {
  EXPECT_LT(largest_gap(differenced("linear(1)", {1, -1}), std::vector{1.0, 0.0, 0.0}), 1e-12);
  EXPECT_LT(largest_gap(differenced("cubic(1)", {1, -2, 1}), std::vector{2.0 / 3, 1.0 / 6, 0.0}), 1e-11);
  EXPECT_LT(largest_gap(differenced("flicker(1)", {1, -1}), std::vector{4 / M_PI, -4 / (3 * M_PI), -4 / (15 * M_PI)}),
            1e-12);
  const double variance = std::tgamma(0.4) / std::pow(std::tgamma(0.7), 2), first = variance * 0.3 / 0.7;
  EXPECT_LT(largest_gap(differenced("power-law(1,d=0.3)", {1}), std::vector{variance, first, first * 1.3 / 1.7}),
            1e-12);
}

TEST(Covariance, DifferencingTwiceMultipliesTheSpectrum) {
  std::vector<Complex> spectrum;
  for (int k = 0; k <= 256; ++k) {
    const double w = M_PI * k / 256;
    spectrum.emplace_back(std::pow(2 * std::sin(w / 2), 4) * 0.36 / std::norm(1.0 - std::polar(0.8, w)));
  }
  EXPECT_LT(largest_gap(differenced(ar().text(), {1, -2, 1}),
                        std::span<const double>(inverse_real_fft(spectrum, 512)).first(3)),
            1e-12);
}

TEST(Covariance, TextIsReadBackAndChecked) {
  const std::string text = "matern(sill=2, range=1e+10, nu=2.5) + arma(ar1=0.5, ma1=-0.2) + white";
  EXPECT_EQ(parse_covariance(text).text(), text);
  EXPECT_THAT([] { (void)parse_covariance("matren"); }, IsRefusedWith("no covariance called 'matren'"));
  EXPECT_THAT([] { (void)parse_covariance("white(-1)"); }, IsRefusedWith("the sill of white is -1"));
  EXPECT_THAT([] { (void)parse_covariance("white(1"); }, IsRefusedWith("cannot read"));
}

ConditionalMean posterior(std::size_t dimensions, int power) {
  const auto log_likelihood = [=](std::span<const double> x) {
    return sum_of(x.size(), [&](std::size_t i) { return -2 * std::pow(1 - std::pow(x[i], power), 2); });
  };
  return conditional_mean([=](Random& random) { return random.normals(dimensions); }, log_likelihood,
                          {.draws = 20'000});
}

TEST(MonteCarlo, MatchesQuadratureAndRefusesCollapsedWeights) {
  const auto linear = posterior(1, 1), cubic = posterior(1, 3);
  EXPECT_NEAR(linear.mean[0], 0.8, 4 * linear.std_error[0]);
  EXPECT_NEAR(linear.variance[0], 0.2, 0.01);
  EXPECT_NEAR(linear.effective_size, 0.42 * 20'000, 300);
  EXPECT_NEAR(cubic.mean[0], 0.602704, 4 * cubic.std_error[0]);
  EXPECT_NEAR(cubic.variance[0], 0.233629, 0.015);
  EXPECT_THAT([] { (void)posterior(10, 1); }, IsRefusedWith("collapsed"));
}

}  // namespace
}  // namespace nonstat::testing
