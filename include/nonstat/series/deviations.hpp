#pragma once
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace nonstat {

/// The deterministic terms of a regression: nothing, a constant, or a constant and a line.
enum class Trend { none, constant, linear };

[[nodiscard]] std::size_t count_present(std::span<const double> series);

/// The middle one of the values present, or the upper of the middle two. NaN if there is none.
[[nodiscard]] double median(std::vector<double> values);

/// Throws an InputError at the first gap. `method` names what cannot take it.
void require_no_gaps(std::span<const double> series, std::string_view method);

/// A series less its least-squares trend, level + slope t for t = 0, 1, ...
struct Deviations {
  std::vector<double> values;  ///< Zero in a gap, and divided by `unit`.
  double unit = 1;             ///< A power of two: 1 unless the values' powers could overflow or vanish.
  double sum_of_squares = 0;   ///< Of `values`.
  std::size_t present = 0;
  double level = 0;
  double slope = 0;
  bool negligible = false;  ///< They are no more than the rounding of the series.

  /// The values with the gaps of `series`, which they came from, marked again.
  [[nodiscard]] std::vector<double> with_gaps(std::span<const double> series) &&;
};

/// Throws InputError for an infinite value.
[[nodiscard]] Deviations deviations(std::span<const double> series, Trend trend = Trend::constant);

/// The same, but a series with nothing left to test is refused: under `least` values, a constant or an exact line.
[[nodiscard]] Deviations testable_deviations(std::span<const double> series, Trend trend, std::size_t least);

/// Refuses a constant or an exact line. For any other series it takes constant time, as a rule.
void require_noise(std::span<const double> series);

/// 1 where a value is present and 0 in a gap.
[[nodiscard]] std::vector<double> presence(std::span<const double> series);

}  // namespace nonstat
