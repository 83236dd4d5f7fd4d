#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "nonstat/series/deviations.hpp"

namespace nonstat {

enum class UnitRootTest {
  adf,    ///< Augmented Dickey-Fuller. Said and Dickey (1984), Biometrika 71.
  dfgls,  ///< Dickey-Fuller after GLS detrending. Elliott, Rothenberg and Stock (1996), Econometrica 64.
  ers,    ///< The point-optimal test of the same paper.
  pp,     ///< Z-tau. Phillips and Perron (1988), Biometrika 75.
  sp,     ///< Tau. Schmidt and Phillips (1992), Oxford Bull. Econ. Stat. 54.
  za,     ///< Against a trend with one break. Zivot and Andrews (1992), JBES 10.
  kpss,   ///< The one test whose null is stationarity.
};

/// What changes at a break in a trend.
enum class Break { level, slope, both };

struct UnitRootOptions {
  /// Unset: constant, or linear for `sp` and `za`, which take no other. Only `adf` and `pp` take none.
  std::optional<Trend> trend = std::nullopt;
  /// Lagged differences; for `pp`, `sp` and `kpss`, lags of the Bartlett long-run variance.
  /// Unset: by AIC (BIC for `ers`) up to ceil(12 (n/100)^(1/4)); Bartlett lags are floor(4 (n/100)^(1/4)).
  std::optional<int> lags = std::nullopt;
  Break kind = Break::level;  ///< For `za`, which looks in the middle 70% of the series.
  int degree = 1;             ///< For `sp`: of the trend, 1 to 4.
};

struct UnitRootResult {
  UnitRootTest test;
  Trend trend;
  double statistic;  ///< Small values speak against a unit root; for `kpss`, large ones against stationarity.
  double p_value;
  std::array<double, 3> critical_values;  ///< At 1%, 5% and 10%.
  int lags;
  std::size_t observations;                     ///< Rows of the regression.
  std::optional<double> coefficient_statistic;  ///< Z-alpha for `pp`, rho for `sp`.
  Break kind = Break::level;                    ///< For `za`.
  std::optional<std::size_t> break_slot;        ///< For `za`: the last slot before the change.
};

/// The fewest values that the tests take.
inline constexpr std::size_t least_unit_root_values = 15;

/// Runs one test, in O(n lags); `za` takes O(n lags²). Rows that touch a gap are left out.
/// P-values and critical values allow for the length and the lags, and for the lags having been chosen.
/// Throws InputError for a constant, an exact line or any other series without noise, and for too many lags.
[[nodiscard]] UnitRootResult test_unit_root(std::span<const double> series, UnitRootTest test,
                                            const UnitRootOptions& options = {});

/// The test's name in full.
[[nodiscard]] std::string_view title(UnitRootTest test);

}  // namespace nonstat
