#include "numeric/exponential.hpp"

#include <algorithm>
#include <numbers>

#include "numeric/lane_kernel.hpp"

namespace nonstat::inline numeric_detail {
namespace {

/// exp(-x) = 2^k exp(r) with |r| <= log(2)/2, where 14 terms of Taylor's series are enough. log 2 is split so that
/// its product with k is exact (Cody and Waite 1980).
template <class V>
V decay(V x) {
  using Bits = decltype(x < x);  // NOLINT(misc-redundant-expression): integers as wide as the lanes.
  constexpr double high = 0x1.62e42fee00000p-1, low = 0x1.a39ef35793c76p-33;
  constexpr double shift = 0x1.8p52 + 1023;  // Adding it leaves the exponent of 2^k in the last bits.
  const V shifted = shift - x * std::numbers::log2e, k = shifted - shift;
  const V r = (-x - k * high) - k * low, square = r * r;
  V tail{};
  double weight = 1 / 479001600.0;
#pragma GCC unroll 6
  for (int j = 12; j >= 2; weight *= j * (j - 1), j -= 2) tail = (tail + (weight + r * (weight / (j + 1)))) * square;
  const V power = __builtin_bit_cast(V, (__builtin_bit_cast(Bits, shifted) & 2047) << 52);
  return x > 708 ? V{} : (1 + (r + tail)) * power;
}

}  // namespace

void decay_in_place(std::span<double> values) {
  run_on_lanes(8, [values]<class V>() {
    constexpr std::size_t width = width_of<V>;
    std::size_t i = 0;
    for (; i + width <= values.size(); i += width) store(&values[i], decay(load<V>(&values[i])));
    for (; i < values.size(); ++i) values[i] = decay(Lanes2{values[i]})[0];
  });
}

}  // namespace nonstat::inline numeric_detail
