#include "nonstat/numeric/random.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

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

double Random::uniform() { return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52; }

std::size_t Random::index(std::size_t count) {
  return std::min(count - 1, static_cast<std::size_t>(uniform() * static_cast<double>(count)));
}

// Marsaglia's polar method, which yields two values at a time.
double Random::normal() {
  if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double radius2 = x * x + y * y;
    if (radius2 >= 1) continue;
    const double scale = std::sqrt(-2 * std::log(radius2) / radius2);
    spare_normal_ = y * scale;
    return x * scale;
  }
}

std::vector<double> Random::normals(std::size_t count) {
  std::vector<double> values(count);
  for (double& value : values) value = normal();
  return values;
}

}  // namespace nonstat
