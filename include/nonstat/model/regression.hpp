#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "nonstat/model/fitted_model.hpp"
#include "nonstat/numeric/matrix.hpp"

namespace nonstat {

/// The mean of a model: a constant and regressors, each times its coefficient.
struct Regression {
  /// The constant term is (slot + 1)^degree / degree!: an intercept for 0, a drift for 1. None if negative.
  int constant_degree = -1;
  std::vector<std::string> regressors;
  std::vector<double> coefficients;  ///< The constant's first.
  Matrix covariance;                 ///< Of the coefficients' estimates.

  [[nodiscard]] std::size_t terms() const { return regressors.size() + (constant_degree >= 0 ? 1 : 0); }
  [[nodiscard]] std::string term_name(std::size_t term) const;

  /// The terms in the history's slots and `horizon` more, as columns. A regressor's gaps in the history stay NaN.
  /// Throws InputError, with the position, if one has no value within the horizon.
  [[nodiscard]] Matrix design(const History& history, int horizon = 0) const;
  /// The values less the mean, given their `design`. A gap in a regressor makes a gap.
  [[nodiscard]] std::vector<double> remove_from(std::span<const double> values, const Matrix& design) const;
  /// The errors, from slot 0 on, plus the constant term alone.
  [[nodiscard]] std::vector<double> plus_constant(std::vector<double> errors) const;

  /// Adds the coefficients, with their names and standard errors.
  void append_to(std::vector<Coefficient>& list) const;
  void save(ModelParameters& parameters) const;
  [[nodiscard]] static Regression restore(const ModelParameters& parameters);
};

}  // namespace nonstat
