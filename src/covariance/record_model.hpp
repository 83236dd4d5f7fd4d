#pragma once
#include "covariance/estimate.hpp"
#include "nonstat/covariance/record.hpp"

namespace nonstat::inline covariance_detail {

/// The columns of a drift, each of about unit size.
struct Design {
  Matrix columns;
  std::vector<std::string> names;
  std::vector<double> units;  ///< A column times its unit is the term as users know it.
  std::vector<double> harmonics;
};

[[nodiscard]] Design design_drift(std::span<const double> times, std::span<const double> values,
                                  const RecordOptions& options, int degree, double step);

/// The indices in `residuals` at which their short-term variance changes.
[[nodiscard]] std::vector<std::size_t> find_noise_changes(std::span<const double> residuals);

/// A covariance to try. It wins if its deviance, plus twice its parameters, plus the handicap, is the least.
struct Candidate {
  Covariance covariance;
  double handicap = 0;
};

/// What `smooth` and `fit_trend` share. It works on the standardised residuals of ordinary least squares.
class RecordModel {
 public:
  /// With `relative_sigmas` the white sill multiplies their squares; otherwise it adds to them.
  RecordModel(std::span<const double> times, std::span<const double> values, const RecordOptions& options,
              bool relative_sigmas);

  /// Takes the best of the candidates, whose sills are in the data's units, and gives its score in those units.
  double choose(const std::vector<Candidate>& candidates);
  /// Lets the white noise change between epochs, and chooses again.
  void divide_into_epochs(const std::vector<Candidate>& candidates);
  /// For each coefficient, how uncertain the logarithm of its standard error is, as a variance. May be empty.
  [[nodiscard]] std::vector<double> log_error_variances() const;
  [[nodiscard]] Sites sites() const { return {times_, noise_, step}; }
  [[nodiscard]] const Covariance& covariance() const { return best_.covariance; }
  /// No variance is left to solve with: the drift fits exactly and the covariance was to be estimated.
  [[nodiscard]] bool degenerate() const { return degenerate_; }
  /// `solver` and `drift` are null if it is degenerate.
  [[nodiscard]] RecordFit report(const Solver* solver, const DriftFit* drift) const;

  std::size_t observations = 0;
  double step = 1;
  Design design;
  Standardised data{.unit = 1};
  Matrix x;  ///< [F y]

 private:
  /// The noise variances of the sites rows(0), rows(1), ..., which are in order.
  template <class Rows>
  void fill_noise(double white, std::span<const double> log_ratios, const Rows& rows, std::span<double> noise) const;
  /// The fit to the whole record, and to the part of a long one on which parameters are searched for.
  [[nodiscard]] DriftOf on_whole() const;
  [[nodiscard]] DriftOf on_sample() const;  ///< Null for a short record.
  [[nodiscard]] Search search() const;
  void set_noise(double white, std::span<const double> log_ratios);

  std::span<const double> times_, values_;
  const RecordOptions& options_;
  bool relative_sigmas_;
  bool degenerate_ = false;
  std::vector<double> noise_;
  std::vector<std::size_t> changes_;  ///< The first sites of the epochs after the first.
  Estimate best_{};
  double score_ = 0;
};

}  // namespace nonstat::inline covariance_detail
