#include "nonstat/numeric/fft.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

TEST(Fft, EqualsTheDefiningSumAndInverts) {
  for (const std::size_t n : {1, 2, 4, 6, 14, 16, 17, 18, 60, 402}) {
    const auto x = Random(n).normals(n);
    const auto half = real_fft(x, n);
    const auto whole = complex_fft(std::vector<Complex>(x.begin(), x.end()));
    for (std::size_t k = 0; k < half.size(); ++k) {
      Complex sum = 0;
      for (std::size_t t = 0; t < n; ++t) sum += x[t] * std::polar(1.0, -2 * std::numbers::pi * k * t / n);
      EXPECT_LT(std::abs(half[k] - sum), 1e-11);
      EXPECT_LT(std::abs(whole[k] - sum), 1e-11);
    }
    EXPECT_THAT(inverse_real_fft(half, n), ::testing::Pointwise(::testing::DoubleNear(1e-13), x));
  }
}

TEST(Fft, ConvolvesShortAndLongFactors) {
  for (const std::size_t n : {3, 100}) {
    const auto a = Random(1).normals(n);
    const auto b = Random(2).normals(130);
    std::vector<double> expected(n + 129);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) expected[i + j] += a[i] * b[j];
    }
    EXPECT_THAT(convolve(a, b), ::testing::Pointwise(::testing::DoubleNear(1e-12), expected));
  }
}

}  // namespace
}  // namespace nonstat
