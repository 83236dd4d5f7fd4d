#pragma once
#include <cstddef>
#include <span>

#include "nonstat/numeric/dense.hpp"
#include "numeric/eigen.hpp"

/// What the products and the decompositions share.
namespace nonstat::inline numeric_detail {

inline constexpr double one = 1;  ///< Fortran takes its address.

/// y -= factor x
inline void subtract(std::span<double> y, double factor, std::span<const double> x) {
  mutable_view(y) -= factor * view(x);
}

/// Applies I - factor v v' to the last entries of x. The factor is 2 for a unit v.
inline void reflect(std::span<const double> v, std::span<double> x, double factor = 2) {
  x = x.last(v.size());
  subtract(x, factor * dot(v, x), v);
}

inline void mirror_lower(Matrix& a) {
  for (std::size_t j = 0; j < a.rows(); ++j) {
    for (std::size_t i = 0; i < j; ++i) a(i, j) = a(j, i);
  }
}

}  // namespace nonstat::inline numeric_detail
