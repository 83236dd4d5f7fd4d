#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/data.hpp"
#include "support/program.hpp"

// Series with peaks, accidents and turns, on which a forecast with fixed thresholds gives absurd answers.
namespace nonstat::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;
using Numbers = std::vector<double>;

Outcome forecast(const std::string& name, int horizon, const std::string& options = "") {
  return run_nonstat("forecast tests/data/forecasts/" + name + ".csv --horizon " + std::to_string(horizon) + " " +
                     options);
}
Numbers points(const std::string& name, int horizon, const std::string& options = "") {
  return forecast(name, horizon, options).numbers("forecast");
}
auto Within(double low, double high) { return AllOf(Ge(low), Le(high)); }

TEST(Eventful, AnEpisodeThatHasEndedLeavesNoMark) {
  EXPECT_THAT(forecast("stock-out-recovered", 28, "--total").numbers("forecast").at(0), Within(1250, 1550));
  EXPECT_THAT(std::ranges::max(points("covid", 12)), Within(1100, 1320));
}

TEST(Eventful, YearlyPeaksSeenTwiceComeAgain) {
  const Numbers peaks = points("weekly-peaks", 9);
  EXPECT_NEAR(peaks.at(3), 4000, 400);
  EXPECT_NEAR(peaks.at(7), 2500, 250);
  EXPECT_NEAR(peaks.at(6), 1000, 100);
  EXPECT_GT(std::ranges::max(points("black-friday-two-years", 20)), 3000);
}

TEST(Eventful, OneSaleIsNoSeason) {
  const Outcome run = forecast("one-sale", 4);
  EXPECT_THAT(run.numbers("forecast"), Each(Within(0, 1.5)));
  EXPECT_THAT(run.numbers("lo_95"), Each(0));
}

TEST(Eventful, GrowthDoesNotExplode) {
  EXPECT_THAT(forecast("launch", 13).numbers("hi_95"), Each(Within(30, 500)));
  EXPECT_THAT(points("percent-saturating", 24).at(23), Within(85, 105));
}

TEST(Eventful, ASpikeIsNoLevel) {
  const Numbers after = points("last-spike", 28);
  EXPECT_THAT(std::span(after).subspan(3), Each(Within(90, 130)));
  const Numbers quarters = points("short-series-huge-outlier", 4), usual{330, 390, 120, 210};
  for (std::size_t h = 0; h < 4; ++h) EXPECT_NEAR(quarters.at(h) / usual[h], 1, 0.3) << h;
}

TEST(Eventful, OnlyThePresentRegimeCounts) {
  EXPECT_THAT(points("meter-replaced", 30).at(29), Within(500, 750));
  EXPECT_THAT(forecast("discontinued-item", 1).numbers("hi_95").at(0), Within(3, 60));
}

TEST(Eventful, AStuckSensorIsNamed) { EXPECT_THAT(forecast("sensor-stuck", 24).err, HasSubstr("The last 73 values")); }

TEST(Eventful, ACycleOffTheCalendarIsFollowed) {
  const auto result = nlohmann::json::parse(forecast("cycle-off-calendar", 111, "--format json").out).at(0);
  EXPECT_THAT(result["periods"].get<Numbers>(), ::testing::Contains(::testing::DoubleNear(111, 0.2)));
  const Numbers y = load_series("forecasts/cycle-off-calendar");
  double error = 0;
  for (std::size_t h = 0; h < 111; ++h)
    error += std::abs(result["forecast"][h]["forecast"].get<double>() - y[y.size() - 111 + h]) / 111;
  EXPECT_LT(error, 2);
}

TEST(Eventful, DatesThatMatteredMatterAgain) {
  const Numbers december = points("christmas-daily", 31);
  EXPECT_LT(december.at(24), 100);
  EXPECT_THAT(december.at(22), Within(1200, 1500));
  const Numbers days = points("first-of-month-spike", 75);
  EXPECT_THAT((Numbers{days.at(15), days.at(44)}), Each(Within(540, 660)));
}

TEST(Eventful, RegressorsActByTheHourAndBeyondTheirRange) {
  EXPECT_NEAR(points("hourly-holiday", 24, "--regressors holiday").at(13), 4256, 200);
  EXPECT_THAT(std::ranges::max(points("heatwave", 168, "--regressors temp")), Within(6900, 7900));
}

TEST(Quantiles, AreSpeltAsGivenAndComeLast) {
  const std::string asked = " examples/air_passengers.csv --horizon 2 --level 80 --quantiles 0.10,.5,0.975";
  const Outcome steps = run_nonstat("forecast" + asked + " --paths 1");
  EXPECT_THAT(steps.out, ::testing::StartsWith("unique_id,ds,forecast,lo_80,hi_80,path_1,q_0.10,q_.5,q_0.975\n"));
  EXPECT_EQ(steps.numbers("q_0.10"), steps.numbers("lo_80"));
  const Outcome total = run_nonstat("forecast" + asked + " --total --method arima");
  EXPECT_NEAR(total.numbers("q_.5").at(0) / total.numbers("forecast").at(0), 1, 0.01);
  EXPECT_THAT(run_nonstat("backtest" + asked).out, HasSubstr("seasonal_naive,q_0.10,q_.5,q_0.975\n"));
  const Outcome refused = run_nonstat("forecast examples/nile.csv --quantiles 10,90");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("between 0 and 1"));
}

}  // namespace
}  // namespace nonstat::testing
