#pragma once
#include <functional>
#include <span>
#include <vector>

#include "covariance/solver.hpp"
#include "nonstat/numeric/dense.hpp"

/// The extended normal equations by their Schur complement, and the restricted likelihood that they give.
namespace nonstat::inline covariance_detail {

/// The parts of a restricted likelihood (Harville 1974), less log det F'F. Those of independent data add up.
struct Likelihood {
  double log_determinant = 0;  ///< log det C + log det S
  double quadratic = 0;        ///< y'Q y
  double degrees = 0;          ///< n - p

  /// Minus twice its logarithm, with the covariance multiplied by `scale`.
  [[nodiscard]] double deviance(double scale = 1) const;
};

/// Generalised least squares from the Gram matrix of [F y]. S = F'C⁻¹F. Throws NotPositive.
struct DriftFit {
  DriftFit(const Gram& gram, std::size_t observations);

  Cholesky schur;
  std::vector<double> coefficients;
  Likelihood likelihood;
};

/// A likelihood as a function of a complete covariance and of further parameters.
using LikelihoodOf = std::function<Likelihood(const Covariance&, std::span<const double> further)>;

using DriftOf = std::function<DriftFit(const Covariance&, std::span<const double> further)>;

struct Search {
  double step;                  ///< The usual distance to a neighbour.
  double extent;                ///< The largest distance.
  bool scale_is_known = false;  ///< Part of the noise is given, so that the sills cannot be scaled together.
  std::vector<double> further;  ///< Starting values.
};

struct Estimate {
  Covariance covariance;
  std::vector<double> further;
  double deviance;  ///< Infinite if the covariance was nowhere positive definite.
  int parameters;
  bool converged;
  Covariance model;           ///< As it was given.
  std::vector<double> place;  ///< Where the search ended, in its own coordinates.
};

/// Sets what `covariance` leaves unset, by restricted likelihood. The data should have a variance near 1.
/// If `of` is the likelihood of a sample, `whole` gives the final scale and deviance.
[[nodiscard]] Estimate estimate_covariance(const Covariance& covariance, const Search& search, const LikelihoodOf& of,
                                           const LikelihoodOf& whole = nullptr);

/// For each coefficient of the drift, the variance of the logarithm of its standard error that comes from estimating
/// the covariance: by the delta method, with the curvature of the likelihood. Empty if only a scale was estimated.
/// Throws NotPositive.
[[nodiscard]] std::vector<double> log_error_variances(const Estimate& estimate, const Search& search,
                                                      const DriftOf& of);

/// Data less their ordinary least-squares drift, in units of their root mean square.
struct Standardised {
  LeastSquares ordinary;  ///< Its residuals are divided by `unit`; all else is in the data's units.
  double unit;
  bool exact;  ///< The drift leaves only rounding. The residuals are then zero and the unit is 1.
};

/// Throws InputError, naming the column, if the data cannot determine the drift.
[[nodiscard]] Standardised standardise(const Matrix& drift, std::span<const double> y,
                                       std::span<const std::string> names);

/// [F y]
[[nodiscard]] Matrix beside(const Matrix& f, const Matrix& y);

}  // namespace nonstat::inline covariance_detail
