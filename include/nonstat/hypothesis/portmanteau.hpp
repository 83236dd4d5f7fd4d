#pragma once
#include <optional>
#include <span>
#include <vector>

#include "nonstat/series/window.hpp"

namespace nonstat {

struct PortmanteauOptions {
  std::optional<int> lags = std::nullopt;  ///< Unset: 10, or a fifth of a window if less, and more than `fitted`.
  int windows = 1;
  int fitted = 0;  ///< ARMA coefficients behind these residuals. Taken from the degrees of freedom once.
};

struct WindowStatistic {
  Window window;
  double statistic;
  double p_value;  ///< On `lags` degrees of freedom.
};

struct PortmanteauResult {
  double statistic;
  double p_value;
  int df;  ///< windows * lags - fitted
  int lags;
  std::vector<WindowStatistic> windows;
};

/// Tests the null of independent noise by n (n + 2) times the sum of r(k)² / (n - k), added over windows that are each
/// centred and scaled alone. Ljung and Box (1978), Biometrika 65; Goerg (2012), Stat. Probab. Letters 82. With gaps,
/// n - k is the number of complete pairs (Stoffer and Toloi 1992).
/// Throws InputError for a constant or an exact line, and for windows too short for the lags.
[[nodiscard]] PortmanteauResult ljung_box(std::span<const double> series, const PortmanteauOptions& options = {});

/// The same with n times the sum of r(k)². Box and Pierce (1970), JASA 65.
[[nodiscard]] PortmanteauResult box_pierce(std::span<const double> series, const PortmanteauOptions& options = {});

}  // namespace nonstat
