#include <cmath>

#include "nonstat/forecast/quantile_distribution.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "support/data.hpp"

namespace nonstat::testing {
namespace {

constexpr Limits no_limits{-INFINITY, INFINITY};

Knots gaussian(double mean, double deviation) {
  Knots knots = knot_scores();
  for (double& knot : knots) knot = mean + deviation * knot;
  return knots;
}

TEST(QuantileDistribution, OfGaussianKnotsIsGaussianEverywhere) {
  const QuantileDistribution law({gaussian(10, 2)}, {{1}}, {}, no_limits);
  for (const double p : {1e-6, 0.013, 0.5, 0.77, 0.9999}) {
    EXPECT_NEAR(law.quantile(0, p), 10 + 2 * normal_quantile(p), 1e-9);
    EXPECT_NEAR(law.cdf(0, law.quantile(0, p)), p, 1e-9);
  }
  EXPECT_NEAR(law.mean(0), 10, 1e-9);
}

TEST(QuantileDistribution, GivesWholeCountsAndTheirMean) {
  for (const auto& [mean, deviation] : {std::pair(-1.0, 1.5), {0.3, 0.4}, {6.2, 3.0}}) {
    const QuantileDistribution law({gaussian(mean, deviation)}, {{1}}, {.grain = 1, .averaged = true}, {0, 9});
    double expected = 0;
    for (int count = 1; count <= 9; ++count) expected += normal_cdf((mean - count + 0.5) / deviation);
    EXPECT_NEAR(law.point(0), expected, 1e-6);
    EXPECT_EQ(law.quantile(0, 0.9), std::round(mean + deviation * normal_quantile(0.9)));
  }
  const QuantileDistribution amounts({gaussian(0, 1)}, {{1}}, {.averaged = true}, {0, INFINITY});
  EXPECT_NEAR(amounts.point(0), 0.3989423, 1e-6);  // The Gaussian density at 0.
}

TEST(QuantileDistribution, PathsHangTogetherAsTheWeightsSay) {
  const std::vector<Knots> knots(2, gaussian(0, 1));
  const auto correlation = [&](double psi) {
    const QuantileDistribution law(knots, {{1, psi}}, {}, no_limits);
    const auto draw = law.sampler();
    Random random(1);
    double sum = 0;
    for (int i = 0; i < 4000; ++i) {
      const auto path = draw(random);
      sum += path[0] * path[1] / 4000;
    }
    return sum;
  };
  EXPECT_LT(correlation(0), 0.3);
  EXPECT_GT(correlation(1), 0.65);  // That of a random walk is 0.71.
}

}  // namespace
}  // namespace nonstat::testing
