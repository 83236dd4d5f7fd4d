#include "nonstat/workflow/backtest.hpp"

#include <cmath>

#include "support/data.hpp"

namespace nonstat::testing {
namespace {

TEST(Backtest, SeesNothingPastTheCutoff) {
  Series series{.values = load_series("air_passengers")};
  const BacktestOptions options{.forecast = {.horizon = 12}, .origins = 2, .step = 12};
  const Backtest before = backtest(series, options);
  EXPECT_LT(before.scores.mase, before.baseline_scores.mase);
  std::fill(series.values.begin() + 120, series.values.end(), -1e6);
  const Origin after = backtest(series, options).origins[0];
  EXPECT_EQ(after.cutoff, 119);
  EXPECT_EQ(after.forecast.point, before.origins[0].forecast.point);
  series.values.resize(120);
  EXPECT_EQ(after.forecast.bands[1].low, forecast(fit(series), {.horizon = 12}).steps.bands[1].low);
}

TEST(Backtest, ScoresAsTheDefinitionsSay) {
  const Series series{.values = {1, 3, 2, 4, 5, 14}};
  const Scores naive = backtest(series, {.forecast = {.horizon = 2, .levels = {95}}, .origins = 1}).baseline_scores;
  const double scale = 5.0 / 3;  // The changes are 2, -1 and 2, and the errors 1 and 10.
  EXPECT_DOUBLE_EQ(naive.mase, 5.5 / scale);
  EXPECT_DOUBLE_EQ(naive.smape, 100 * (1.0 / 9 + 10.0 / 18));
  EXPECT_DOUBLE_EQ(naive.rmse, std::sqrt(50.5));
  EXPECT_EQ(naive.coverage[0], 0.5);
  const double first = 1.959964 * std::sqrt(3);
  const double second = first * std::sqrt(2);
  EXPECT_NEAR(naive.msis, (2 * first + 2 * second + 40 * (10 - second)) / 2 / scale, 1e-4);
}

TEST(Backtest, CountsFailures) {
  const Series series{.values = Random(1).normals(12)};
  const Backtest result =
      backtest(series, {.fit = {.order = ArimaOrder{.p = 5}}, .forecast = {.horizon = 1}, .origins = 7, .step = 1});
  EXPECT_EQ(result.failures, 2U);
  EXPECT_THAT(result.origins[0].failure, ::testing::HasSubstr("smaller model"));
  EXPECT_THAT([&] { (void)backtest(series, {.origins = 50}); }, IsRefusedWith("use fewer origins"));
}

}  // namespace
}  // namespace nonstat::testing
