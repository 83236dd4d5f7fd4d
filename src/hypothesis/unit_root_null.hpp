#pragma once
#include <algorithm>
#include <array>
#include <cmath>

#include "hypothesis/unit_root_statistics.hpp"
#include "nonstat/describe/long_run_variance.hpp"

/// The layout of unit_root_quantiles.inc, which tools/unit_root_quantiles.cpp simulates: a row of quantiles for each
/// family, size and choice of lags, the last varying fastest.
namespace nonstat::inline hypothesis_detail::unit_root_null {

struct Family {
  UnitRootTest test;
  Trend trend;
  Break kind = Break::level;
  int degree = 1;

  bool operator==(const Family&) const = default;
};

using enum UnitRootTest;
inline constexpr std::array<Family, 17> families{{
    {adf, Trend::none},
    {adf, Trend::constant},
    {adf, Trend::linear},
    {dfgls, Trend::constant},
    {dfgls, Trend::linear},
    {ers, Trend::constant},
    {ers, Trend::linear},
    {pp, Trend::none},
    {pp, Trend::constant},
    {pp, Trend::linear},
    {sp, Trend::linear, Break::level, 1},
    {sp, Trend::linear, Break::level, 2},
    {sp, Trend::linear, Break::level, 3},
    {sp, Trend::linear, Break::level, 4},
    {za, Trend::linear, Break::level},
    {za, Trend::linear, Break::slope},
    {za, Trend::linear, Break::both},
}};

inline constexpr std::array<std::size_t, 5> sizes{15, 25, 50, 100, 500};
inline constexpr std::array probabilities{0.001, 0.003, 0.01, 0.025, 0.05, 0.1,  0.2,
                                          0.35,  0.5,   0.65, 0.8,   0.9,  0.97, 0.997};

/// The first three choices of lags are these. The fourth leaves them to the test.
inline std::array<int, 3> fixed_lags(std::size_t n) { return {0, schwert_lags(n, 4), most_searched_lags(n)}; }
inline constexpr std::size_t lag_choices = 4;

/// The point-optimal statistic is tabulated by its logarithm, on which scale its tails are like the others'.
inline double tabulated(UnitRootTest test, double statistic) {
  return test == ers ? std::log(std::max(statistic, 1e-6)) : statistic;
}

}  // namespace nonstat::inline hypothesis_detail::unit_root_null
