#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace nonstat {

inline constexpr std::uint64_t default_seed = 1;

/// Seeded random numbers that are the same with every standard library: xoshiro256++ (Blackman and Vigna 2021).
/// Give each series or path its own `stream`, so that results do not depend on the thread count.
class Random {
 public:
  explicit Random(std::uint64_t seed = default_seed, std::uint64_t stream = 0);

  std::uint64_t bits();
  double uniform();  ///< In the open interval (0, 1).
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  std::size_t index(std::size_t count);  ///< One of 0 to count - 1.
  double normal();
  /// The same values as normal() would give one by one, in half the time.
  void fill_normal(std::span<double> values);
  std::vector<double> normals(std::size_t count);

 private:
  std::array<std::uint64_t, 4> state_{};
  std::optional<double> spare_normal_;
};

}  // namespace nonstat
