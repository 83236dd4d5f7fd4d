#include "nonstat/covariance/record.hpp"

#include <numeric>

#include "nonstat/numeric/dense.hpp"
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

TEST(Smooth, AtOtherTimesEqualsRowsWithoutAValue) {
  const SmoothOptions options{{.covariance = parse_covariance("exponential(2,3)+white(0.1)")}};
  const std::vector times{0.0, 1.0, 3.0, 4.0, 6.0}, values{2.0, 3.0, 9.0, 4.0, 5.0};
  const auto at = smooth_at(times, values, std::vector{7.0, 1.0, 2.5, 7.0}, options);
  const auto all = smooth(std::vector{0.0, 1.0, 2.5, 3.0, 4.0, 6.0, 7.0},
                          std::vector{2.0, 3.0, missing, 9.0, 4.0, 5.0, missing}, options);
  using ::testing::ElementsAre, ::testing::IsNan;
  EXPECT_THAT(at.estimates, ElementsAre(all.estimates[6], all.estimates[1], all.estimates[2], all.estimates[6]));
  EXPECT_EQ(at.std_errors[2], all.std_errors[2]);
  EXPECT_THAT(at.observed, ElementsAre(IsNan(), 3.0, IsNan(), IsNan()));
  EXPECT_THAT([&] { (void)smooth_at(values, times, times); }, IsRefusedWith("do not increase"));
}

TEST(Smooth, FillsAYearOfATrendingSeasonalSeries) {
  const auto truth = load_series("air_passengers");
  auto values = truth;
  std::fill_n(values.begin() + 100, 12, missing);
  const auto result = smooth(counting(144), values, {{.seasons = {12}}});
  EXPECT_TRUE(result.logarithms);
  for (std::size_t i = 100; i < 112; ++i) EXPECT_NEAR(result.estimates[i] / truth[i], 1, 0.09);
}

TEST(Smooth, UndoingLogarithmsGivesTheMeanAndNotTheMedian) {
  const RecordOptions record{parse_covariance("exponential(0.3,3)+white(0.1)")};
  const std::vector values{2.0, 3.0, missing, missing, 9.0, 4.0, 5.0};
  auto logs = values;
  for (double& value : logs) value = std::log(value);
  const auto plain = smooth(counting(7), logs, {record});
  const auto undone = smooth(counting(7), values, {.record = record, .logarithms = true});
  // Each draw is paired with its mirror image, which leaves a Monte Carlo error of 3e-4.
  const auto draws = Random().normals(200'000);
  const auto moment = [&](double power) {
    return std::exp(power * plain.estimates[2]) / draws.size() *
           sum_of(draws.size(), [&](std::size_t i) { return std::cosh(power * plain.std_errors[2] * draws[i]); });
  };
  EXPECT_NEAR(undone.estimates[2] / moment(1), 1, 1e-3);
  EXPECT_NEAR(undone.std_errors[2] / std::sqrt(moment(2) - std::pow(moment(1), 2)), 1, 1e-2);
  EXPECT_GT(undone.estimates[2] / std::exp(plain.estimates[2]), 1.05);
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

TEST(Trend, SigmasWeightTheValuesAndRegressorsAreRecovered) {
  Random random;
  const auto times = counting(200), x = random.normals(200);
  std::vector<double> y(200), sigmas(200), weighted(200);
  for (std::size_t i = 0; i < 200; ++i) {
    sigmas[i] = i % 2 == 0 ? 0.1 : 10;
    y[i] = 0.5 * times[i] + 2 * x[i] + sigmas[i] * random.normal();
    weighted[i] = y[i] / sigmas[i];
  }
  const auto rows = tabulate(200, 3, [&](auto i, auto j) {
    return (j == 0 ? 1 : j == 1 ? times[i] : x[i]) / sigmas[i];
  });
  const auto expected = least_squares(rows, weighted).coefficients;
  const auto found =
      fit_trend(times, y, {.covariance = parse_covariance("white"), .regressors = {{"x", x}}, .sigmas = sigmas});
  for (const std::size_t j : {1, 2}) EXPECT_NEAR(found.coefficients[j].estimate, expected[j], 1e-9);
}

TEST(Trend, ANamedNoiseGetsOnlyTheEpochsAskedFor) {
  auto y = Random().normals(400);
  for (std::size_t i = 250; i < 400; ++i) y[i] *= 5;
  RecordOptions options{.covariance = parse_covariance("white")};
  EXPECT_EQ(fit_trend(counting(400), y, options).fit.epochs.size(), 1);
  options.epochs = std::vector{250.0};
  const auto epochs = fit_trend(counting(400), y, options).fit.epochs;
  ASSERT_EQ(epochs.size(), 2);
  EXPECT_EQ(epochs[1].first, 250);
  EXPECT_NEAR(epochs[1].variance / epochs[0].variance, 25, 10);
}

TEST(Trend, AChosenNoiseWidensTheErrorByTheDoubtInItsParameters) {
  // For an AR(1), log error = log σ - log(1 - φ) + constant, and φ has the variance (1 - φ²)/n.
  constexpr double phi = 0.5, n = 2000;
  auto y = Random().normals(2000);
  for (std::size_t i = 1; i < y.size(); ++i) y[i] += phi * y[i - 1];
  const auto chosen = fit_trend(counting(2000), y);
  EXPECT_NEAR(std::log(chosen.widening) / (2.42 * (1 + phi) / (1 - phi) / n), 1, 0.2);
  const auto named = fit_trend(counting(2000), y, {.covariance = parse_covariance("ar1")});
  EXPECT_EQ(named.widening, 1);
  EXPECT_NEAR(chosen.coefficients[1].std_error / named.coefficients[1].std_error, chosen.widening, 1e-9);
}

TEST(Trend, ALongRecordIsFittedFromRunsOfIt) {
  auto y = Random().normals(50'000);
  for (std::size_t i = 1; i < y.size(); ++i) y[i] += 0.8 * y[i - 1];
  const auto result = fit_trend(counting(y.size()), y, {.covariance = parse_covariance("ar1")});
  EXPECT_NEAR(result.coefficients[1].std_error / (5 * std::sqrt(12 / std::pow(y.size(), 3))), 1, 0.08);
}

}  // namespace
}  // namespace nonstat::testing
