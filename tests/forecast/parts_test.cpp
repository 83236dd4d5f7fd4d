#include <cmath>
#include <numbers>

#include "forecast/cleaning.hpp"
#include "forecast/grain.hpp"
#include "forecast/predictors/predictors.hpp"
#include "forecast/seasons.hpp"
#include "nonstat/forecast/limits.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/series/series.hpp"
#include "series/easter.hpp"
#include "support/data.hpp"

namespace nonstat::forecast_detail {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

TEST(SlidingMedian, MatchesSortingEachWindow) {
  Values x = Random(1).normals(61);
  for (const int t : {0, 7, 8, 9, 10, 11, 12, 40}) x[t] = missing;
  for (const Window window : {Window{0, 0, 1}, {2, 2, 1}, {14, 0, 3}, {4, 4, 12}, {12, 12, 1}, {1, 0, 100}}) {
    Values medians, effects;
    for (int t = 0; t < std::ssize(x); ++t) {
      Values own;
      for (int j = -window.back; j <= window.ahead; ++j) {
        if (const int at = t + j * window.stride; at >= 0 && at < std::ssize(x) && !std::isnan(x[at]))
          own.push_back(x[at]);
      }
      std::ranges::sort(own);
      medians.push_back(own.empty() ? missing : (own[(own.size() - 1) / 2] + own[own.size() / 2]) / 2);
      effects.push_back(own.empty() ? missing : std::clamp(0.0, own[(own.size() - 1) / 2], own[own.size() / 2]));
    }
    EXPECT_THAT(sliding_median(x, window), Pointwise(::testing::NanSensitiveDoubleEq(), medians));
    EXPECT_THAT(sliding_effect(x, window), Pointwise(::testing::NanSensitiveDoubleEq(), effects));
  }
}

TEST(Season, IsTheWeightedMeanOfTheOtherCycles) {
  const Values x = Random(2).normals(45);
  Values expected;
  for (int t = 0; t < 70; ++t) {
    double sum = 0, total = 0;
    for (int other = t % 7; other < 45; other += 7) {
      const double weight = other == t ? 0 : std::pow(0.8, std::abs(other - t) / 7);
      sum += weight * x[other];
      total += weight;
    }
    expected.push_back(sum / total);
  }
  EXPECT_THAT(season_of(x, 7, 70, {.rate = 0.2, .shrink = false}), Pointwise(DoubleNear(1e-8), expected));
}

TEST(Season, ThatIsNotThereIsShrunkAwayAndOneThatIsStays) {
  const auto wave = [](int t) { return 3 * std::sin(2 * std::numbers::pi * t / 52.18); };
  Values x = Random(3).normals(520);
  EXPECT_LT(robust_size(season_of(x, 52.18, 600, {})), 0.06);  // A plain mean would give 0.3.
  for (int t = 0; t < 520; ++t) x[t] += wave(t);
  const Values season = season_of(x, 52.18, 1200, {.rate = 0.05});
  for (int t = 520; t < 1200; ++t) EXPECT_NEAR(season[t], wave(t), 0.5) << t;
}

TEST(Cleaning, SetsAsideSpikesAndEndedEpisodesButNotSteps) {
  const Values noise = Random(4).normals(200);
  Values x = noise;
  x[30] += 40;
  for (int t = 100; t < 115; ++t) x[t] -= 30;
  for (int t = 196; t < 200; ++t) x[t] += 25;
  const Values cleaned = clean(x, {}).clean;
  for (int t = 0; t < 196; ++t) EXPECT_NEAR(cleaned[t], noise[t], t == 30 || (t >= 100 && t < 115) ? 4 : 0.3) << t;
  for (int t = 196; t < 200; ++t) EXPECT_NEAR(cleaned[t], x[t], 0.3) << t;
}

TEST(Records, OfALinearModelEqualThoseOfReplayingIt) {
  const Values y = Random(5).normals(120);
  const Prepared series = prepare({.values = y, .periods_given = true}, 20);
  const Values& x = series.values;
  Records records(series);
  const auto autoregress = [&](int origin, std::span<double> path) {
    for (std::size_t h = 0; h < path.size(); ++h) path[h] = x[origin - 1] * std::pow(0.6, h + 1);
  };
  records.add("direct", series.plain, true, autoregress);
  LinearErrors errors;
  for (int t = records.paths().front().origin; t < 120; ++t) errors.residuals.push_back(x[t] - 0.6 * x[t - 1]);
  for (int h = 0; h < 20; ++h) errors.psi.push_back(std::pow(0.6, h));
  Values forecast(20);
  autoregress(120, forecast);
  enter_linear("from its errors", series.plain, forecast, errors, records);
  records.skip(predictor_count - 2);
  records.finish();
  for (int step = 0; step < 20; ++step) {
    EXPECT_GT(records.at(overall_error, step)[0], 0.1);
    for (const Record record : {recent_error, overall_error, phase_error, recent_bias})
      EXPECT_NEAR(records.at(record, step)[1], records.at(record, step)[0], 1e-12);
  }
}

TEST(Grain, IsFoundInAnyUnitAndSurvivesOneSlightError) {
  for (const double unit : {1.0, 0.001, 7.3e11}) {
    Values counts{0, 12, 18, 0, 30, 4002, 6, missing, 24};
    for (double& count : counts) count *= unit;
    EXPECT_NEAR(grain_of(counts) / unit, 6, 1e-9);
    for (const int t : {1, 4, 8}) {
      Values spoilt = counts;
      spoilt[t] *= 1.0001;
      EXPECT_NEAR(grain_of(spoilt) / unit, 6, 1e-3) << t;
    }
  }
  Values measured = Random(6).normals(30);
  for (double& value : measured) value += 10;
  EXPECT_EQ(grain_of(measured), 0);
  EXPECT_EQ(grain_of(Values{2, 4, -2}), 0);
}

TEST(Ceiling, IsARoundLimitAtWhichValuesPileUp) {
  Random random(7);
  const auto capped = [&](double limit) {
    Values y = random.normals(200);
    for (double& value : y) value = std::min(limit, limit * (0.9 + 0.1 * value));
    return y;
  };
  EXPECT_EQ(find_ceiling(capped(100)), 100);
  EXPECT_EQ(find_ceiling(capped(450)), 450);
  EXPECT_EQ(find_ceiling(capped(437.2)), std::nullopt);
  int found = 0;
  for (int run = 0; run < 200; ++run) {
    Values counts = random.normals(100);
    for (double& value : counts) value = std::round(std::abs(value) * (1 + run % 5));
    found += find_ceiling(counts) ? 1 : 0;
  }
  EXPECT_LE(found, 1);
  Values price(60, 20);
  std::fill_n(price.begin(), 25, 18);
  EXPECT_EQ(find_ceiling(price), std::nullopt);
}

TEST(Easter, MatchesDateutil) {
  // python-dateutil 2.9.0: easter(year). 1981 and 2049 need the two exceptions of Gauss's rule.
  for (const auto& [year, month, day] :
       {Civil{1981, 4, 19}, {2008, 3, 23}, {2024, 3, 31}, {2038, 4, 25}, {2049, 4, 18}})
    EXPECT_EQ(easter_sunday(year), midnight(year, month, day)) << year;
}

}  // namespace
}  // namespace nonstat::forecast_detail
