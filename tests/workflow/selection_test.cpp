#include "nonstat/model/selection.hpp"

#include <cmath>
#include <numbers>

#include "nonstat/series/box_cox.hpp"
#include "nonstat/workflow/periods.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;

TEST(Selection, FindsTheAirlineModel) {
  const auto y = load_series("air_passengers");
  EXPECT_EQ(choose_transform({y}, 12).choice.lambda, 0);
  EXPECT_EQ(select_arima({box_cox(y, 0)}, {.period = 12}).model->summary().model, "ARIMA(0,1,1)(0,1,1)[12]");
}

TEST(Selection, ListsCandidatesWhoseCriterionIsThatOfAFullFit) {
  const auto y = load_series("nile");
  const Selection selection = select_arima({y});
  // R 4.2.2, forecast 8.20: auto.arima(Nile) gives ARIMA(1,1,1) with AICc 1267.507.
  EXPECT_EQ(selection.candidates.front().model, "ARIMA(1,1,1)");
  EXPECT_NEAR(selection.model->summary().aicc(), 1267.507, 1e-3);
  const auto simple = std::ranges::find(selection.candidates, "ARIMA(0,1,1)", &CandidateSummary::model);
  EXPECT_NEAR(simple->aicc, fit_arima({y}, {{0, 1, 1}})->summary().aicc(), 0.1);
}

TEST(Selection, ExhaustiveSearchTriesEveryOrderAndIsNoWorse) {
  Random random(1);
  for (int run = 0; run < 5; ++run) {
    const auto y = draw_arima(random_arma({.p = 3, .q = 1}, random, 0.6), 150, random);
    const Selection all = select_arima({y}, {.exhaustive = true});
    EXPECT_GE(all.candidates.size(), 21U);
    EXPECT_LE(all.model->summary().aicc(), select_arima({y}).model->summary().aicc() + 0.1);
  }
}

TEST(Selection, CountsTheDifferences) {
  Random random(2);
  for (const int d : {0, 1, 2}) {
    int right = 0;
    for (int run = 0; run < 50; ++run)
      right += choose_differences({draw_arima({}, 200, random, d)}, 1).choice.d == d ? 1 : 0;
    EXPECT_GE(right, 43) << d;
  }
}

Series with_pattern(std::size_t n, double noise, const std::function<double(double)>& pattern) {
  Series series{.values = Random(n).normals(n)};
  for (std::size_t t = 0; t < n; ++t) series.values[t] = noise * series.values[t] + pattern(static_cast<double>(t));
  return series;
}

double wave(double t, double period) { return std::sin(2 * std::numbers::pi * t / period); }

TEST(Periods, AreFoundWithoutDates) {
  EXPECT_THAT(find_periods({.values = load_series("air_passengers")}), ElementsAre(12));
  EXPECT_THAT(find_periods({.values = load_series("co2")}), ElementsAre(12));
  EXPECT_THAT(find_periods(with_pattern(200, 1, [](double t) { return std::fmod(t, 9) == 0 ? 6 : 0; })),
              ElementsAre(9));
  EXPECT_THAT(find_periods(with_pattern(600, 1, [](double t) { return 3 * wave(t, 11.3); })),
              ElementsAre(::testing::DoubleNear(11.3, 0.03)));
  const auto week = [](double t) { return 15 * wave(t, 24) - (std::fmod(t, 168) >= 120 ? 30 : 0); };
  EXPECT_THAT(find_periods(with_pattern(1000, 2, week)), ElementsAre(24, 168));
  EXPECT_THAT(find_periods(with_pattern(1000, 0.01, [](double t) { return wave(t, 24); })), ElementsAre(24));
}

TEST(Periods, AreSeldomFoundInNoiseOrDampedCycles) {
  Random random(3);
  int alarms = 0;
  for (int run = 0; run < 200; ++run) {
    const Series series{.values = draw_arima(random_arma({.p = 2, .q = 1}, random), 300, random, run % 2)};
    alarms += find_periods(series).empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 4);
}

}  // namespace
}  // namespace nonstat::testing
