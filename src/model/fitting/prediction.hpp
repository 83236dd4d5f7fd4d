#pragma once
#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "model/fitting/gaps.hpp"
#include "nonstat/model/arma.hpp"
#include "nonstat/model/regression.hpp"

/// What the model families share in applying a fitted model to a history.
namespace nonstat::inline model_detail {

enum class Wanted { residuals, means, variances };

/// For unit innovation variance.
struct Extrapolation {
  std::vector<double> residuals;  ///< One for each value, scaled to one variance; NaN in gaps and the start-up.
  std::vector<double> mean;       ///< One for each step.
  std::vector<double> variance;
};

/// Filters a zero-mean series with a family's own dynamics, and continues it by `horizon` steps.
using Extrapolator = std::function<Extrapolation(std::vector<double> values, int horizon, Wanted wanted)>;

/// The prediction of a regression whose errors have that filter and innovation variance, but for its psi weights.
[[nodiscard]] Prediction predict_regression(const Regression& regression, const History& history, int horizon,
                                            double sigma2, const Extrapolator& extrapolate);

/// A series and its future as the input of a filter that takes gaps: the future is a gap like any other.
class GappedSeries {
 public:
  /// Throws InputError where the values do not determine a step, as when one season is never seen.
  GappedSeries(const ArimaOrder& differences, std::vector<double> values, int horizon);

  [[nodiscard]] const Gaps& gaps() const { return gaps_; }

  /// Uses the input up, so it serves once.
  template <class Filter>
  Extrapolation run(Filter filter) {
    Extrapolation result{.residuals = std::vector<double>(length_, missing)};
    double widest = 0;
    for (std::size_t step = 0; step < input_.size(); ++step) {
      double variance = 0;
      if (filter.step(input_[step], variance)) result.residuals[step + start_] = input_[step] / std::sqrt(variance);
      if (step % 32 == 31 && filter.settled()) filter.freeze();
      widest = std::max(widest, variance);
      if (step + start_ < length_) continue;
      result.mean.push_back(filling_ - input_[step]);
      // With several roots at the unit circle, rounding may leave nothing of the variance of a season never seen.
      result.variance.push_back(variance > 0 ? variance : widest);
    }
    return result;
  }

 private:
  std::size_t length_;
  std::size_t start_;
  std::vector<double> input_;
  Gaps gaps_;
  double filling_;
};

/// Throws InputError if there are fewer values than the differences use up.
void require_start_up(const ArimaOrder& differences, std::size_t values);

}  // namespace nonstat::inline model_detail
