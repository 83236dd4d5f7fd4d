#include "nonstat/numeric/random.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "nonstat/numeric/memory.hpp"

namespace nonstat {
namespace {

/// The output function of SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

}  // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15U;
  std::uint64_t counter = scramble(scramble(seed + golden) + stream);
  for (auto& word : state_) word = scramble(counter += golden);
}

std::uint64_t Random::bits() {
  auto& [a, b, c, d] = state_;
  const std::uint64_t result = std::rotl(a + d, 23) + a;
  const std::uint64_t shifted = b << 17U;
  c ^= a;
  d ^= b;
  b ^= c;
  a ^= d;
  c ^= shifted;
  d = std::rotl(d, 45);
  return result;
}

double Random::uniform() { return (static_cast<double>(static_cast<std::int64_t>(bits() >> 12U)) + 0.5) * 0x1p-52; }

std::size_t Random::index(std::size_t count) {
  return std::min(count - 1, static_cast<std::size_t>(uniform() * static_cast<double>(count)));
}

double Random::normal() {
  double value = 0;
  fill_normal({&value, 1});
  return value;
}

// Marsaglia's polar method, which yields two values at a time. The points of a batch are drawn first, with no branch
// on whether one is rejected, so that their logarithms can overlap.
void Random::fill_normal(std::span<double> values) {
  if (spare_normal_ && !values.empty()) {
    values[0] = *std::exchange(spare_normal_, std::nullopt);
    values = values.subspan(1);
  }
  constexpr std::size_t batch = 128;
  std::array<double, batch> x, y, squares, scales;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  while (!values.empty()) {
    const std::size_t count = std::min(2 * batch, values.size()), pairs = (count + 1) / 2;
    for (std::size_t k = 0; k < pairs; k += squares[k] < 1 ? 1 : 0) {
      x[k] = uniform(-1, 1);
      y[k] = uniform(-1, 1);
      squares[k] = x[k] * x[k] + y[k] * y[k];
    }
    for (std::size_t k = 0; k < pairs; ++k) scales[k] = std::log(squares[k]);
    for (std::size_t k = 0; k < pairs; ++k) scales[k] = std::sqrt(-2 * scales[k] / squares[k]);
    for (std::size_t k = 0; k < count / 2; ++k) {
      values[2 * k] = x[k] * scales[k];
      values[2 * k + 1] = y[k] * scales[k];
    }
    if (count % 2 == 1) {
      values.back() = x[pairs - 1] * scales[pairs - 1];
      spare_normal_ = y[pairs - 1] * scales[pairs - 1];
    }
    values = values.subspan(count);
  }
}

std::vector<double> Random::normals(std::size_t count) {
  std::vector<double> values = filled(count);
  fill_normal(values);
  return values;
}

}  // namespace nonstat
