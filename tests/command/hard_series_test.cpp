#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "support/data.hpp"
#include "support/program.hpp"

// Kinds of series on which forecasting tools go wrong, each with its right outcome.
namespace nonstat::testing {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::Pointwise;
using Numbers = std::vector<double>;
using std::numbers::pi;

Outcome forecast(const std::string& name, int horizon = 12, const std::string& options = "") {
  return run_nonstat("forecast tests/data/cases/" + name + ".csv --horizon " + std::to_string(horizon) + " " + options);
}

Numbers tabulate(int first, int count, const std::function<double(int)>& function) {
  Numbers values;
  for (int t = first; t < first + count; ++t) values.push_back(function(t));
  return values;
}

Numbers curve(int first) {
  return tabulate(first, 12,
                  [](int t) { return 100 + 0.5 * t + 10 * std::sin(pi * t / 6) + 4 * std::cos(pi * t / 3); });
}

double mean_error(const Numbers& a, const Numbers& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return std::abs(x - y); }) /
         b.size();
}

Numbers half_widths(const Outcome& run) {
  const auto low = run.numbers("lo_95");
  const auto high = run.numbers("hi_95");
  return tabulate(0, static_cast<int>(low.size()), [&](int h) { return (high[h] - low[h]) / 2; });
}

void expect_same(const Outcome& run, const Outcome& baseline, double factor = 1) {
  for (const char* column : {"forecast", "lo_95", "hi_95"}) {
    const auto found = run.numbers(column);
    const auto expected = baseline.numbers(column);
    ASSERT_EQ(found.size(), 12U);
    EXPECT_THAT(tabulate(0, 12, [&](int h) { return found[h] / expected[h] / factor; }), Each(DoubleNear(1, 1e-6)));
  }
}

void expect_refusal(const Outcome& run, const std::string& first, const std::string& second = "") {
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, AllOf(HasSubstr(first), HasSubstr(second)));
}

/// These hold for the default forecast and for the single model alike.
class EitherMethod : public ::testing::TestWithParam<std::string> {
 protected:
  static Outcome run(const std::string& name, int horizon = 12, const std::string& options = "") {
    return forecast(name, horizon, options + " --method " + GetParam());
  }
};
INSTANTIATE_TEST_SUITE_P(HardSeries, EitherMethod, ::testing::Values("combined", "arima"));

TEST_P(EitherMethod, Baseline) {
  const auto baseline = run("baseline-monthly");
  EXPECT_THAT(baseline.numbers("forecast"), Pointwise(DoubleNear(3), curve(120)));
  EXPECT_THAT(half_widths(baseline), Each(AllOf(Ge(1.5), Le(3.5))));
  expect_same(run("scale-huge"), baseline, 1e12);
  expect_same(run("missing-at-start"), baseline);
  expect_same(run("newest-first"), baseline);
}

TEST_P(EitherMethod, ExactSeries) {
  EXPECT_THAT(run("constant").numbers("forecast"), Pointwise(DoubleNear(1e-9), Numbers(12, 5)));
  EXPECT_THAT(run("constant-up-to-rounding").numbers("forecast"), Pointwise(DoubleNear(1e-9), Numbers(12, 0.3)));
  EXPECT_THAT(run("exact-line").numbers("forecast"),
              Pointwise(DoubleNear(1e-6), tabulate(65, 12, [](int t) { return 2 * t; })));
}

TEST_P(EitherMethod, VeryShortSeries) {
  const auto one = run("one-observation", 3);
  EXPECT_EQ(one.numbers("forecast"), Numbers(3, 42));
  EXPECT_THAT(one.texts("lo_95"), Each(""));
  const auto three = run("three-observations", 3);
  EXPECT_THAT(three.numbers("forecast"), Each(AllOf(Ge(98.7), Le(103.9))));
  EXPECT_THAT(half_widths(three), Each(AllOf(Ge(1), Le(100))));
  EXPECT_LT(mean_error(run("two-seasons-only").numbers("forecast"), curve(24)), 7);
}

TEST_P(EitherMethod, HugeOffset) {
  const auto plain = run("baseline-monthly", 12, "--lambda none");
  const auto offset = run("offset-huge", 12, "--lambda none");
  const auto less_offset = [](const Outcome& outcome) {
    return tabulate(0, 12, [values = outcome.numbers("forecast")](int h) { return values.at(h) - 1e9; });
  };
  EXPECT_THAT(less_offset(offset), Pointwise(DoubleNear(0.01), plain.numbers("forecast")));
  EXPECT_THAT(half_widths(offset), Pointwise(DoubleNear(0.015), half_widths(plain)));
  EXPECT_THAT(less_offset(run("offset-huge")), Pointwise(DoubleNear(3), curve(120)));
}

TEST_P(EitherMethod, Gaps) {
  EXPECT_THAT(run("missing-in-middle").numbers("forecast"), Pointwise(DoubleNear(3), curve(120)));
  const auto cut_short = run("missing-at-end");
  EXPECT_EQ(cut_short.texts("ds").front(), "2021-10-01");
  EXPECT_THAT(cut_short.numbers("forecast"), Pointwise(DoubleNear(3), curve(117)));
}

TEST_P(EitherMethod, Transforms) {
  expect_refusal(run("zeros-with-log", 12, "--lambda 0"), "line 17");
  const auto zeros = run("zeros-with-auto-boxcox");
  EXPECT_NEAR(mean_error(zeros.numbers("forecast"), Numbers(12, 0)), 25, 10);
  EXPECT_THAT(half_widths(zeros), Each(Le(1e3)));

  const auto inverse = run("boxcox-negative-lambda", 96, "--lambda -1");
  EXPECT_THAT(inverse.numbers("lo_95"), Each(::testing::Gt(0)));
  EXPECT_THAT(inverse.numbers("lo_95"), Pointwise(Le(), inverse.numbers("forecast")));
  EXPECT_THAT(inverse.numbers("forecast"), Pointwise(Le(), inverse.numbers("hi_95")));
}

TEST_P(EitherMethod, IntermittentCounts) {
  const auto counts = run("intermittent-counts");
  for (const char* column : {"forecast", "lo_80", "lo_95"}) EXPECT_THAT(counts.numbers(column), Each(Ge(0)));
  EXPECT_THAT(counts.err, HasSubstr("floor"));
  EXPECT_LT(run("intermittent-counts", 12, "--floor none").numbers("lo_95")[0], 0);
}

TEST_P(EitherMethod, ExponentialGrowth) {
  const auto growth = run("exponential-growth", 10);
  const auto truth = tabulate(60, 10, [](int t) { return 10 * std::exp(0.15 * t); });
  for (std::size_t h = 0; h < 10; ++h) EXPECT_NEAR(growth.numbers("forecast").at(h) / truth[h], 1, 0.2);
  EXPECT_THAT(growth.numbers("lo_95"), Pointwise(Le(), truth));
  EXPECT_THAT(growth.numbers("hi_95"), Pointwise(Ge(), truth));
}

TEST_P(EitherMethod, HourlyWithAWeek) {
  const auto truth =
      tabulate(0, 168, [](int hour) { return 100 + 15 * std::sin(pi * hour / 12) - (hour >= 120 ? 30 : 0); });
  EXPECT_LT(mean_error(run("hourly-with-weekly-season", 168).numbers("forecast"), truth), 3);
}

TEST_P(EitherMethod, Regressors) {
  const std::string columns = "--value y --regressors price,promo";
  const auto baseline = run("regressors-baseline", 12, columns);
  const Outcome file{.out = read_file(source_path("tests/data/cases/regressors-baseline.csv"))};
  const auto price = file.numbers("price");
  const auto promo = file.numbers("promo");
  const auto truth =
      tabulate(static_cast<int>(price.size()) - 12, 12, [&](int t) { return 50 - 3 * price[t] + 8 * promo[t]; });
  EXPECT_THAT(baseline.numbers("forecast"), Pointwise(DoubleNear(2), truth));

  const auto constant = run("regressor-constant", 12, columns + ",store_size");
  expect_same(constant, baseline);
  EXPECT_THAT(constant.err, HasSubstr("store_size"));
  expect_same(run("regressor-huge-scale", 12, columns), baseline);
  expect_refusal(run("regressor-future-missing", 12, columns), "price", "line 101");
}

TEST(HardSeries, UnreadableValues) {
  expect_refusal(forecast("infinite-value"), "line 17");
  expect_refusal(forecast("typo-in-number"), "line 17", "1O7.5");
}

TEST(HardSeries, DecimalSlip) {
  const auto slip = forecast("decimal-slip-near-end");
  EXPECT_THAT(slip.numbers("forecast"), Pointwise(DoubleNear(6), curve(120)));
  EXPECT_THAT(slip.err, HasSubstr("2021-10-01"));
}

TEST(HardSeries, Dates) {
  const auto month_ends = forecast("month-end-dates").texts("ds");
  EXPECT_EQ(month_ends.front() + " " + month_ends.back(), "2023-03-31 2024-02-29");
  const auto day_first = forecast("day-first-dates").texts("ds");
  EXPECT_EQ(day_first.front() + " " + day_first.back(), "2022-01-01 2022-12-01");
  const auto autumn = forecast("dst-autumn-offsets", 24);
  EXPECT_THAT(autumn.texts("ds").front(), AllOf(HasSubstr("2021-11-04T00:00"), HasSubstr("+01:00")));
  EXPECT_LT(mean_error(autumn.numbers("forecast"),
                       tabulate(0, 24, [](int hour) { return 50 + 10 * std::sin(pi * hour / 12); })),
            1);
}

TEST(HardSeries, PanelWithAwkwardIdsAndAnEmptySeries) {
  const auto panel = forecast("panel-awkward-ids-and-empty-series");
  EXPECT_EQ(panel.status, 3);
  EXPECT_THAT(panel.err, HasSubstr("\"empty\""));
  for (const char* id : {"007", "7", "NA"}) EXPECT_EQ(std::ranges::count(panel.texts("unique_id"), id), 12) << id;
}

}  // namespace
}  // namespace nonstat::testing
