#include "nonstat/series/box_cox.hpp"
#include "nonstat/series/detrend.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Values = std::vector<double>;

TEST(BoxCox, MatchesCarOnAirPassengers) {
  // R 4.2.2, car 3.1-1: summary(powerTransform(AirPassengers)). Its optimiser stops near 1e-6.
  const auto estimate = estimate_box_cox(load_series("air_passengers"));
  EXPECT_NEAR(estimate.lambda, 0.1480226, 1e-6);
  EXPECT_NEAR(estimate.std_error, 0.19666, 1e-5);
  EXPECT_NEAR(estimate.lower, -0.2374, 1e-4);
  EXPECT_NEAR(estimate.upper, 0.5335, 1e-4);
  EXPECT_NEAR(estimate.log.statistic, 0.566248, 1e-6);
  EXPECT_NEAR(estimate.none.statistic, 18.627021, 1e-6);
  EXPECT_EQ(estimate.rounded, 0);
}

TEST(BoxCox, MatchesGuerreroInForecast) {
  // forecast 8.20: BoxCox.lambda(AirPassengers), whose tolerance is 1e-4.
  EXPECT_NEAR(guerrero_lambda(load_series("air_passengers"), 12), -0.294716, 1e-4);
  EXPECT_NEAR(guerrero_lambda(load_series("air_passengers"), 1), 0.110758, 1e-4);
  EXPECT_EQ(guerrero_lambda(Values(40, 5), 4), 1);
}

TEST(BoxCox, EstimatesDoNotDependOnUnits) {
  auto y = load_series("air_passengers");
  for (double& value : y) value *= 1e150;
  EXPECT_NEAR(estimate_box_cox(y).lambda, 0.1480226, 1e-5);
  EXPECT_NEAR(guerrero_lambda(y, 12), -0.294716, 1e-4);
}

TEST(BoxCox, InverseUndoesItAndGivesLimitsOutsideTheRange) {
  for (const double lambda : {-1.0, 0.0, 1e-12, 0.5, 2.0}) {
    EXPECT_NEAR(inverse_box_cox(box_cox(7.5, lambda), lambda), 7.5, 1e-13);
  }
  EXPECT_EQ(inverse_box_cox(-3, 0.5), 0);
  EXPECT_EQ(inverse_box_cox(2, -1), INFINITY);
  EXPECT_EQ(box_cox(Values{0}, 0.5)[0], -2);
}

TEST(BoxCox, NamesTheFirstValueItCannotTake) {
  try {
    (void)box_cox(Values{3, NAN, 0, -1}, 0);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(error.position(), 2U);
  }
}

TEST(Differences, SpreadAGapAndNeverCloseIt) {
  const auto changes = difference(Values{1, 4, NAN, 16, 25});
  EXPECT_THAT(changes, Pointwise(::testing::NanSensitiveDoubleEq(), Values{3, NAN, NAN, 9}));
  EXPECT_EQ(difference(Values{1, 4, 9, 16, 25, 36}, 2, 2), (Values{8, 8}));
  EXPECT_TRUE(difference(Values{1, 2}, 3).empty());
}

TEST(Differences, FractionalOnesFollowTheBinomialSeriesAndUndoEachOther) {
  EXPECT_THAT(fractional_difference(Values{1, 0, 0, 0}, 0.5),
              Pointwise(DoubleNear(1e-15), {1.0, -0.5, -0.125, -0.0625}));
  const auto y = draw(arma11(0.5), 1000);
  EXPECT_THAT(fractional_difference(fractional_difference(y, 0.3), -0.3), Pointwise(DoubleNear(1e-12), y));
  EXPECT_THAT([] { (void)fractional_difference(Values{1, NAN, 2}, 0.3); }, IsRefusedWith("without gaps"));
}

TEST(Detrend, MatchesLeastSquaresInR) {
  // R 4.2.2: lm(Nile ~ poly(1:100 / 100, 3, raw = TRUE))
  EXPECT_THAT(detrend(load_series("nile"), 3).coefficients,
              Pointwise(DoubleNear(1e-8), {1196.818695688, -1167.120928448, 1095.602328863, -230.446720098}));
}

TEST(Detrend, RecoversAPolynomialAcrossGaps) {
  const Values coefficients{2, -3, 5};
  auto y = trend_values(coefficients, 50);
  y[7] = y[30] = NAN;
  const auto fit = detrend(y, 2);
  EXPECT_THAT(fit.coefficients, Pointwise(DoubleNear(1e-12), coefficients));
  EXPECT_TRUE(std::isnan(fit.residuals[7]));
}

TEST(Deviations, TellRoundingFromSmallVariation) {
  EXPECT_THAT([] { require_noise(load_series("cases/constant-up-to-rounding")); }, IsRefusedWith("constant"));
  EXPECT_THAT([] { require_noise(load_series("cases/exact-line")); }, IsRefusedWith("exact line"));
  EXPECT_NO_THROW(require_noise(load_series("cases/offset-huge")));
}

}  // namespace
}  // namespace nonstat::testing
