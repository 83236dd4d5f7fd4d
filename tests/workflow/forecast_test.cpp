#include "nonstat/workflow/forecast.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/workflow/fit.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"
#include "workflow/mixture.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

const FitOptions monthly{.periods = std::vector{12.0}};
const FitOptions plain{.periods = std::vector<double>{}};

Series passengers() { return {.values = load_series("air_passengers")}; }

TEST(Mixture, QuantilesInvertTheWeightedDistribution) {
  const auto component = [](double weight, double df, Transform transform) {
    return Component{{.transform = transform}, {{nullptr, weight}}, df};
  };
  const std::vector<StepLaw> laws{{component(0.5, 5, {}), 0, 10, 1, INFINITY},
                                  {component(0.3, 30, {0.0}), 0, std::log(14), 0.3, 20},
                                  {component(0.2, INFINITY, {}), 0, 30, 0.01, INFINITY}};
  for (const double z : {-3.0, -1.0, 0.0, 1.0, 1.96, 3.0}) {
    double below = 0;
    for (const StepLaw& law : laws) below += law.weight() * law.mass(mixture_quantile(laws, z)).below;
    EXPECT_NEAR(below, normal_cdf(z), 1e-7);
  }
  EXPECT_NEAR(laws[0].quantile(normal_quantile(0.975)), 10 + student_quantile(0.975, 5), 0.02);
}

TEST(Forecast, OfOneModelMatchesR) {
  // R 4.2.2, forecast 8.20: forecast(Arima(AirPassengers, c(0,1,1), c(0,1,1), lambda = 0), 12). Its variance takes in
  // the start-up residuals, which widens its bounds by 0.1%.
  FitOptions options = monthly;
  options.order = ArimaOrder{0, 1, 1, 0, 1, 1};
  options.transform = {.automatic = false, .lambda = 0};
  const Outlook steps = forecast(fit(passengers(), options), {.horizon = 12}).steps;
  EXPECT_NEAR(steps.point[0], 450.4224, 0.01);
  EXPECT_NEAR(steps.bands[1].low[0], 418.8895, 0.05);
  EXPECT_NEAR(steps.bands[1].high[0], 484.3289, 0.05);
}

TEST(Forecast, NoStepDependsOnTheHorizon) {
  const Forecaster forecaster = fit(passengers(), monthly);
  const Outlook near = forecast(forecaster, {.horizon = 3}).steps;
  const Outlook far = forecast(forecaster, {.horizon = 200}).steps;
  EXPECT_EQ(near.point[2], far.point[2]);
  EXPECT_EQ(near.bands[1].high[2], far.bands[1].high[2]);
}

TEST(Forecast, ScalesWithTheUnitsAndNothingElse) {
  const Outlook expected = forecast(fit(passengers(), monthly)).steps;
  for (const double unit : {1e-60, 1e-3, 1e60}) {
    Series scaled = passengers();
    for (double& value : scaled.values) value *= unit;
    const Outlook found = forecast(fit(scaled, monthly)).steps;
    EXPECT_NEAR(found.point[20] / unit / expected.point[20], 1, 1e-6);
    EXPECT_NEAR(found.bands[1].high[20] / unit / expected.bands[1].high[20], 1, 1e-6);
  }
}

TEST(Forecast, IsNearlyAsGoodAsTheTrueModelAndCovers) {
  Random random(1);
  const std::vector<std::pair<Arma, int>> truths{{{.ar = {0.8}}, 0}, {{.ar = {1.2, -0.6}}, 0}, {{.ma = {-0.6}}, 1}};
  for (const auto& [arma, d] : truths) {
    const ArimaModel truth({.sigma2 = 1}, {static_cast<int>(arma.ar.size()), d, static_cast<int>(arma.ma.size())}, arma,
                           {});
    double error = 0;
    double least = 0;
    double coverage = 0;
    constexpr int runs = 40;
    for (int run = 0; run < runs; ++run) {
      const Series series{.values = draw_arima(arma, 300, random, d)};
      const Prediction law = truth.predict({series.values}, 8);
      const Outlook steps = forecast(fit(series, plain), {.horizon = 8}).steps;
      for (int h = 0; h < 8; ++h) {
        error += law.variance[h] + std::pow(steps.point[h] - law.mean[h], 2);
        least += law.variance[h];
        const auto below = [&](double x) { return normal_cdf((x - law.mean[h]) / std::sqrt(law.variance[h])); };
        coverage += (below(steps.bands[1].high[h]) - below(steps.bands[1].low[h])) / (8 * runs);
      }
    }
    EXPECT_LT(error / least, 1.1);
    EXPECT_NEAR(coverage, 0.95, 0.02);
  }
}

TEST(Forecast, FollowsADriftingCoefficient) {
  Random random(6);
  double excess = 0;
  for (int run = 0; run < 100; ++run) {
    const Series series{.values = simulate({.ar = {Curve{1, {-0.7, 0.7}}}}, 800, random)};
    const double point = forecast(fit(series, plain), {.horizon = 1}).steps.point[0];
    excess += std::pow(point - 0.7 * series.values.back(), 2) / 100;
  }
  EXPECT_LT(excess, 0.1);  // A constant coefficient would give 0.9.
}

TEST(Forecast, FollowsADriftingVariance) {
  Series series{.values = Random(2).normals(400)};
  for (std::size_t t = 300; t < 400; ++t) series.values[t] *= 4;
  const Band band = forecast(fit(series, plain), {.horizon = 1}).steps.bands[1];
  EXPECT_NEAR((band.high[0] - band.low[0]) / 2, 1.96 * 4, 1.6);  // The overall deviation would give 4.3.
}

TEST(Forecast, KeepsTheUpperBoundOfAWildSeriesWithinReason) {
  Random random(3);
  Series series{.values = draw_arima({}, 25, random, 1)};
  for (double& value : series.values) value = std::exp(value);
  const double high = forecast(fit(series, plain), {.horizon = 50}).steps.bands[1].high.back();
  EXPECT_LT(high, 100 * std::ranges::max(series.values));
}

TEST(Forecast, FindsAndFollowsAFractionalSeason) {
  Random random(4);
  const auto signal = [](std::size_t t) {
    return 20 * std::sin(2 * std::numbers::pi * t / 365.25) + (t % 7 >= 5 ? 8 : 0);
  };
  Series series{.values = random.normals(1300)};
  for (std::size_t t = 0; t < 1300; ++t) series.values[t] += signal(t);
  const Forecaster forecaster = fit(series);
  EXPECT_THAT(forecaster.periods, ::testing::ElementsAre(7, 365.25));
  const Outlook steps = forecast(forecaster, {.horizon = 200}).steps;
  for (std::size_t h = 0; h < 200; ++h) EXPECT_NEAR(steps.point[h], signal(1300 + h), 1.5);
}

TEST(Paths, HaveTheLawsOfTheSteps) {
  const Forecaster forecaster = fit(passengers(), monthly);
  for (const bool bootstrap : {false, true}) {
    const Forecast result = forecast(forecaster, {.horizon = 12, .paths = 3000, .bootstrap = bootstrap});
    const Band& band = result.steps.bands[0];
    double inside = 0;
    for (std::size_t i = 0; i < 3000; ++i) {
      inside += result.paths(11, i) > band.low[11] && result.paths(11, i) < band.high[11] ? 1.0 / 3000 : 0;
    }
    EXPECT_NEAR(inside, 0.8, 0.03);
  }
}

TEST(Paths, GiveTheTotalOfARandomWalk) {
  Random random(5);
  const Series series{.values = draw_arima({}, 100, random, 1)};
  const Forecaster forecaster = fit(series, {.order = ArimaOrder{.d = 1}});
  const Outlook total = forecast(forecaster, {.horizon = 4, .floor = -INFINITY, .total = true}).total;
  EXPECT_NEAR(total.point[0], 4 * series.values.back(), 1e-9);
  const double margin = 1.96 * std::sqrt(forecaster.lead().summary().sigma2 * (16 + 9 + 4 + 1));
  EXPECT_NEAR(total.bands[1].high[0] - total.point[0], margin, 0.05 * margin);
}

}  // namespace
}  // namespace nonstat::testing
