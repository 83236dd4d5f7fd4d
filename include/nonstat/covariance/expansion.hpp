#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix_view.hpp"
#include "nonstat/numeric/random.hpp"

/// Expansions of a random vector in terms with uncorrelated coefficients. The notation is in docs/modes.md.
namespace nonstat {

/// y = Σ zₖ xₖ, where the coefficients zₖ = aₖ'y are uncorrelated, and A'X = I.
struct Expansion {
  std::vector<double> variances;  ///< Of the coefficients.
  Matrix modes;                   ///< X: a column for each term.
  Matrix duals;                   ///< A, of the same shape.
};

/// Throws InputError unless the matrix is square, finite, symmetric and positive semidefinite, to a relative 1e-8.
void require_covariance(MatrixView covariance);

/// C W x = λ x with X'W X = I, largest λ first, each mode's largest entry positive. No weights means W = I.
/// Unset `modes` means all up to the rank.
[[nodiscard]] Expansion karhunen_loeve(MatrixView covariance, std::span<const double> weights = {},
                                       std::optional<std::size_t> modes = std::nullopt);

struct CovarianceFunction {
  std::function<double(double s, double t)> covariance;
  double from = 0, to = 1;
  std::function<double(double t)> weight = nullptr;  ///< Unset means 1.
};

/// The integral equation, by the midpoint rule: row i of the modes is at from + (i + 1/2)(to - from)/points.
[[nodiscard]] Expansion karhunen_loeve(const CovarianceFunction& function, std::size_t points,
                                       std::optional<std::size_t> modes = std::nullopt);

struct Biorthogonal {
  Expansion expansion;
  std::vector<std::size_t>
      skipped;  ///< The starting functions of which earlier ones leave under 1e-12 of the variance.
};

/// Pugachev's canonical expansion: Gram-Schmidt on the columns of `start` in the inner product u'C v.
[[nodiscard]] Biorthogonal biorthogonal_expansion(MatrixView covariance, MatrixView start);

/// Σ aₖ (aₖ'c)/dₖ: the weights on y of the best linear estimate from the coefficients, given c = cov(y, target).
[[nodiscard]] std::vector<double> wiener_weights(const Expansion& expansion, std::span<const double> cross_covariance);

struct FilteredExpansion {
  std::vector<double> estimates, variances;  ///< The variances leave out the terms that were cut off.
};

/// E[x | y] for y = x + noise, where x has the expansion and mean 0. NaN in y is a gap. The noise is independent,
/// with one variance or one for each value. O(n r²) for r terms.
[[nodiscard]] FilteredExpansion wiener_filter(const Expansion& expansion, std::span<const double> y,
                                              std::span<const double> noise_variances);

/// Gaussian draws with covariance X diag(variances) X', one in each column.
[[nodiscard]] Matrix simulate_expansion(const Expansion& expansion, std::size_t paths,
                                        std::uint64_t seed = default_seed);

}  // namespace nonstat
