#pragma once
#include <memory>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/model/fitted_model.hpp"
#include "nonstat/model/regression.hpp"

namespace nonstat {

/// A regression with seasonal ARIMA errors.
class ArimaModel final : public FittedModel {
 public:
  ArimaModel(FitSummary summary, const ArimaOrder& order, Arma arma, Regression regression);
  ArimaModel(FitSummary summary, const ModelParameters& parameters);

  [[nodiscard]] ArimaOrder order() const override { return order_; }
  [[nodiscard]] const Arma& arma() const { return arma_; }
  [[nodiscard]] const Regression& regression() const { return regression_; }

  [[nodiscard]] std::vector<double> residuals(const History& history) const override;
  [[nodiscard]] Prediction predict(const History& history, int horizon) const override;
  [[nodiscard]] std::vector<double> simulate(std::size_t length, Random& random) const override;
  [[nodiscard]] ModelParameters parameters() const override;

 private:
  ArimaOrder order_;
  Arma arma_;
  Regression regression_;
};

enum class Estimator {
  likelihood,   ///< Exact Gaussian, gaps included.
  conditional,  ///< Least squares, with the innovations before the start taken as zero. No gaps.
  yule_walker,  ///< For AR(p) models without gaps.
};

/// The limits on a model: the order of a factor, and the longest lag of the multiplied-out polynomials.
inline constexpr int most_arima_terms = 100;
inline constexpr int most_arima_lag = 20'000;

struct ArimaOptions {
  ArimaOrder order;
  Estimator estimator = Estimator::likelihood;
};

/// Fits the model to the values and all regressors of the history, in time linear in its length.
/// Whatever the estimator, sigma2 and the log-likelihood are the exact ones at its estimates, and the standard errors
/// come from the Hessian. A regressor that adds nothing to those before it is dropped, with a notice.
/// Throws InputError if the series is too short for the model.
[[nodiscard]] std::shared_ptr<const ArimaModel> fit_arima(const History& history, const ArimaOptions& options);

/// The exact log-likelihood of a series whose differences follow `arma` with mean zero, at the best variance.
[[nodiscard]] double arima_log_likelihood(std::span<const double> values, const Arma& arma, int d = 0,
                                          int seasonal_d = 0);

}  // namespace nonstat
