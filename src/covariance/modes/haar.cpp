#include "nonstat/covariance/haar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

std::size_t level_count(std::size_t n) { return n == 0 ? 0 : std::bit_width(n - 1); }

/// The blocks of `width` values that one level joins in pairs. An odd one out passes to the next level.
struct Level {
  std::size_t n, width, blocks = (n + width - 1) / width, pairs = blocks / 2, coarse = blocks - pairs;

  /// The reflection that takes two blocks' scaled sums to their joint one and their difference, and back.
  [[nodiscard]] std::pair<double, double> reflect(std::size_t pair, double a, double b) const {
    const std::size_t second = std::min(width, n - (2 * pair + 1) * width);
    if (second == width) return {(a + b) * (std::numbers::sqrt2 / 2), (a - b) * (std::numbers::sqrt2 / 2)};
    const double share = static_cast<double>(second) / static_cast<double>(width + second);
    const double c = std::sqrt(1 - share), s = std::sqrt(share);
    return {c * a + s * b, s * a - c * b};
  }
};

}  // namespace

std::vector<double> haar_transform(std::span<const double> values) {
  const std::size_t n = values.size();
  std::vector<double> coefficients(n), sums((n + 1) / 2);
  for (std::size_t width = 1; width < n; width *= 2) {
    const Level level{n, width};
    for (std::size_t k = 0; k < level.pairs; ++k) {
      std::tie(sums[k], coefficients[level.coarse + k]) = level.reflect(k, values[2 * k], values[2 * k + 1]);
    }
    if (level.coarse > level.pairs) sums[level.pairs] = values[level.blocks - 1];
    values = sums;
  }
  if (n > 0) coefficients[0] = values[0];
  return coefficients;
}

std::vector<double> inverse_haar_transform(std::span<const double> coefficients) {
  const std::size_t n = coefficients.size();
  std::vector<double> values(n);
  if (n > 0) values[0] = coefficients[0];
  for (std::size_t width = std::bit_ceil(n) / 2; width > 0; width /= 2) {
    const Level level{n, width};
    if (level.coarse > level.pairs) values[level.blocks - 1] = values[level.pairs];
    for (std::size_t k = level.pairs; k-- > 0;) {
      std::tie(values[2 * k], values[2 * k + 1]) = level.reflect(k, values[k], coefficients[level.coarse + k]);
    }
  }
  return values;
}

Multiresolution haar_multiresolution(std::span<const double> values, std::optional<std::size_t> levels) {
  const std::size_t n = values.size(), most = level_count(n);
  if (levels > most) {
    throw InputError(fmt::format("levels is {} but {} values have only {}; ask for no more", *levels, n, most));
  }
  Multiresolution result{Matrix(n, levels.value_or(most)), {values.begin(), values.end()}};
  // The sum and the count of the values in each block, of which every level joins two.
  std::vector<std::pair<double, double>> blocks(n + 1);
  std::ranges::transform(values, blocks.begin(),
                         [](double y) { return std::isnan(y) ? std::pair(0.0, 0.0) : std::pair(y, 1.0); });
  for (std::size_t level = 0; level < result.details.columns(); ++level) {
    const std::size_t width = std::size_t{2} << level;
    double *smooth = result.smooth.data(), *details = result.details.column(level).data();
    std::size_t k = 0;
    for (std::size_t first = 0; first < n; first += width, ++k) {
      blocks[k] = {blocks[2 * k].first + blocks[2 * k + 1].first, blocks[2 * k].second + blocks[2 * k + 1].second};
      const double mean = blocks[k].first / blocks[k].second;
      for (std::size_t t = first; t < std::min(first + width, n); ++t) {
        details[t] = smooth[t] - mean;
        smooth[t] = mean + 0 * smooth[t];  // A gap stays one.
      }
    }
    blocks[k] = {};
  }
  return result;
}

}  // namespace nonstat
