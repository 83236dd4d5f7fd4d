#include "nonstat/covariance/record.hpp"

#include <numeric>

#include "support/data.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

std::vector<double> counting(std::size_t n) {
  std::vector<double> times(n);
  std::iota(times.begin(), times.end(), 0);
  return times;
}

TEST(Smooth, FindsTheNilesLocalLevel) {
  // Durbin and Koopman (2012), chapter 2: the variances are 1469.1 and 15099.
  const auto result =
      smooth(counting(100), load_series("nile"),
             {{.covariance = parse_covariance("linear"), .degree = 0, .epochs = std::vector<double>()}});
  EXPECT_NEAR(*result.fit.covariance.terms[0].sill, 1469.1, 3);
  EXPECT_NEAR(result.fit.covariance.white(), 15099, 10);
  EXPECT_NEAR(result.leave_one_out, 1, 0.1);
}

TEST(Smooth, FillsAYearOfATrendingSeasonalSeries) {
  const auto truth = load_series("air_passengers");
  auto values = truth;
  std::fill_n(values.begin() + 100, 12, missing);
  const auto result = smooth(counting(144), values, {{.seasons = {12}}});
  EXPECT_TRUE(result.logarithms);
  for (std::size_t i = 100; i < 112; ++i) EXPECT_NEAR(result.estimates[i] / truth[i], 1, 0.09);
}

TEST(Smooth, ACausalEstimateIsTheLastOfItsPrefix) {
  const auto nile = load_series("nile");
  const RecordOptions record{parse_covariance("cubic(1)+linear(1000)+white(15000)")};
  const auto causal = smooth(counting(100), nile, {.record = record, .causal = true});
  for (const std::size_t n : {3, 40}) {
    const auto prefix = smooth(counting(n), std::span(nile).first(n), {record});
    EXPECT_NEAR(causal.estimates[n - 1], prefix.estimates.back(), 1e-5);
    EXPECT_NEAR(causal.std_errors[n - 1], prefix.std_errors.back(), 1e-5);
  }
}

TEST(Smooth, FindsAStepInTheNoise) {
  auto values = Random().normals(400);
  for (std::size_t i = 0; i < 400; ++i) values[i] = std::sin(i / 20.0) + values[i] * (i < 250 ? 0.1 : 0.5);
  const auto epochs = smooth(counting(400), values).fit.epochs;
  ASSERT_EQ(epochs.size(), 2);
  EXPECT_NEAR(epochs[1].first, 250, 4);
  EXPECT_NEAR(epochs[1].variance / epochs[0].variance, 25, 10);
}

TEST(Trend, WhiteNoiseGivesOrdinaryLeastSquares) {
  // R 4.2.2: lm(Nile ~ time(Nile))
  const auto result = fit_trend(counting(100), load_series("nile"),
                                {.covariance = parse_covariance("white"), .epochs = std::vector<double>()});
  for (const auto& slope : {result.coefficients[1], result.naive[1]}) {
    EXPECT_NEAR(slope.estimate, -2.7143, 1e-4);
    EXPECT_NEAR(slope.std_error, 0.5216, 1e-4);
  }
}

TEST(Trend, IsFreeOfUnitsAndNamesAnUndeterminedStep) {
  auto nile = load_series("nile"), times = counting(100);
  const auto before = fit_trend(times, nile).coefficients[1];
  EXPECT_GT(before.std_error, 0.8);
  for (std::size_t i = 0; i < 100; ++i) nile[i] *= 1e-20, times[i] = 1e9 + 1e3 * times[i];
  EXPECT_NEAR(fit_trend(times, nile).coefficients[1].std_error * 1e23 / before.std_error, 1, 1e-3);
  EXPECT_THAT([&] { (void)fit_trend(times, nile, {.steps = {5}}); }, IsRefusedWith("step1"));
}

std::vector<double> awkward_series(Random& random) {
  const std::size_t n = 1 + random.index(random.index(2) == 0 ? 8 : 70), kind = random.index(7);
  const double scale = std::pow(10, random.index(3) == 0 ? random.uniform(-200, 200) : 0), gaps = random.index(2) * 0.4;
  std::vector<double> y(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double e = random.normal(), t = i;
    const std::array shapes{5.0,           t * t,    e > 1.7 ? 1e6 : 1.0, std::pow(1.8, t),
                            std::round(e), 1e12 + e, std::exp(4 * e)};
    y[i] = random.uniform() < gaps ? missing : scale * shapes[kind];
  }
  return y;
}

TEST(Record, AwkwardSeriesGetAnAnswerOrAReason) {
  int answered = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const auto y = awkward_series(random), times = counting(y.size());
    const RecordOptions options{.seasons = {seed % 2 == 0 ? 4.0 : 12.0}};
    try {
      const auto smoothed = smooth(times, y, {.record = options, .causal = seed % 5 == 0});
      for (std::size_t i = 0; i < y.size(); ++i)
        ASSERT_TRUE(std::isfinite(smoothed.estimates[i] + smoothed.std_errors[i])) << seed;
      const auto slope = fit_trend(times, y, options).coefficients[1];
      ASSERT_TRUE(std::isfinite(slope.estimate + slope.std_error)) << seed;
      ++answered;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::ContainsRegex("has (no|[12]) value|change their unit")) << seed;
    }
  }
  EXPECT_GT(answered, 250);
}

}  // namespace
}  // namespace nonstat::testing
