#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "nonstat/covariance/covariance.hpp"

/// The Wiener-Hopf equations on a line, for a signal of mean zero. Each column of X is taken in turn as the data, so
/// that the extended normal equations can be built on any solver. C is the covariance of the observed sites.
namespace nonstat::inline covariance_detail {

struct Sites {
  std::span<const double> times;  ///< In order.
  std::span<const double> noise;  ///< The noise variance, or NaN where nothing is observed.
  double step = 1;                ///< The usual spacing.

  [[nodiscard]] std::vector<std::size_t> observed() const;
};

struct Gram {
  Matrix products;  ///< X'C⁻¹X
  double log_determinant = 0;
};

struct Wanted {
  bool variances = true;
  bool causal = false;
};

struct Conditional {
  Gram gram;
  Matrix means;                   ///< Of the signal at every site.
  std::vector<double> variances;  ///< Of their errors, if wanted.
  Matrix whitened;                ///< If causal: the standardised innovations, and zero where nothing is observed.
};

/// Its functions ignore white terms, which belong in Sites::noise, and throw NotPositive.
struct Solver {
  std::string_view name;
  Gram (*gram)(const Covariance&, const Sites&, const Matrix& x);
  Conditional (*condition)(const Covariance&, const Sites&, const Matrix& x, Wanted);
};

/// Kalman filter and de Jong's (1989) smoother, O(n). A power law becomes a sum of exponentials, good to about 0.1%.
extern const Solver markov_solver;
/// For times on a grid and constant noise, O(n log² n + n gaps + gaps³). Not causal.
extern const Solver toeplitz_solver;
extern const Solver dense_solver;
/// Dense solutions on overlapping windows, O(n). Exact only if the windows hold all that matters.
extern const Solver window_solver;

/// The quickest exact solver that the structure allows, or a scalable one if that would take too long. The search for
/// parameters, which solves many times, turns to the scalable ones sooner.
[[nodiscard]] const Solver& choose_solver(const Covariance& covariance, const Sites& sites, bool causal,
                                          bool searching);

}  // namespace nonstat::inline covariance_detail
