#include <cmath>

#include "nonstat/model/arima.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/numeric/lanes.hpp"
#include "nonstat/series/box_cox.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

// References are from R 4.2.2, with optim.control = list(reltol = 1e-14). Its optimiser and numerical Hessian set the
// tolerances.
namespace nonstat::testing {
namespace {

constexpr ArimaOrder airline{0, 1, 1, 0, 1, 1, 12};

std::vector<double> log_passengers() { return box_cox(load_series("air_passengers"), 0); }

void expect_coefficient(const Coefficient& found, const Coefficient& expected) {
  EXPECT_EQ(found.name, expected.name);
  EXPECT_NEAR(found.estimate, expected.estimate, 1e-4 * expected.std_error) << found.name;
  EXPECT_NEAR(found.std_error, expected.std_error, 1e-3 * expected.std_error) << found.name;
}

TEST(FitArima, MatchesROnTheAirlineModel) {
  // arima(diff(diff(log(AirPassengers), 12)), c(0,0,1), list(order = c(0,0,1), period = 12), include.mean = FALSE)
  const auto y = log_passengers();
  const auto model = fit_arima({y}, {airline});
  const FitSummary& fit = model->summary();
  expect_coefficient(fit.coefficients[0], {"ma1", -0.4018228925, 0.0896444});
  expect_coefficient(fit.coefficients[1], {"sma1", -0.5569358730, 0.0731050});
  EXPECT_NEAR(fit.log_likelihood, 244.6964868, 1e-6);
  EXPECT_NEAR(fit.aic(), -483.3929737, 1e-6);
  EXPECT_NEAR(fit.sigma2, 1.348099122e-3, 1e-9);
  EXPECT_TRUE(fit.converged);
  EXPECT_EQ(std::ranges::count_if(model->residuals({y}), [](double e) { return std::isnan(e); }), 13);

  // predict(arima(log(AirPassengers), c(0,1,1), c(0,1,1)), 12), whose start is only nearly diffuse.
  const auto future = model->predict({y}, 12);
  EXPECT_NEAR(future.mean[11], 6.168024882, 1e-5);
  EXPECT_NEAR(std::sqrt(future.variance[11]), 0.0815707, 1e-5);
}

TEST(FitArima, MatchesRWithARegressor) {
  // arima(Nile, c(2,0,0), xreg = cbind(dam = 1871:1970 >= 1899), method = "ML")
  std::vector<Regressor> regressors{{"dam", std::vector<double>(100, 1.0)}};
  std::fill_n(regressors[0].values.begin(), 28, 0.0);
  const auto fit = fit_arima({load_series("nile"), regressors}, {{.p = 2, .constant = true}})->summary();
  expect_coefficient(fit.coefficients[0], {"ar1", 0.16455727, 0.0997416});
  expect_coefficient(fit.coefficients[1], {"ar2", -0.03244262, 0.0999391});
  expect_coefficient(fit.coefficients[2], {"intercept", 1098.378877, 27.03737});
  expect_coefficient(fit.coefficients[3], {"dam", -248.798786, 31.85860});
  EXPECT_NEAR(fit.log_likelihood, -624.4863145, 1e-6);
}

TEST(FitArima, MatchesRWithGaps) {
  // z = Nile; z[c(5, 40:45, 77)] = NA; arima(z, c(1,1,1), method = "ML")
  auto y = load_series("nile");
  for (const int t : {5, 40, 41, 42, 43, 44, 45, 77}) y[t - 1] = missing;
  const auto fit = fit_arima({y}, {{1, 1, 1}})->summary();
  expect_coefficient(fit.coefficients[0], {"ar1", 0.2732993, 0.132152});
  expect_coefficient(fit.coefficients[1], {"ma1", -0.8851074, 0.065176});
  EXPECT_NEAR(fit.log_likelihood, -577.1789627, 1e-4);
}

TEST(FitArima, MatchesROnTheOtherEstimators) {
  // arima(log(AirPassengers), c(0,1,1), c(0,1,1), method = "CSS") and ar.yw(Nile, FALSE, 2)
  const auto css = fit_arima({log_passengers()}, {airline, Estimator::conditional})->arma();
  EXPECT_NEAR(css.ma[0], -0.3771622708, 1e-5);
  EXPECT_NEAR(css.seasonal_ma[0], -0.5723780851, 1e-5);
  const auto moments = fit_arima({load_series("nile")}, {{.p = 2, .constant = true}, Estimator::yule_walker})->arma();
  EXPECT_NEAR(moments.ar[0], 0.4081110723, 1e-9);
  EXPECT_NEAR(moments.ar[1], 0.1811710054, 1e-9);
}

// Near the unit circle, the curvature in the intercept changes greatly from one step of the search to the next.
TEST(FitArima, ConvergesOnMovingAveragesWithAnIntercept) {
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const double first = random.uniform(-0.9, 0.9), second = random.uniform(-0.9, 0.9);
    const auto y = simulate(ArimaProcess{.arma = {.ma = {first * (1 + second), second}}}, 100, random);
    EXPECT_TRUE(fit_arima({y}, {{.q = 2, .constant = true}})->summary().converged) << seed;
  }
}

TEST(FitArima, ConditionalLeastSquaresEndsNearTheMaximum) {
  constexpr ArimaOrder order{.p = 2, .q = 2, .constant = true};
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const auto y = simulate(ArimaProcess{.arma = {.ar = {0.9, -0.4}, .ma = {0.3, 0.2}}}, 200, random);
    EXPECT_GT(fit_arima({y}, {order, Estimator::conditional})->summary().log_likelihood,
              fit_arima({y}, {order})->summary().log_likelihood - 20)
        << seed;
  }
}

TEST(FitArima, GivesTheSameBitsOnEveryInstructionSet) {
  auto y = log_passengers();
  for (const bool gaps : {false, true}) {
    if (gaps) y[3] = y[60] = missing;
    std::vector<std::vector<double>> answers;
    for (const int width : {2, 4, 8}) {
      limit_lane_width(width);
      const auto model = fit_arima({y}, {{3, 0, 2, 1, 1, 2, 12, true}});
      answers.push_back(model->predict({y}, 3).mean);
    }
    EXPECT_THAT(answers, ::testing::Each(answers[0]));
  }
}

TEST(FitArima, DoesNotSeeTheUnits) {
  const auto y = load_series("nile");
  const ArimaOptions options{{.p = 1, .q = 1, .constant = true}};
  const auto plain = fit_arima({y}, options)->predict({y}, 5);
  for (const double unit : {1e-100, 1e100}) {
    auto scaled = y;
    for (double& value : scaled) value *= unit;
    const auto future = fit_arima({scaled}, options)->predict({scaled}, 5);
    EXPECT_NEAR(future.mean[4] / unit / plain.mean[4], 1, 1e-7);
    EXPECT_NEAR(future.variance[4] / unit / unit / plain.variance[4], 1, 1e-7);
  }
}

TEST(FitArima, DropsAndNamesRegressorsThatAddNothing) {
  Random random(1);
  const auto y = random.normals(40);
  std::vector<Regressor> regressors{{"price", random.normals(40)}, {"size", std::vector<double>(40, 3.3)}};
  regressors.push_back({"cents", regressors[0].values});
  for (double& value : regressors[2].values) value = 100 * value + 7;
  const auto model = fit_arima({y, regressors}, {{.p = 1, .constant = true}});
  EXPECT_THAT(model->regression().regressors, ::testing::ElementsAre("price"));
  EXPECT_THAT(sentences_of(model->summary().notices),
              ::testing::ElementsAre(::testing::HasSubstr("size was dropped: it is constant"),
                                     ::testing::HasSubstr("cents was dropped")));
}

TEST(FitArima, IntervalsForCoefficientsCover) {
  Random random(2);
  const Arma truth{.ar = {0.7}, .ma = {0.3}};
  constexpr int runs = 400;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    const auto y = draw_arima(truth, 300, random);
    const auto fit = fit_arima({y}, {{.p = 1, .q = 1, .constant = true}})->summary();
    const std::vector<double> values{0.7, 0.3, 0};
    for (int i = 0; i < 3; ++i) {
      covered += std::abs(fit.coefficients[i].estimate - values[i]) < 1.96 * fit.coefficients[i].std_error ? 1 : 0;
    }
  }
  EXPECT_NEAR(covered / (3.0 * runs), 0.95, 0.02);  // Three standard errors.
}

TEST(FitArima, ReachesTheMaximumOfALongSeries) {
  Random random(3);
  const Arma truth{.ar = {0.9, -0.4}, .ma = {0.3}};
  const auto y = draw_arima(truth, 20'000, random);
  const auto model = fit_arima({y}, {{2, 0, 1}});
  EXPECT_NEAR(model->arma().ar[0], 0.9, 0.04);
  EXPECT_NEAR(model->summary().log_likelihood - arima_log_likelihood(y, truth), 3, 3);  // Half a chi-square on 3 df.
}

TEST(FitArima, RefusesWhatItCannotFit) {
  const std::vector<double> y{1, 3, 2};
  EXPECT_THAT([&] { (void)fit_arima({y}, {airline}); }, IsRefusedWith("use up 13"));
  EXPECT_THAT([&] { (void)fit_arima({y}, {{.p = 3}}); }, IsRefusedWith("has 3 coefficients, but only 3 values"));
  EXPECT_THAT([&] { (void)fit_arima({y}, {{.seasonal_p = 1}}); }, IsRefusedWith("give `--period`"));
}

}  // namespace
}  // namespace nonstat::testing
