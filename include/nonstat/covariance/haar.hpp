#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// Orthonormal Haar transforms of any length n, in O(n). Level l compares neighbouring blocks of 2^(l-1) values,
/// counted from the start; the last block may be shorter, and is then weighted by its length (Girardi and Sweldens
/// 1997).
namespace nonstat {

/// The sum over √n, then the differences (earlier minus later) from the coarsest level to the finest.
[[nodiscard]] std::vector<double> haar_transform(std::span<const double> values);
[[nodiscard]] std::vector<double> inverse_haar_transform(std::span<const double> coefficients);

/// Orthogonal parts that add up to the values.
struct Multiresolution {
  Matrix details;              ///< Column l - 1 holds level l.
  std::vector<double> smooth;  ///< The means of blocks of 2^levels values.
};

/// Unset `levels` means all, which leaves the mean. The means skip NaN, and the parts are NaN where the values are.
[[nodiscard]] Multiresolution haar_multiresolution(std::span<const double> values,
                                                   std::optional<std::size_t> levels = std::nullopt);

}  // namespace nonstat
