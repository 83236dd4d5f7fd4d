#include "nonstat/numeric/sums.hpp"

#include <algorithm>

#include "nonstat/numeric/fft.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {

// Sixteen running sums whatever the width of the lanes, so that every processor gives the same bits.
double dot(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t block = 16;
  const std::size_t n = std::min(a.size(), b.size()), whole = n < 4 * block ? 0 : n - n % block;
  const double *x = a.data(), *y = b.data();
  const double rest = sum_of(n - whole, [&](std::size_t i) { return x[whole + i] * y[whole + i]; });
  if (whole == 0) return rest;
  std::array<double, block> parts{};
  run_on_lanes(4, [&]<class V>() {
    constexpr std::size_t width = width_of<V>;
    V sums[block / width] = {};
    for (std::size_t i = 0; i < whole; i += block) {
      for (std::size_t j = 0; j < block / width; ++j)
        sums[j] += load<V>(x + i + j * width) * load<V>(y + i + j * width);
    }
    for (std::size_t j = 0; j < block / width; ++j) store(&parts[j * width], sums[j]);
  });
  return rest + sum_of(block, [&](std::size_t i) { return parts[i]; });
}

std::vector<double> lagged_products(std::span<const double> x, int lags) {
  constexpr std::size_t most_direct_lags = 200;
  std::vector<double> sums(lags + 1);
  const std::size_t count = std::min(sums.size(), x.size());
  if (count <= most_direct_lags) {
    for (std::size_t k = 0; k < count; ++k) sums[k] = dot(x, x.subspan(k));
    return sums;
  }
  RealFft fft(fast_fft_size(x.size() + count));
  for (Complex& value : fft.forward(x)) value = std::norm(value);
  std::copy_n(fft.inverse().begin(), count, sums.begin());
  return sums;
}

}  // namespace nonstat
