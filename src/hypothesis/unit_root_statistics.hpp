#pragma once
#include "nonstat/hypothesis/unit_root.hpp"

namespace nonstat::inline hypothesis_detail {

/// The result without its p-value and critical values, for any test but KPSS. `options.trend` must be set and valid.
[[nodiscard]] UnitRootResult unit_root_statistic(std::span<const double> series, UnitRootTest test,
                                                 const UnitRootOptions& options);

/// The most lags that a search tries: ceil(12 (n/100)^(1/4)), and at most n/4.
[[nodiscard]] int most_searched_lags(std::size_t n);

/// A further limit on the search, because each date costs lags².
inline constexpr int most_zivot_andrews_lags = 48;

}  // namespace nonstat::inline hypothesis_detail
