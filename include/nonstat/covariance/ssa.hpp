#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// Singular spectrum analysis: the SVD of the trajectory matrix H(i, j) = y[i + j], which has `window` rows and is
/// never formed (Korobeynikov 2010).
namespace nonstat {

struct SsaOptions {
  std::optional<std::size_t> window = std::nullopt;  ///< Unset: half the length, rounded up.
  std::optional<std::size_t> modes = std::nullopt;   ///< Unset: 10, or the rank if that is less.
  bool centre = false;                               ///< Subtract the mean first.
};

struct Ssa {
  std::vector<double> singular_values;
  std::vector<double> variance_fraction;  ///< Of the sum of squares of H.
  Matrix modes;                           ///< The left singular vectors, with the largest entry positive.
  double mean = 0;                        ///< What was subtracted.
  std::vector<double> series;             ///< What was decomposed: less `mean`, and with its gaps filled.
};

/// NaN is a gap. Gaps are filled with the sum of the components, repeatedly (Kondrashov and Ghil 2006).
[[nodiscard]] Ssa singular_spectrum(std::span<const double> values, const SsaOptions& options = {});

/// The reconstructed components, one in each column: the means along the antidiagonals of uₖuₖ'H.
[[nodiscard]] Matrix ssa_components(const Ssa& ssa);

/// The correlations between components, with each time weighted by its count in H. Those near ±1 belong together.
[[nodiscard]] Matrix weighted_correlations(const Matrix& components, std::size_t window);

}  // namespace nonstat
