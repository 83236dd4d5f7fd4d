#pragma once
#include <algorithm>
#include <array>
#include <cstddef>

#include "nonstat/numeric/matrix_view.hpp"
#include "numeric/lane_kernel.hpp"

/// Products of a long matrix with a few vectors, which OpenBLAS would spend more time copying than multiplying.
namespace nonstat::inline covariance_detail {

inline constexpr std::size_t tile_lines = 4;  ///< Lines of the matrix that are taken together.

using Lines = std::array<const double*, tile_lines>;
template <std::size_t Count>
using Tile = std::array<std::array<double, Count>, tile_lines>;

/// tile[l][k] += lines[l]·x[k] over entries `first` to n, where x[k] starts at x + k stride.
template <class V, std::size_t Count>
void add_dots(const Lines& lines, const double* x, std::size_t stride, std::size_t first, std::size_t n,
              Tile<Count>& tile) {
  V sums[tile_lines][Count] = {};
  std::size_t i = first;
  for (; i + width_of<V> <= n; i += width_of<V>) {
    for (std::size_t l = 0; l < tile_lines; ++l) {
      const V value = load<V>(lines[l] + i);
      for (std::size_t k = 0; k < Count; ++k) sums[l][k] += value * load<V>(x + k * stride + i);
    }
  }
  for (std::size_t l = 0; l < tile_lines; ++l) {
    for (std::size_t k = 0; k < Count; ++k) {
      std::array<double, width_of<V>> lanes{};
      store(lanes.data(), sums[l][k]);
      for (const double lane : lanes) tile[l][k] += lane;
    }
  }
  if constexpr (width_of<V> > 1) add_dots<double>(lines, x, stride, i, n, tile);
}

/// x[k] += Σ tile[l][k] lines[l], in the same manner.
template <class V, std::size_t Count>
void add_lines(const Lines lines, double* x, std::size_t stride, std::size_t first, std::size_t n,
               const Tile<Count> tile) {
  std::size_t i = first;
  for (; i + width_of<V> <= n; i += width_of<V>) {
    V values[tile_lines];
    for (std::size_t l = 0; l < tile_lines; ++l) values[l] = load<V>(lines[l] + i);
    for (std::size_t k = 0; k < Count; ++k) {
      V sum = load<V>(x + k * stride + i);
      for (std::size_t l = 0; l < tile_lines; ++l) sum += tile[l][k] * values[l];
      store(x + k * stride + i, sum);
    }
  }
  if constexpr (width_of<V> > 1) add_lines<double>(lines, x, stride, i, n, tile);
}

/// The lines from `first` on. The last before `end` stands in for any that are lacking.
inline Lines lines_from(MatrixView matrix, std::size_t first, std::size_t end) {
  Lines lines{};
  for (std::size_t l = 0; l < tile_lines; ++l) lines[l] = matrix.line(std::min(first + l, end - 1)).data();
  return lines;
}

}  // namespace nonstat::inline covariance_detail
