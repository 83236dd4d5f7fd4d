#pragma once
#include <algorithm>
#include <cmath>
#include <span>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat::testing {

template <class Entry>
Matrix tabulate(std::size_t rows, std::size_t columns, Entry entry) {
  Matrix m(rows, columns);
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i < rows; ++i) m(i, j) = entry(i, j);
  }
  return m;
}

inline Matrix normal_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed = 1) {
  Random random(seed);
  return tabulate(rows, columns, [&](auto, auto) { return random.normal(); });
}

inline Matrix toeplitz_matrix(std::span<const double> column) {
  return tabulate(column.size(), column.size(), [&](auto i, auto j) { return column[i > j ? i - j : j - i]; });
}

/// The largest difference between entries. Infinite if the sizes differ or an entry is NaN.
inline double largest_gap(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size()) return INFINITY;
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] - b[i])) return INFINITY;
    gap = std::max(gap, std::abs(a[i] - b[i]));
  }
  return gap;
}

inline double largest_gap(const Matrix& a, const Matrix& b) {
  return largest_gap({a.data(), a.rows() * a.columns()}, {b.data(), b.rows() * b.columns()});
}

}  // namespace nonstat::testing
