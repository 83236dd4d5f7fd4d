#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/describe/correlogram.hpp"
#include "nonstat/describe/cumulants.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/describe/spectrum.hpp"
#include "nonstat/numeric/sums.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Values = std::vector<double>;

// Reference values are from R 4.2.2, printed to 12 digits.

TEST(Correlogram, MatchesAcfAndPacfOnTheNile) {
  auto nile = load_series("nile");
  const auto c = correlogram(nile, 3);
  EXPECT_THAT(c.autocorrelations, Pointwise(DoubleNear(1e-11), {0.498408184133, 0.384576903905, 0.327860437523}));
  EXPECT_THAT(c.partial_autocorrelations,
              Pointwise(DoubleNear(1e-11), {0.498408184133, 0.181171005438, 0.110896993116}));
  EXPECT_NEAR(c.band[0], 0.196, 1e-4);
  nile[9] = nile[10] = nile[49] = NAN;  // acf(na.action = na.pass)
  EXPECT_THAT(autocorrelations(nile, 2), Pointwise(DoubleNear(1e-11), {1.0, 0.466107784342, 0.354466442378}));
}

TEST(Correlogram, OnlyTheRobustBandHoldsWhenTheVarianceMoves) {
  const auto outside = [](auto band) {
    return rate(shaped(arma11(0), steady(0), step(0.8, 1, 4)), 300, 600, [&](const Values& y) {
      const auto c = correlogram(y, 1);
      return std::abs(c.autocorrelations[0]) > (c.*band)[0];
    });
  };
  EXPECT_NEAR(outside(&Correlogram::robust_band), 0.05, 0.025);
  EXPECT_GT(outside(&Correlogram::band), 0.2);
}

TEST(Correlogram, LocalOnesShowACorrelationThatAveragesOut) {
  const auto local = local_correlograms(load_series("lsma1_seed42"), 1, 2);
  EXPECT_GT(local.at(0).correlogram.autocorrelations[0], 0.15);
  EXPECT_LT(local.at(1).correlogram.autocorrelations[0], -0.15);
}

TEST(CrossCorrelations, MatchCcf) {
  // ccf(Nile, rev(Nile)^2, 2)
  const auto x = load_series("nile");
  Values y(x.rbegin(), x.rend());
  for (double& value : y) value *= value;
  EXPECT_THAT(cross_correlations(x, y, 2).values,
              Pointwise(DoubleNear(1e-11),
                        {-0.0477281190867, -0.0339696125020, -0.1032394143004, -0.1032142911532, 0.0275741400403}));
}

TEST(LaggedProducts, AgreeBetweenTheTransformAndDirectSums) {
  const auto y = draw(arma11(0.5), 700);
  const auto sums = lagged_products(y, 400);
  for (const int lag : {0, 1, 399, 400}) EXPECT_NEAR(sums[lag], dot(y, std::span(y).subspan(lag)), 1e-10);
}

TEST(DurbinLevinson, StopsWhereTheAutocovariancesAreNotPositiveDefinite) {
  EXPECT_EQ(durbin_levinson(Values{1, 0.9, -0.9}).coefficients, (Values{0.9, 0}));
}

TEST(Spectrum, MatchesSpecPgram) {
  // spec.pgram(Nile, detrend = FALSE, demean = TRUE, fast = FALSE) with taper = 0, then with kernel("daniell", 3).
  const auto spectrum = estimate_spectrum(load_series("nile"), 3);
  EXPECT_NEAR(spectrum.periodogram[0], 373415.026322, 1e-5);
  EXPECT_NEAR(spectrum.periodogram[49], 27522.81, 1e-5);
  EXPECT_NEAR(spectrum.smoothed[0], 184128.2935601, 1e-5);
  EXPECT_NEAR(spectrum.smoothed[9], 35290.5622499, 1e-5);
  EXPECT_NEAR(spectrum.smoothed[49], 12346.9452804, 1e-5);
  EXPECT_NEAR(spectrum.df, 12.5411334552, 1e-9);
}

TEST(Cumulants, MatchTheoryForAMovingAverageOfExponentials) {
  // x[t] = e[t] + e[t-1] / 2, where e has third cumulant 2 and fourth 6.
  auto x = draw(independent([](Random& r) { return -std::log(r.uniform()); }), 200'000);
  for (std::size_t t = x.size() - 1; t > 0; --t) x[t] += x[t - 1] / 2;
  const auto values = [](const std::vector<Cumulant>& cumulants) {
    Values all;
    for (const auto& cumulant : cumulants) all.push_back(cumulant.value);
    return all;
  };
  // The tolerances are about three standard errors.
  EXPECT_THAT(values(third_cumulants(x, 1)), Pointwise(DoubleNear(0.12), {2.25, 1.0, 0.5}));
  EXPECT_THAT(values(fourth_cumulants(x, 1)), Pointwise(DoubleNear(0.8), {6.375, 3.0, 1.5, 0.75}));
}

TEST(Mean, IntervalCoversUnderCorrelationAndGaps) {
  for (const Process& process : {arma11(0), arma11(0.9), arma11(0, 0.6), with_gaps(arma11(0.6), 0.1)}) {
    const double coverage = rate(process, 400, 600, [](const Values& y) {
      const auto mean = estimate_mean(y);
      return mean.lower < 0 && 0 < mean.upper;
    });
    EXPECT_NEAR(coverage, 0.95, 0.03);
  }
}

}  // namespace
}  // namespace nonstat::testing
