#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace nonstat {

/// The scale that a model works on: the Box-Cox transform of y / unit, or y itself.
struct Transform {
  std::optional<double> lambda = std::nullopt;
  double unit = 1;

  /// With a unit of 1, unless y^lambda is so small that subtracting 1 from it would lose its digits.
  [[nodiscard]] static Transform for_values(std::span<const double> values, std::optional<double> lambda);

  [[nodiscard]] double apply(double y) const;
  /// Throws InputError, with its position, for the first value that it cannot take.
  [[nodiscard]] std::vector<double> apply(std::span<const double> values) const;
  [[nodiscard]] double invert(double z) const;
  /// log dz/dy, which makes likelihoods on different scales comparable.
  [[nodiscard]] double log_slope(double y) const;
  /// "none", "log" or "Box-Cox 0.5".
  [[nodiscard]] std::string name() const;
};

}  // namespace nonstat
