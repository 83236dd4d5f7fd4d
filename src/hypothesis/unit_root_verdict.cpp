#include "nonstat/hypothesis/unit_root_verdict.hpp"

#include "hypothesis/combination.hpp"
#include "hypothesis/dickey_fuller.hpp"
#include "hypothesis/unit_root_statistics.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// The lags that the noise needs once the break is removed. A search that ignores a break spends many lags on
/// imitating it, and the Zivot-Andrews test then has little power.
int lags_around(std::span<const double> series, const MeanPath& mean) {
  std::vector<double> rest(series.size());
  std::ranges::transform(series, mean.values, rest.begin(), std::minus());
  const int most = std::min(most_zivot_andrews_lags, most_searched_lags(count_present(series)));
  return DickeyFuller(deviations(rest).values, series, Trend::none).choose_lags(Criterion::aic, most);
}

}  // namespace

UnitRootVerdict judge_unit_root(std::span<const double> series, const VerdictOptions& options) {
  using enum UnitRootTest;
  if (options.trend == Trend::none) throw UsageError("the verdict needs a trend of constant or linear, not none");
  UnitRootVerdict result{};
  auto& tests = result.tests;
  const auto run_with_trends = [&](UnitRootTest test) {
    for (const Trend trend : {Trend::constant, Trend::linear}) {
      if (options.trend.value_or(trend) == trend) tests.push_back(test_unit_root(series, test, {trend, options.lags}));
    }
  };
  for (const UnitRootTest test : {adf, dfgls, ers, pp}) run_with_trends(test);
  tests.push_back(test_unit_root(series, sp, {.lags = options.lags}));
  MeanPath mean = find_mean_path(series);
  const auto break_lags = options.lags || !mean.change ? options.lags : lags_around(series, mean);
  for (const Break kind : {Break::level, Break::slope, Break::both}) {
    tests.push_back(test_unit_root(series, za, {.lags = break_lags, .kind = kind}));
  }
  run_with_trends(kpss);

  CauchyCombination combination;
  for (const auto& test : tests) {
    if (test.test == adf || test.test == dfgls) combination.add(test.p_value);
    if (test.test == za) combination.add(test.p_value, 1.0 / 3);
  }
  result.statistic = combination.statistic();
  result.p_value = combination.p_value();
  constexpr double significance = 0.05;
  if (result.p_value >= significance) {
    result.verdict = tests.back().p_value < significance ? Persistence::unit_root : Persistence::undecided;
    return result;
  }

  result.verdict = mean.trend == Trend::linear ? Persistence::trend_stationary : Persistence::stationary;
  if (mean.change) result.verdict = Persistence::broken_trend;
  result.mean = std::move(mean);
  return result;
}

std::string_view name(Persistence verdict) {
  constexpr std::array<std::string_view, 5> names{"stationary", "trend-stationary", "broken trend", "unit root",
                                                  "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace nonstat
