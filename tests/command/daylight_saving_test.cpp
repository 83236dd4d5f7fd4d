#include <fmt/core.h>

#include <cmath>

#include "nonstat/series/daylight_saving.hpp"
#include "support/data.hpp"
#include "support/program.hpp"

// In Berlin the clock went from 02:00 to 03:00 on 28 March 2021.
namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

const std::string berlin = " --value y --time-zone Europe/Berlin";
const std::vector<std::string> night{"2021-03-28T00:00:00+01:00", "2021-03-28T01:00:00+01:00",
                                     "2021-03-28T03:00:00+02:00", "2021-03-28T04:00:00+02:00"};

/// The hours from `first` to `end` - 1, counted from 28 March, with ten times the hour of the day as the value up to
/// `known`.
std::string hours(int first, int end, int known = 1000) {
  std::string text = "ds,y,x\n";
  for (int t = first; t < end; ++t) {
    const int hour = (t + 240) % 24;
    const std::string value = t < known ? fmt::format("{}", 10 * hour + 0.1 * std::sin(t * t)) : "";
    if (t != 2) text += fmt::format("2021-03-{} {:02}:00,{},{}\n", 18 + (t + 240) / 24, hour, value, std::cos(t * t));
  }
  return text;
}

TEST(DaylightSaving, AForecastPassesOverTheSkippedHour) {
  const auto run = run_nonstat("forecast - --horizon 4" + berlin, hours(-200, 0));
  EXPECT_EQ(run.texts("ds"), night);
  EXPECT_THAT(run.numbers("forecast"), Pointwise(DoubleNear(1), {0.0, 10.0, 30.0, 40.0}));
  EXPECT_NEAR(run_nonstat("forecast - --horizon 4 --total" + berlin, hours(-200, 0)).numbers("forecast")[0], 80, 2);
  EXPECT_EQ(run_nonstat("forecast - --regressors x" + berlin, hours(-200, 5, 0)).texts("ds"), night);
}

TEST(DaylightSaving, NoTableHasARowForTheSkippedHour) {
  EXPECT_EQ(run_nonstat("transform - --lambda none" + berlin, hours(0, 5)).texts("ds"), night);
  const auto backtest = run_nonstat("backtest - --horizon 5 --origins 1" + berlin, hours(-200, 5));
  EXPECT_EQ(backtest.texts("ds"), night);
  EXPECT_THAT(backtest.numbers("forecast"), Pointwise(DoubleNear(1), backtest.numbers("y")));
}

TEST(DaylightSaving, AnUpdateFollowsOnAcrossTheSkippedHour) {
  const Scratch scratch;
  const std::string model = scratch.path("model.json");
  ASSERT_EQ(run_nonstat("forecast - --save " + model + berlin, hours(-200, 2)).status, 0);
  EXPECT_EQ(run_nonstat("update - --from " + model + berlin, hours(3, 5)).status, 0);
  EXPECT_THAT(run_nonstat("forecast - --horizon 1 --from " + model, "30\n").texts("ds"), ElementsAre(night[3]));
  EXPECT_THAT(run_nonstat("simulate --length 1 --from " + model).texts("ds"), ElementsAre(night[2]));
}

TEST(DaylightSaving, OnlyAStepWithinTheJumpIsSkipped) {
  const std::vector<OffsetChange> offsets{{-micros_per_day, 3600}, {3 * micros_per_hour, 7200}};
  EXPECT_THAT(real_slots(Calendar::dates({.step = micros_per_hour / 2}, offsets), 2, 4), ElementsAre(2, 3, 6, 7));
  EXPECT_EQ(count_real_slots(Calendar::dates({.step = 2 * micros_per_hour}, offsets), 0, 4), 4);
  EXPECT_EQ(count_real_slots(Calendar::dates({.first = 2 * micros_per_hour}, offsets), 0, 4), 4);
}

}  // namespace
}  // namespace nonstat::testing
