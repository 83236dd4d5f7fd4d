#include "nonstat/model/theory.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/numeric/fft.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Values = std::vector<double>;

TEST(Theory, MatchesArmaAcf) {
  // R 4.2.2: ARMAacf(c(0.5, -0.3), 0.4, 3), and with pacf = TRUE.
  const Arma arma{{0.5, -0.3}, {0.4}};
  EXPECT_THAT(arma_autocorrelations(arma, 3),
              Pointwise(DoubleNear(1e-11), {1.0, 0.5471698113208, -0.0264150943396, -0.1773584905660}));
  EXPECT_THAT(arma_partial_autocorrelations(arma, 3),
              Pointwise(DoubleNear(1e-11), {0.547169811321, -0.465040650407, 0.178973717146}));
}

TEST(Theory, SpectrumIntegratesToTheVariance) {
  const ArimaProcess process{.arma = {{0.5}, {0.4}, {0.3}, {-0.2}, 4}, .sigma = 2};
  Values frequencies;
  for (int j = 0; j < 500; ++j) frequencies.push_back((j + 0.5) / 1000);
  const auto density = spectral_density(process, frequencies);
  EXPECT_NEAR(std::reduce(density.begin(), density.end()) / 500, 4 * arma_autocovariances(process.arma, 0)[0], 1e-9);
}

TEST(Theory, PiWeightsInvertPsiWeights) {
  const ArimaProcess process{{{0.5}, {0.4}, {}, {-0.6}, 4}, 1, 1};
  auto product = convolve(pi_weights(process, 20), psi_weights(process.arma, 20, 1, 1));
  product.resize(20);
  product[0] -= 1;
  EXPECT_THAT(product, Pointwise(DoubleNear(1e-12), Values(20)));
}

TEST(Theory, RootsGiveTheCycle) {
  const auto roots = factor_roots({.ar = {0.9, -0.81, 0}});
  ASSERT_EQ(roots.size(), 2U);
  EXPECT_NEAR(std::abs(roots[0].root), 1 / 0.9, 1e-12);
  EXPECT_NEAR(roots[0].period, 6, 1e-12);
}

TEST(Theory, CombinationsHaveTheirTextbookMoments) {
  Matrix weights(100, 2);
  std::ranges::fill(weights.column(0), 0.01);
  weights(29, 1) = 1;
  const auto noise = combination_moments({.mean = 3, .sigma = 2}, weights);
  EXPECT_NEAR(noise.means[0], 3, 1e-12);
  EXPECT_NEAR(noise.covariance(0, 0), 4.0 / 100, 1e-12);
  const auto walk = combination_moments({.d = 1, .mean = 0.5}, weights);
  EXPECT_NEAR(walk.means[1], 15, 1e-12);
  EXPECT_NEAR(walk.covariance(1, 1), 30, 1e-10);
  EXPECT_NEAR(walk.covariance(0, 1), (30 * 31 / 2.0 + 70 * 30) / 100, 1e-10);  // The mean of min(t, 30).
}

TEST(Simulate, IsStationaryFromTheFirstValue) {
  const ArimaProcess process{.arma = {{0.999}, {0.5}, {-0.7}, {0.3}, 4}};
  constexpr int runs = 4000;
  Random random;
  Values moments(7);
  for (int run = 0; run < runs; ++run) {
    const auto y = simulate(process, 7, random);
    for (std::size_t k = 0; k < y.size(); ++k)
      moments[k] += (y[0] - (k > 0 ? y[k] : 0)) * (y[0] - (k > 0 ? y[k] : 0)) / runs;
  }
  // The variance, then the variogram, which is far more sensitive to the start. Each has a relative error of 2.2%.
  const auto gamma = arma_autocovariances(process.arma, 6);
  for (std::size_t k = 0; k < moments.size(); ++k) {
    EXPECT_NEAR(moments[k] / (k > 0 ? 2 * (gamma[0] - gamma[k]) : gamma[0]), 1, 0.08) << k;
  }
}

TEST(Simulate, FiltersGivenInnovations) {
  EXPECT_EQ(simulate({.arma = {{0.5}, {1}}, .d = 1, .mean = 1, .sigma = 2}, Values{1, 0, 0}), (Values{3, 7, 9.5}));
}

TEST(Simulate, RefusesAnExplosiveModel) {
  Random random;
  EXPECT_THAT([&] { (void)simulate({.arma = {{1.0}}}, 10, random); }, IsRefusedWith("--order 0,1,0"));
}

}  // namespace
}  // namespace nonstat::testing
