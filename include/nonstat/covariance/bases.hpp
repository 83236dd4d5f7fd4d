#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "nonstat/covariance/expansion.hpp"

/// A covariance seen in another basis.
namespace nonstat {

enum class Basis { fourier, haar, eof, biorthogonal };

struct BasisOptions {
  Basis basis = Basis::fourier;
  /// The columns F of a trend. The matrix shown is then [C F; F' 0].
  Matrix border;
  /// Transform C alone, and F with it. Always so for eof and biorthogonal, whose bases belong to C.
  bool keep_border = false;
  std::vector<double> weights;                      ///< For eof.
  std::optional<std::size_t> modes = std::nullopt;  ///< For eof.
  Matrix start;                                     ///< For biorthogonal. Empty means the unit vectors.
  bool known_positive = false;  ///< Spares fourier and haar the check of the covariance, which takes O(n³).
};

struct BasisView {
  Matrix real, imaginary;     ///< T C T*, for the unitary DFT, the Haar transform or A'. `imaginary` may be empty.
  double off_diagonal_share;  ///< Of the Frobenius norm.
  double density;             ///< The share of entries above 1e-3 of the largest, in size.
  Biorthogonal terms;         ///< For eof and biorthogonal.
};

/// Throws InputError unless `covariance` is symmetric and positive semidefinite.
[[nodiscard]] BasisView in_basis(MatrixView covariance, const BasisOptions& options);

}  // namespace nonstat
