#pragma once
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "nonstat/hypothesis/mean_path.hpp"
#include "nonstat/hypothesis/unit_root.hpp"

namespace nonstat {

enum class Persistence { stationary, trend_stationary, broken_trend, unit_root, undecided };

struct VerdictOptions {
  std::optional<Trend> trend = std::nullopt;  ///< Unset: each test runs about both a constant and a line.
  std::optional<int> lags = std::nullopt;     ///< For every test. Unset: each chooses its own.
};

struct UnitRootVerdict {
  Persistence verdict;
  double statistic;  ///< The Cauchy combination of the ADF, DF-GLS and Zivot-Andrews tests.
  double p_value;    ///< For the null of a unit root.
  std::vector<UnitRootResult> tests;
  std::optional<MeanPath> mean;  ///< Set if the unit root is rejected.
};

/// Runs every unit-root test. If their combination rejects at 5%, the mean's path names the verdict. If not, it is a
/// unit root when KPSS rejects stationarity at 5%, and undecided otherwise. The point-optimal, Phillips-Perron and
/// Schmidt-Phillips tests are listed but not combined: under moving-average noise they reject far too often.
[[nodiscard]] UnitRootVerdict judge_unit_root(std::span<const double> series, const VerdictOptions& options = {});

/// "stationary", "trend-stationary", "broken trend", "unit root" or "undecided".
[[nodiscard]] std::string_view name(Persistence verdict);

}  // namespace nonstat
