#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "nonstat/model/family.hpp"
#include "nonstat/workflow/forecaster.hpp"

namespace nonstat {

/// The combined forecast, or any of `model_families()` by its name.
struct Method {
  std::string_view name;

  static const Method combined, arima, arfima, local;
  bool operator==(const Method&) const = default;
};
inline constexpr Method Method::combined{"combined"}, Method::arima{"arima"}, Method::arfima{"arfima"},
    Method::local{"local"};

struct FitOptions {
  Method method = Method::combined;
  std::optional<std::vector<double>> periods = std::nullopt;  ///< Unset: found from the dates and the data.
  /// Unset: chosen, unless `order` is given.
  std::optional<TransformChoice> transform = std::nullopt;
  /// Fixes the model, and turns every automatic choice off. Its period and constant come from the options here.
  std::optional<ArimaOrder> order = std::nullopt;
  /// Unset: chosen, or with `order`, only if nothing is differenced.
  std::optional<bool> constant = std::nullopt;
  Estimator estimator = Estimator::likelihood;  ///< For ARIMA, as is the next.
  bool exhaustive = false;
  std::optional<bool> whittle = std::nullopt;                 ///< See ArfimaOptions.
  std::optional<std::vector<Variation>> vary = std::nullopt;  ///< See LocalOptions, for the next too.
  bool extend = false;
  bool mend_outliers = true;  ///< In the combined method.
};

/// Makes every choice that the options leave open, and fits the model or models.
/// Throws InputError, with the position of a value if one is at fault.
[[nodiscard]] Forecaster fit(const Series& series, const FitOptions& options = {});

}  // namespace nonstat
