#include "nonstat/hypothesis/unit_root.hpp"
#include "nonstat/hypothesis/kpss.hpp"
#include "nonstat/hypothesis/unit_root_verdict.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Values = std::vector<double>;

using enum UnitRootTest;
constexpr std::array all_tests{adf, dfgls, ers, pp, sp, za, UnitRootTest::kpss};

UnitRootResult on_reference(UnitRootTest test, const UnitRootOptions& options) {
  return test_unit_root(load_series("unit_root_500"), test, options);
}

// No optimiser is involved, so only rounding and the printed digits differ.
constexpr double rounding = 1e-9;

TEST(UnitRoot, MatchesArch) {
  // arch 8.0.0: ADF, DFGLS and PhillipsPerron with the same trend and lags.
  EXPECT_NEAR(on_reference(adf, {Trend::none, 4}).statistic, -0.3972878734486, rounding);
  EXPECT_NEAR(on_reference(adf, {Trend::linear, 4}).statistic, -2.4010085851583, rounding);
  EXPECT_NEAR(on_reference(adf, {}).statistic, -3.2316110328808, rounding);
  EXPECT_NEAR(on_reference(dfgls, {}).statistic, -0.4807887287756, rounding);
  EXPECT_NEAR(on_reference(dfgls, {Trend::linear, 4}).statistic, -0.8857492814786, rounding);
  EXPECT_NEAR(on_reference(pp, {Trend::linear, 5}).statistic, -3.1999344754885, rounding);
  EXPECT_NEAR(*on_reference(pp, {Trend::constant, 5}).coefficient_statistic, -14.1922711387954, rounding);
}

TEST(UnitRoot, MatchesUrca) {
  // urca 1.3-3: ur.ers(type = "P-test", lag.max = 1), ur.za(lag = 4) and ur.kpss(use.lag = 4).
  EXPECT_NEAR(on_reference(ers, {.lags = 1}).statistic, 37.47353581946, rounding);
  const std::array<std::tuple<Break, double, std::size_t>, 3> breaks{{{Break::level, -4.4153128718976, 110},
                                                                      {Break::slope, -4.7850788898366, 170},
                                                                      {Break::both, -5.0214041057760, 200}}};
  for (const auto& [kind, statistic, slot] : breaks) {
    const auto result = on_reference(za, {.lags = 4, .kind = kind});
    EXPECT_NEAR(result.statistic, statistic, rounding);
    EXPECT_EQ(result.break_slot, slot);
  }
  EXPECT_NEAR(nonstat::kpss(load_series("nile"), {.lags = 4}).statistic, 0.965434907752661, rounding);
  // ur.sp's regressions, with Bartlett weights in place of its own, which are faulty.
  EXPECT_NEAR(on_reference(sp, {.lags = 0}).statistic, -1.153928323049, rounding);
  EXPECT_NEAR(on_reference(sp, {.lags = 4, .degree = 3}).statistic, -3.564761922258, rounding);
}

TEST(UnitRoot, PValuesAgreeWithPublishedSurfaces) {
  // MacKinnon's and arch's, through arch 8.0.0 and urca's punitroot. They ignore the lags, which ours allow for.
  EXPECT_NEAR(on_reference(adf, {Trend::linear, 4}).p_value, 0.3785, 0.01);
  EXPECT_NEAR(on_reference(adf, {}).p_value, 0.018, 0.003);
  EXPECT_NEAR(on_reference(dfgls, {Trend::linear, 4}).p_value, 0.876, 0.015);
  EXPECT_NEAR(on_reference(za, {.lags = 4}).p_value, 0.1466, 0.02);  // Their table is for n = 2000 alone.
  EXPECT_THAT(on_reference(adf, {.lags = 0}).critical_values, Pointwise(DoubleNear(0.02), {-3.4435, -2.8673, -2.5699}));
}

TEST(UnitRoot, PValuesAreNotClipped) {
  for (const UnitRootTest test : all_tests) {
    const auto series = [&](std::size_t n) {
      return draw(test == UnitRootTest::kpss ? summed(arma11(0)) : arma11(0), n);
    };
    const double near = test_unit_root(series(300), test, {.lags = 0}).p_value;
    EXPECT_LT(near, 1e-4) << title(test);
    EXPECT_LT(test_unit_root(series(900), test, {.lags = 0}).p_value, near) << title(test);
  }
}

TEST(Kpss, CriticalValuesAreThoseOfItsPValue) {
  for (const Trend trend : {Trend::constant, Trend::linear}) {
    const auto [one, five, ten] = on_reference(UnitRootTest::kpss, {trend}).critical_values;
    EXPECT_THAT((Values{kpss_p_value(one, trend), kpss_p_value(five, trend), kpss_p_value(ten, trend)}),
                Pointwise(DoubleNear(2e-5), {0.01, 0.05, 0.1}));
  }
}

TEST(UnitRoot, EachTestKeepsItsSize) {
  for (const UnitRootTest test : all_tests) {
    const double size = rate(test == UnitRootTest::kpss ? arma11(0) : summed(arma11(0)), 100, 2000,
                             [&](const Values& y) { return test_unit_root(y, test).p_value < 0.05; });
    EXPECT_NEAR(size, 0.05, 0.015) << title(test);
  }
}

TEST(UnitRoot, StatisticsIgnoreUnitsAndTheTrendTheyAllowFor) {
  const Process walk = with_gaps(summed(arma11(0.3)), 0.03);
  const auto moved = draw(shaped(walk, [](double u) { return 1e9 + 5e6 * u; }, steady(1e3)), 200);
  for (const UnitRootTest test : all_tests) {
    EXPECT_NEAR(test_unit_root(moved, test, {Trend::linear}).statistic,
                test_unit_root(draw(walk, 200), test, {Trend::linear}).statistic, 1e-6)
        << title(test);
  }
}

TEST(UnitRoot, LeavesOutExactlyTheRowsThatTouchAGap) {
  auto y = draw(summed(arma11(0)), 80);
  y[20] = y[21] = y[60] = NAN;
  double xx = 0, xy = 0, yy = 0, rows = 0;
  for (std::size_t t = 1; t < y.size(); ++t) {
    const double change = y[t] - y[t - 1];
    if (std::isnan(change)) continue;
    xx += y[t - 1] * y[t - 1];
    xy += y[t - 1] * change;
    yy += change * change;
    ++rows;
  }
  EXPECT_NEAR(test_unit_root(y, adf, {Trend::none, 0}).statistic, xy / std::sqrt((xx * yy - xy * xy) / (rows - 1)),
              1e-10);
  EXPECT_EQ(test_unit_root(y, za, {.lags = 2}).observations, 77U - 3 * 3);
}

TEST(UnitRoot, RefusesSeriesWithoutNoiseAndTooManyLags) {
  for (const UnitRootTest test : all_tests) {
    EXPECT_THAT([&] { (void)test_unit_root(load_series("cases/constant"), test); }, IsRefusedWith("constant"));
    EXPECT_THAT([&] { (void)test_unit_root(load_series("cases/exact-line"), test); }, IsRefusedWith("exact line"));
    EXPECT_THAT([&] { (void)test_unit_root(load_series("nile"), test, {.lags = 100}); }, IsRefusedWith("lags"));
  }
  const auto parabola = draw(shaped(arma11(0), [](double u) { return u * u; }, steady(0)), 50);
  EXPECT_THAT([&] { (void)test_unit_root(parabola, adf); }, IsRefusedWith("no noise"));
}

TEST(Verdict, NamesEachKindOfSeries) {
  const auto share = [](const Process& process, Persistence verdict, std::size_t n = 300) {
    return rate(process, n, 60, [&](const Values& y) { return judge_unit_root(y).verdict == verdict; });
  };
  EXPECT_GT(share(arma11(0.6), Persistence::stationary), 0.9);
  EXPECT_GT(share(shaped(arma11(0.6), [](double u) { return 8 * u; }), Persistence::trend_stationary), 0.9);
  EXPECT_GT(share(shaped(arma11(0.4), step(0.4, 0, 4)), Persistence::broken_trend), 0.9);
  EXPECT_GT(share(summed(arma11(0)), Persistence::unit_root), 0.85);
  EXPECT_GT(share(arma11(0.8), Persistence::undecided, 25), 0.4);
}

}  // namespace
}  // namespace nonstat::testing
