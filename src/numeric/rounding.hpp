#pragma once
#include <cstdint>

namespace nonstat::inline numeric_detail {

/// As std::llround for sizes under 2^62, without its call.
constexpr std::int64_t nearest_integer(double x) {
  const auto twice = static_cast<std::int64_t>(2 * x);
  return (twice + (twice < 0 ? -1 : 1)) / 2;
}

}  // namespace nonstat::inline numeric_detail
