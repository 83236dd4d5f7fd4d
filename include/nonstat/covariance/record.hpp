#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nonstat/covariance/covariance.hpp"
#include "nonstat/model/fitted_model.hpp"

/// One model for a record in time: an unknown drift, a correlated signal, and noise whose level may change.
/// Times are in order and may be uneven. A missing value marks a time at which only an estimate is wanted.
namespace nonstat {

struct RecordOptions {
  std::optional<Covariance> covariance = std::nullopt;  ///< Unset: chosen by restricted likelihood.
  /// The degree of the polynomial drift, or -1 for a known mean of zero. Unset: 1.
  std::optional<int> degree = std::nullopt;
  std::vector<double> harmonics;  ///< Periods of sinusoids in the drift, in the unit of the times.
  /// Seasonal periods, used if there are no `harmonics`. Each gets as many harmonics as the data support.
  std::vector<double> seasons;
  std::vector<double> steps;  ///< Times from which the level is offset.
  std::vector<Regressor> regressors;
  /// The noise's standard deviation at each time. `smooth` takes them as exact, `fit_trend` up to a common factor.
  std::span<const double> sigmas;
  /// Times at which the level of the white noise changes. Unset: found from the data, unless a
  /// covariance or sigmas are given.
  std::optional<std::vector<double>> epochs = std::nullopt;
};

struct Epoch {
  std::size_t first;  ///< The index of its first time.
  double variance;    ///< Of the white noise.
};

/// What was fitted, and how.
struct RecordFit {
  Covariance covariance;  ///< Complete. Its white sill is that of the first epoch.
  std::vector<Epoch> epochs;
  std::vector<double> harmonics;
  std::string solver;
  double step = 1;            ///< The usual spacing of the times.
  double log_likelihood = 0;  ///< Restricted. Missing if the drift fits exactly.
  std::size_t observations = 0;
  int parameters = 0;  ///< Of the covariance, as far as they were estimated.
  bool converged = true;
  Notices notices;
};

struct SmoothOptions {
  RecordOptions record;
  bool causal = false;  ///< Use no later values. The covariance is still estimated from all of them.
  bool std_errors = true;
  /// Model the logarithms. Unset: if nothing else of the model is given and they fit clearly better.
  std::optional<bool> logarithms = std::nullopt;
};

struct Smoothed {
  std::vector<double> estimates;  ///< Of the drift plus the signal, without the white noise.
  std::vector<double> std_errors;
  bool logarithms = false;  ///< If so `fit` describes them, and the estimates are means on the data's scale.
  /// The mean square of the standardised leave-one-out residuals, near 1 if the model is right. Missing if the
  /// estimates are causal, have no errors, or pass through the data.
  double leave_one_out = missing;
  RecordFit fit;
};

/// The best linear unbiased estimate at every time. Linear in time for the default covariances. Throws InputError.
[[nodiscard]] Smoothed smooth(std::span<const double> times, std::span<const double> values,
                              const SmoothOptions& options = {});

struct SmoothedAt : Smoothed {
  std::vector<double> observed;  ///< The record's own value at each wanted time, or `missing`.
};

/// The estimates at other times, which may be in any order and may repeat. Epochs and the positions of errors count the
/// record's own times. It takes no regressors, since they are unknown at other times.
[[nodiscard]] SmoothedAt smooth_at(std::span<const double> times, std::span<const double> values,
                                   std::span<const double> wanted, SmoothOptions options = {});

struct TrendResult {
  /// intercept (at the middle of the record), slope, quadratic, cos1, sin1, ..., step1, ..., and the regressors.
  /// Under noise with no finite variance the intercept centres the residuals, and has no error.
  std::vector<Coefficient> coefficients;
  std::vector<Coefficient> naive;  ///< By ordinary least squares, as if the noise were white.
  std::vector<double> fitted;      ///< The drift at every time.
  RecordFit fit;
  /// If no covariance is named, the errors allow for the doubt in its parameters. This is the factor on the slope's.
  double widening = 1;
};

/// Generalised least squares, with the noise estimated by restricted likelihood. Throws InputError.
[[nodiscard]] TrendResult fit_trend(std::span<const double> times, std::span<const double> values,
                                    const RecordOptions& options = {});

}  // namespace nonstat
