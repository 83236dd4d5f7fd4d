#pragma once
#include <optional>
#include <span>
#include <vector>

#include "model/fitting/gaps.hpp"
#include "model/fitting/maximise.hpp"
#include "nonstat/model/arma.hpp"
#include "nonstat/model/regression.hpp"

namespace nonstat::inline model_detail {

/// Throws InputError, with the position, for a value beyond `largest_value`. A gap passes.
void refuse_if_too_large(double value, std::size_t position);

/// Applies the order's differences, which shortens the values by its start-up.
void apply_differences(std::vector<double>& values, const ArimaOrder& order);

/// A history made ready for a likelihood, once for all the models that share its differences and constant.
/// The regression terms are orthogonal, and they and the series have unit mean square, so that no fit sees the units.
class RegressionSample {
 public:
  /// Uses the order's differences and constant. Throws InputError for an infinite value or too short a series.
  RegressionSample(const History& history, const ArimaOrder& order);

  /// The differenced series less its ordinary least-squares fit. Gaps are filled, and listed by gaps().
  [[nodiscard]] std::span<const double> series() const { return series_; }
  [[nodiscard]] const std::vector<std::vector<double>>& terms() const { return terms_; }
  /// Whether the first term is the constant.
  [[nodiscard]] bool has_constant() const { return kept_.constant_degree >= 0; }
  [[nodiscard]] const std::optional<Gaps>& gaps() const { return gaps_; }
  [[nodiscard]] std::size_t observations() const { return gaps_ ? gaps_->observations() : series_.size(); }
  /// The size of one unit of series() in the user's units. Zero if the regression fits exactly.
  [[nodiscard]] double unit() const { return unit_; }
  /// Which regressors were dropped, and why.
  [[nodiscard]] const Notices& notices() const { return notices_; }

  /// Rounds to single precision. Fits that stop short of the maximum magnify the last bits of the data, which a change
  /// of units disturbs; after this, they take the same steps in any units.
  void drop_last_bits();

  /// The regression in the user's terms, from coefficients of terms() and their covariance.
  [[nodiscard]] Regression regression(std::span<const double> coefficients, const Matrix& covariance) const;

 private:
  void add_term(std::vector<double> term, double size, const std::string& name);
  /// Takes the terms out of `column`, and gives how much of each.
  std::vector<double> remove_terms(std::vector<double>& column) const;

  std::vector<double> series_;
  std::vector<std::vector<double>> terms_;
  std::vector<std::vector<double>> triangle_;  ///< The user's term j is the sum of triangle_[j][i] terms_[i].
  std::vector<double> least_squares_;
  std::optional<Gaps> gaps_;
  Regression kept_;
  double unit_ = 0;
  Notices notices_;
};

/// The log-likelihood in the user's units. Infinite for an exact fit.
[[nodiscard]] double log_likelihood_of(const RegressionSample& sample, double deviance);

/// All of a summary but the coefficients.
[[nodiscard]] FitSummary summary_of(std::string model, const RegressionSample& sample, const Optimum& optimum,
                                    int own_parameters);

}  // namespace nonstat::inline model_detail
