#pragma once
#include <vector>

#include "forecast/rule.hpp"

namespace nonstat::forecast_detail {

/// Turns the rule's verdicts into quantiles in the series' units, step after step, and continues them where the horizon
/// is too long for the rule.
class StepQuantiles {
 public:
  StepQuantiles(const Prepared& series, const Records& records);

  /// How many steps the rule judges: as far as the predictors were replayed, but two cycles or 24 steps at least.
  [[nodiscard]] int judged() const { return judged_; }
  void add(const Frame& frame, Verdict verdict);
  /// A later step. The predictors keep their mean weights of the last judged cycle, and the quantiles the shape that
  /// they had at the same phase of it.
  void add_far(const Frame& frame);

  [[nodiscard]] std::vector<Knots> knots() && { return std::move(knots_); }
  /// Summed over the steps.
  [[nodiscard]] const Records::Row& weights() const { return weights_; }

 private:
  void steady(Knots& quantiles);
  void push(double median, double spread, const Knots& shape);
  [[nodiscard]] double far_mean(int step) const;

  struct Judged {
    double shift;  ///< The median; once the cycle is complete, less the mean of the predictors.
    Knots shape;
  };

  const Prepared& series_;
  const Records& records_;
  int judged_;
  int cycle_;
  double range_;
  Knots gaps_{};  ///< Of the step before, in spreads.
  std::vector<Judged> last_cycle_;
  Records::Row far_weights_{};
  Records::Row weights_{};
  std::vector<Knots> knots_;
};

}  // namespace nonstat::forecast_detail
