#include "nonstat/workflow/outliers.hpp"

#include <cmath>

#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

namespace nonstat::testing {
namespace {

const FitOptions monthly{.periods = std::vector{12.0}};

double next_year(const Forecaster& forecaster) { return forecast(forecaster, {.horizon = 12}).steps.point.back(); }

std::vector<Outlier> outliers_of(const Forecaster& forecaster) { return composition_of(forecaster).outliers; }

TEST(Outliers, ASlippedDecimalPointAnywhereIsNamedAndDoesNoHarm) {
  const Series clean{.values = load_series("air_passengers")};
  const double expected = next_year(fit(clean, monthly));
  for (const std::size_t slot : {0, 5, 70, 131, 142, 143}) {
    for (const double factor : {10.0, 0.1, 1000.0}) {
      Series slipped = clean;
      slipped.values[slot] *= factor;
      const Forecaster forecaster = fit(slipped, monthly);
      ASSERT_EQ(outliers_of(forecaster).size(), 1U) << slot << " " << factor;
      EXPECT_EQ(outliers_of(forecaster)[0].slot, slot);
      EXPECT_NEAR(next_year(forecaster) / expected, 1, 0.03) << slot << " " << factor;
    }
  }
}

TEST(Outliers, TwoSlippedDecimalPointsNearTheEndAreNoLevelShift) {
  const Series clean{.values = load_series("air_passengers")};
  const double expected = next_year(fit(clean, monthly));
  for (const auto& [first, second] :
       {std::pair(142, 143), {141, 142}, {141, 143}, {140, 141}, {138, 139}, {136, 137}}) {
    for (const auto& [one, other] : {std::pair(10.0, 10.0), {0.1, 0.1}, {100.0, 0.1}}) {
      Series slipped = clean;
      slipped.values[first] *= one;
      slipped.values[second] *= other;
      EXPECT_NEAR(next_year(fit(slipped, monthly)) / expected, 1, 0.03) << first << " " << second << " " << one;
    }
  }
}

TEST(Outliers, AFivefoldJumpOrALastingChangeOfUnitsIsKept) {
  const Series clean{.values = load_series("air_passengers")};
  const double expected = next_year(fit(clean, monthly));
  for (const auto& [first, factor] : {std::pair(142, 5.0), {141, 10.0}, {138, 10.0}, {136, 10.0}}) {
    Series moved = clean;
    for (int t = first; t < 144; ++t) moved.values[t] *= factor;
    EXPECT_NEAR(next_year(fit(moved, monthly)) / expected / factor, 1, 0.06) << first;
  }
}

TEST(Outliers, ARealJumpIsKept) {
  for (const std::size_t slot : {40, 90, 97, 98}) {
    Series series{.values = Random(slot).normals(100)};
    for (std::size_t t = 0; t < 100; ++t) series.values[t] += t >= slot ? 65 : 50;
    const Forecaster forecaster = fit(series, monthly);
    ASSERT_EQ(outliers_of(forecaster).size(), 1U) << slot;
    EXPECT_EQ(outliers_of(forecaster)[0].slot, slot);
    EXPECT_EQ(outliers_of(forecaster)[0].kind, OutlierKind::level_shift);
    EXPECT_NEAR(next_year(forecaster), 65, 2);
  }
}

TEST(Outliers, AnOddLastValueLeavesBothFuturesOpen) {
  Series series{.values = Random(1).normals(100)};
  for (double& value : series.values) value += 50;
  series.values.back() = 70;
  const Forecaster forecaster = fit(series, monthly);
  EXPECT_EQ(outliers_of(forecaster).back().kind, OutlierKind::undecided);
  const Band band = forecast(forecaster, {.horizon = 3}).steps.bands[1];
  EXPECT_LT(band.low[2], 50);
  EXPECT_GT(band.high[2], 70);
}

TEST(Outliers, AWeekendIsNoLevelShiftAndHidesNoSpike) {
  auto y = Random(3).normals(1000);
  for (std::size_t t = 0; t < y.size(); ++t) y[t] += t % 168 >= 120 ? 70 : 100;
  y[500] *= 10;
  const auto found = clean_outliers({y}, std::vector{24.0, 168.0}, {}).outliers;
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].slot, 500);
}

TEST(Outliers, AreNotMadeUpByALongSeasonOnAWanderingLevel) {
  Random random(4);
  for (int run = 0; run < 10; ++run) {
    const Series series{.values = draw_arima({.ar = {0.9}}, 960, random, 1)};
    const Forecaster forecaster = fit(series, {.periods = std::vector{225.0}});
    EXPECT_THAT(outliers_of(forecaster), ::testing::IsEmpty());
    EXPECT_NEAR(forecast(forecaster, {.horizon = 1, .floor = -INFINITY}).steps.point[0], series.values.back(), 8);
  }
}

TEST(Outliers, AnEpisodeIsSetAsideWhole) {
  Series series{.values = load_series("air_passengers")};
  const double expected = next_year(fit(series, monthly));
  for (std::size_t t = 110; const double share : {0.6, 0.1, 0.3, 0.6}) series.values[t++] *= share;
  const Forecaster forecaster = fit(series, monthly);
  EXPECT_EQ(std::ranges::count(outliers_of(forecaster), OutlierKind::spike, &Outlier::kind), 4);
  EXPECT_NEAR(next_year(forecaster) / expected, 1, 0.02);
}

TEST(Outliers, AShiftScalesAMultiplicativeSeason) {
  Series series{.values = load_series("air_passengers")};
  const double expected = forecast(fit(series, monthly), {.horizon = 7}).steps.point.back();
  for (std::size_t t = 140; t < 144; ++t) series.values[t] *= 0.3;
  EXPECT_NEAR(forecast(fit(series, monthly), {.horizon = 7}).steps.point.back() / expected, 0.3, 0.02);
}

TEST(Outliers, RecurringSpikesAndFrequentJumpsAreTheData) {
  auto paydays = Random(5).normals(300);
  for (std::size_t t = 10; t < 300; t += 30 + t % 2) paydays[t] += 20;
  EXPECT_EQ(clean_outliers({paydays}, {}, {}).values, paydays);
  std::vector<double> rate(120);
  for (std::size_t t = 0; t < 120; ++t) rate[t] = 1 + 0.25 * std::fmod(3 * std::floor(static_cast<double>(t) / 17), 7);
  EXPECT_EQ(clean_outliers({rate}, {}, {}).values, rate);
}

TEST(Outliers, ASeriesThatHasStoppedStaysNearZero) {
  Series series{.values = load_series("air_passengers")};
  std::fill(series.values.begin() + 134, series.values.end(), 0.0);
  EXPECT_LT(std::ranges::max(forecast(fit(series, monthly)).steps.point), 40);
}

TEST(Outliers, AreSeldomFoundInCleanSeries) {
  Random random(2);
  int alarms = 0;
  for (int run = 0; run < 200; ++run) {
    const auto y = draw_arima(random_arma({.p = 1, .q = 1}, random), 120, random, run % 2);
    alarms += clean_outliers({y}, {}, {}).outliers.empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 4);
}

}  // namespace
}  // namespace nonstat::testing
