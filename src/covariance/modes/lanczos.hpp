#pragma once
#include <cstddef>
#include <functional>

#include "nonstat/numeric/dense.hpp"

namespace nonstat::inline covariance_detail {

/// Writes A X to `result`, for a positive semidefinite A. Both are stored by columns.
using SymmetricProduct = std::function<void(MatrixView x, double* result)>;

/// The `count` largest eigenpairs of an operator of order n, to residuals of 1e-10 of each eigenvalue, by block
/// Lanczos with thick restarts (Wu and Simon 2000). The operator is given multiples of `block` columns.
[[nodiscard]] SymmetricEigen leading_eigen(const SymmetricProduct& multiply, std::size_t n, std::size_t count,
                                           std::size_t block);

}  // namespace nonstat::inline covariance_detail
