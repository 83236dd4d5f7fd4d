#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/hypothesis/level_spread.hpp"
#include "nonstat/hypothesis/stationarity.hpp"
#include "nonstat/hypothesis/unit_root_verdict.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {

enum class FindingKind {
  deterministic_trend,
  stochastic_trend,
  season,
  structural_break,
  variance_tied_to_level,
  drifting_variance,
  drifting_correlation,
  long_memory,
};

/// "deterministic trend", "break", ...
[[nodiscard]] std::string_view name(FindingKind kind);

/// One way in which a series is not stationary, with the evidence for it.
struct Finding {
  FindingKind kind;
  std::string sentence;
  std::string test;
  double statistic;  ///< NaN, like the p-value, where the series has no noise.
  double p_value;
  std::optional<std::size_t> slot = std::nullopt;  ///< The last one before the change, if it has a date.
};

/// The periods rounded to whole slots, shortest first, without any of 1.
[[nodiscard]] std::vector<int> whole_periods(std::span<const double> periods);

struct FindingOptions {
  /// The seasonal periods to test, shortest first. Unset: those that the calendar suggests.
  std::optional<std::vector<int>> periods = std::nullopt;
};

/// The findings and the results behind them. A result is unset if the series could not bear its test.
struct Diagnosis {
  std::vector<Finding> findings;  ///< None means that no change was found, unless a notice says what was not tested.
  Notices notices;
  std::vector<int> periods;  ///< Those that showed a season.
  std::optional<LevelSpreadResult> level_spread;
  std::optional<double> lambda;  ///< The Box-Cox power under which the tests below ran.
  /// The series after that transform and less its seasonal patterns: what `unit_root` was given.
  std::vector<double> adjusted;
  std::optional<UnitRootVerdict> unit_root;
  /// Of `adjusted` less its mean's path, or of its changes if it has a unit root.
  std::optional<StationarityResult> stationarity;
  /// The power under which the trend and the break were found: `lambda`, unless only the plain values follow a line.
  std::optional<double> path_lambda;

  [[nodiscard]] bool has(FindingKind kind) const;
};

/// Says what is not stationary, in O(n lags). Each effect is removed before the next is tested, so that one is not
/// taken for another: season, variance tied to level, trend and break, then drifting variance and correlation.
/// On stationary ARMA series some finding appears about one time in twenty. Gaps, short and constant series are taken.
[[nodiscard]] Diagnosis find_changes(const Series& series, const FindingOptions& options = {});

/// Such as "After 1898 the level falls by 247.8." `units` follows each amount.
[[nodiscard]] std::string describe_break(const MeanPath& path, const Calendar& calendar, std::string_view units = "");

/// Such as "The lag-1 autocorrelation is 0.24 up to 512 and -0.22 after it; ..."
[[nodiscard]] std::string describe_drift(const Drift& drift, const Calendar& calendar);

}  // namespace nonstat
