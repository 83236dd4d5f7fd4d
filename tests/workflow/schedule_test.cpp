#include "nonstat/workflow/schedule.hpp"

#include <cmath>
#include <numeric>

#include "nonstat/io/model_file.hpp"
#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"
#include "nonstat/workflow/update.hpp"
#include "support/data.hpp"

namespace nonstat::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const FitOptions weekly{.periods = std::vector{7.0}};
const Schedule six_days{7, {0, 1, 2, 3, 4, 5}};

/// Daily sales from a Monday on, with none on Sundays.
Series shop(std::size_t days) {
  Series series{.values = Random(1).normals(days)};
  for (std::size_t t = 0; t < days; ++t)
    series.values[t] = t % 7 == 6 ? 0 : (100.0 + t) * (1 + 0.1 * (t % 7)) * std::exp(0.05 * series.values[t]);
  return series;
}

TEST(Schedule, ClosedDaysAreZeroAndTheOthersAsWithoutThem) {
  for (const std::size_t days : {140, 143, 146}) {
    const Series series = shop(days);
    const Forecast all = forecast(fit(series, weekly), {.horizon = 14, .paths = 1, .total = true});
    const Forecast open = forecast(fit({.values = six_days.gather(series.values, 0)}, {.periods = std::vector{6.0}}),
                                   {.horizon = 12, .paths = 1, .total = true});
    const auto with_sundays = [&](std::span<const double> steps) {
      std::vector<double> values(14);
      six_days.scatter(steps, values, all.first_slot);
      return values;
    };
    EXPECT_EQ(all.steps.point, with_sundays(open.steps.point));
    EXPECT_EQ(all.steps.bands[1].high, with_sundays(open.steps.bands[1].high));
    EXPECT_THAT(with_sundays(open.paths.column(0)), ::testing::ElementsAreArray(all.paths.column(0)));
    EXPECT_EQ(all.total.bands[1].low, open.total.bands[1].low);
  }
}

TEST(Schedule, AHorizonMayBeAllClosed) {
  const Forecast sunday = forecast(fit(shop(139), weekly), {.horizon = 1, .total = true});
  EXPECT_THAT(sunday.steps.bands[1].high, ElementsAre(0));
  EXPECT_THAT(sunday.total.bands[1].high, ElementsAre(0));
}

TEST(Schedule, OutliersAndRegressorsKeepTheirDates) {
  Series series = shop(140);
  series.values[100] *= 10;
  EXPECT_EQ(composition_of(fit(series, weekly)).outliers.at(0).slot, 100);
  series.regressors = {{"price", Random(2).normals(150)}};
  series.regressors[0].values[146] = missing;
  EXPECT_EQ(forecast(fit(series, weekly)).steps.point.size(), 10U);
  series.regressors[0].values[148] = missing;
  EXPECT_THAT([&] { (void)forecast(fit(series, weekly)); },
              ::testing::Throws<InputError>(::testing::Property(&InputError::position, 148)));
}

TEST(Schedule, AnUpdateOfAStoredMixtureNamesABreach) {
  const Forecaster stored = parse_model_file(read_file(source_path("tests/data/model_version_2.json")))[0];
  Series rows{.values = {148, 0, 100}, .timed = false};
  EXPECT_THAT(update(stored, rows).notices, ::testing::IsEmpty());
  rows.values[1] = 50;
  EXPECT_THAT(sentences_of(update(stored, rows).notices), ElementsAre(HasSubstr("at 2024-02-04 is not zero")));
}

TEST(Schedule, EndsWhenAnUpdateBringsASaleOnAClosedDay) {
  const auto later = shop(147).values;
  Series rows{.values = {later.begin() + 140, later.end()}, .timed = false};
  EXPECT_EQ(update(fit(shop(140), weekly), rows).schedule.open, six_days.open);
  rows.values.back() = 50;
  EXPECT_TRUE(update(fit(shop(140), weekly), rows).schedule.always_open());
}

TEST(Schedule, JoinsNightsAndWeekends) {
  std::vector<double> y(168 * 5);
  for (std::size_t t = 0; t < y.size(); ++t) y[t] = t % 24 >= 9 && t % 24 < 19 && t % 168 < 144 ? 1 : 0;
  const std::vector periods{24.0, 168.0};
  EXPECT_THAT(find_schedule({y}, periods).periods_in_steps(periods), ElementsAre(10, 60));
  for (std::size_t t = 138; t < y.size(); t += 168) y[t] = 0;
  EXPECT_THAT(find_schedule({y}, periods).periods_in_steps(periods), ElementsAre(59));
}

TEST(Schedule, MayHaveBegunLatelyOrHaveExceptions) {
  auto y = shop(420).values;
  y[398] = 80;
  EXPECT_EQ(find_schedule({y}, *weekly.periods).open, six_days.open);
  y = shop(420).values;
  for (std::size_t t = 6; t < 300; t += 7) y[t] = 80;
  EXPECT_EQ(find_schedule({y}, *weekly.periods).open, six_days.open);
  y.back() = 80;
  EXPECT_TRUE(find_schedule({y}, *weekly.periods).always_open());
}

TEST(Schedule, IsNotMadeOfChanceZeros) {
  Random random(3);
  int found = 0;
  for (int run = 0; run < 600; ++run) {
    std::vector<double> y(36 + run % 60);
    const double share = random.uniform();
    for (double& value : y) value = random.uniform() < share ? 0 : 1;
    found += find_schedule({y}, std::vector{12.0}).always_open() ? 0 : 1;
  }
  EXPECT_LE(found, 6);
}

TEST(Floor, TotalsOfIntermittentCountsAreCovered) {
  Random random(4);
  int below = 0, above = 0;
  for (int run = 0; run < 40; ++run) {
    std::vector<double> y(124);
    for (double& value : y) value = random.uniform() < 0.2 ? 1.0 + random.index(5) : 0;
    const double truth = std::reduce(y.begin() + 100, y.end());
    y.resize(100);
    const Band band = forecast(fit({.values = y}), {.horizon = 24, .total = true}).total.bands[0];
    below += truth < band.low[0] ? 1 : 0;
    above += truth > band.high[0] ? 1 : 0;
  }
  EXPECT_LE(below, 8);
  EXPECT_LE(above, 8);
}

TEST(Floor, PathsOfIntermittentCountsKeepTheMean) {
  Random random(5);
  Series series{.values = std::vector<double>(300)};
  for (double& value : series.values) value = random.uniform() < 0.2 ? 5 : 0;
  const Forecast result = forecast(fit(series), {.horizon = 50, .paths = 400});
  const std::vector values(result.paths.data(), result.paths.data() + 20'000);
  EXPECT_THAT(values, Each(::testing::Ge(0)));
  EXPECT_NEAR(std::reduce(values.begin(), values.end()) / 400 /
                  std::reduce(result.steps.point.begin(), result.steps.point.end()),
              1, 0.05);
}

}  // namespace
}  // namespace nonstat::testing
