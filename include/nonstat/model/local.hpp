#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/model/fitted_model.hpp"
#include "nonstat/model/local_process.hpp"
#include "nonstat/model/regression.hpp"

namespace nonstat {

/// The likelihood-ratio test of the null that the curves are constant.
struct ConstancyTest {
  double statistic;
  int df;
  double p_value;
};

/// A regression whose errors are a LocalProcess. With constant curves, that is ARFIMA.
class LocalModel final : public FittedModel {
 public:
  /// Where the curves lie in time.
  struct Span {
    std::int64_t first = 0;  ///< The slot of t = 1.
    double length = 1;       ///< The n of u = t/n.
    double last_u = 1;       ///< Past this the curves are held.
  };
  /// What a fit knows beyond what a model file keeps.
  struct Inference {
    Matrix covariance;  ///< Of all control points, in the order of LocalProcess::curves().
    std::optional<ConstancyTest> constancy;
  };

  LocalModel(FitSummary summary, LocalProcess process, Regression regression, const Span& span,
             Inference inference = {});
  LocalModel(FitSummary summary, const ModelParameters& parameters);

  [[nodiscard]] const LocalProcess& process() const { return process_; }
  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] const Inference& inference() const { return inference_; }
  /// The standard error of one of LocalProcess::curves() at u. NaN if it is not known.
  [[nodiscard]] double curve_error(std::size_t curve, double u) const;

  [[nodiscard]] std::vector<double> residuals(const History& history) const override;
  [[nodiscard]] Prediction predict(const History& history, int horizon) const override;
  [[nodiscard]] std::vector<double> simulate(std::size_t length, Random& random) const override;
  [[nodiscard]] ModelParameters parameters() const override;
  [[nodiscard]] ArimaOrder order() const override;
  /// The test of `constancy` and the `curves`, if parameters drift.
  [[nodiscard]] ModelDetails details() const override;
  /// "curves": each one that varies, with its 95% band. "spectrum": the spectral density at 21 times.
  [[nodiscard]] std::optional<ModelTable> table(std::string_view name, int points) const override;

 private:
  LocalProcess process_;
  Regression regression_;
  Span span_;
  Inference inference_;
};

/// The limits on these models: the whole differences, and the control points of a spline.
inline constexpr int most_local_differences = 2;
inline constexpr int most_spline_points = 32;

struct ArfimaOptions {
  /// p, the whole differences and q. Unset: the orders by BIC, and one difference if d would reach its bound.
  std::optional<ArimaOrder> order = std::nullopt;
  std::optional<bool> constant = std::nullopt;  ///< Unset: yes, unless `order` has a difference.
  /// Whittle's approximation in place of the exact likelihood. Unset: from 50,000 values on, if there are no gaps.
  std::optional<bool> whittle = std::nullopt;
};

/// Fits ARFIMA(p,d,q) with the history's regressors, in near-linear time. Throws InputError if it is too short.
[[nodiscard]] std::shared_ptr<const LocalModel> fit_arfima(const History& history, const ArfimaOptions& options = {});

/// The form of one curve, or with the name "ar" or "ma" of all those.
struct Variation {
  std::string name;
  int degree = 1;
  int points = 0;  ///< If not 0, a cubic spline with this many control points.
};

struct LocalOptions {
  std::optional<ArimaOrder> order = std::nullopt;  ///< As for ARFIMA.
  std::optional<bool> constant = std::nullopt;
  /// Unset: chosen by an information criterion. If set, all else is constant, and d is in the model only if named.
  std::optional<std::vector<Variation>> vary = std::nullopt;
  /// Forecasts follow the curves on, for as long as they stay valid and at most to u = 2, in place of holding them.
  bool extend = false;
  int most_trials = 1000;  ///< The search stops after so many models.
};

/// Fits a locally stationary ARMA or ARFIMA model by its likelihood, from block-Whittle starts, in O(n log² n).
/// Throws InputError if the history is too short for the curves.
[[nodiscard]] std::shared_ptr<const LocalModel> fit_local(const History& history, const LocalOptions& options = {});

}  // namespace nonstat
