#include "nonstat/numeric/sums.hpp"

#include <algorithm>

#include "nonstat/numeric/fft.hpp"

namespace nonstat {

double dot(std::span<const double> a, std::span<const double> b) {
  return sum_of(std::min(a.size(), b.size()), [x = a.data(), y = b.data()](std::size_t i) { return x[i] * y[i]; });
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
