#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/hypothesis/portmanteau.hpp"
#include "nonstat/hypothesis/stationarity.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using Values = std::vector<double>;

TEST(LjungBox, ReproducesGoergsFigures) {
  // R 4.2.2: Box.test(type = "Ljung-Box", lag = 5) on the whole series and on each half.
  const auto y = load_series("lsma1_seed42");
  const auto whole = ljung_box(y, {.lags = 5}), halves = ljung_box(y, {.lags = 5, .windows = 2});
  EXPECT_NEAR(whole.statistic, 5.560321825, 1e-8);
  EXPECT_NEAR(whole.p_value, 0.3513767, 1e-7);
  EXPECT_NEAR(halves.statistic, 47.81282123, 1e-7);
  EXPECT_NEAR(halves.p_value, 6.714664e-7, 1e-12);
  EXPECT_NEAR(halves.windows.at(1).statistic, 22.29575579, 1e-7);
}

TEST(LjungBox, SubtractsFittedParametersOnceAndLosesNoPoint) {
  const auto result = ljung_box(load_series("nile"), {.lags = 5, .windows = 3, .fitted = 2});
  EXPECT_EQ(result.df, 13);
  EXPECT_EQ(result.windows.back().window.end, 100U);
}

TEST(LjungBox, RefusesWindowsTooShortForTheLags) {
  EXPECT_THAT([] { (void)ljung_box(load_series("lsma1_seed42"), {.lags = 5, .windows = 200}); },
              IsRefusedWith("too few for 5 lags"));
}

TEST(LjungBox, KeepsItsSizeWithGaps) {
  EXPECT_NEAR(rate(with_gaps(arma11(0), 0.3), 300, 800, [](const Values& y) { return ljung_box(y).p_value < 0.05; }),
              0.05, 0.025);
}

TEST(BoxPierce, MatchesBoxTest) {
  // R 4.2.2: Box.test(Nile, 7)
  EXPECT_NEAR(box_pierce(load_series("nile"), {.lags = 7}).statistic, 71.4161813294, 1e-9);
}

bool not_white(const Values& y) { return !test_white_noise(y).white; }

TEST(WhiteNoise, KeepsItsSizeWhateverTheVarianceDoes) {
  for (const Process& process :
       {arma11(0), student_3(), garch(0.15, 0.83), shaped(arma11(0), steady(0), step(0.8, 1, 4)),
        with_gaps(arma11(0), 0.2), independent([](Random& r) { return r.uniform() < 0.05; })}) {
    EXPECT_LT(rate(process, 500, 400, not_white), 0.08);
  }
}

TEST(WhiteNoise, FindsCorrelationThatAveragesOut) {
  EXPECT_GT(rate(drifting_arma(steady(0), [](double u) { return 0.5 - u; }), 500, 200, not_white), 0.97);
  const auto result = test_white_noise(load_series("lsma1_seed42"));
  EXPECT_LT(result.p_value, 1e-6);
  EXPECT_EQ(result.lag, 1);
  EXPECT_TRUE(result.windows.front().fails && result.windows.front().correlation > 0);
  EXPECT_TRUE(result.windows.back().fails && result.windows.back().correlation < 0);
}

TEST(WhiteNoise, LooksAtSeasonalLags) {
  auto y = draw(arma11(0), 500);
  for (std::size_t t = y.size() - 1; t >= 24; --t) y[t] += 0.4 * y[t - 24];
  const auto result = test_white_noise(y, {.periods = {24}});
  EXPECT_FALSE(result.white);
  EXPECT_EQ(result.lag, 24);
}

TEST(WhiteNoise, DoesNotDependOnUnits) {
  const auto y = draw(arma11(0.1), 200);
  for (const double unit : {1e-200, 1e200}) {
    const auto scaled = draw(shaped(arma11(0.1), steady(50 * unit), steady(unit)), 200);
    EXPECT_NEAR(test_white_noise(scaled).p_value, test_white_noise(y).p_value, 1e-9);
    EXPECT_NEAR(test_stationarity(scaled).p_value, test_stationarity(y).p_value, 1e-9);
  }
}

TEST(Stationarity, KeepsItsSize) {
  for (const Process& process : {arma11(0.8, 0.3), student_3(), with_gaps(arma11(0.5), 0.1),
                                 independent([](Random& r) { return std::exp(r.normal()); })}) {
    EXPECT_LT(rate(process, 333, 300, [](const Values& y) { return test_stationarity(y).p_value < 0.05; }), 0.08);
  }
}

TEST(Stationarity, TellsVarianceFromCorrelationAndDatesTheChange) {
  const auto louder = test_stationarity(draw(shaped(arma11(0.5), steady(0), step(0.7, 1, 3)), 777));
  EXPECT_LT(louder.variance.p_value, 1e-6);
  EXPECT_GT(louder.correlation.p_value, 0.01);
  EXPECT_NEAR(louder.variance.slot, 543, 15);
  EXPECT_NEAR(louder.variance.after / louder.variance.before, 3, 0.5);

  const auto goerg = test_stationarity(load_series("lsma1_seed42"));
  EXPECT_LT(goerg.correlation.p_value, 1e-5);
  EXPECT_GT(goerg.variance.p_value, 0.01);
  EXPECT_EQ(goerg.correlation.lag, 1);
}

}  // namespace
}  // namespace nonstat::testing
