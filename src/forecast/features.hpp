#pragma once
#include <array>
#include <span>

#include "forecast/context.hpp"

/// The inputs of the rule. They have no unit and no level: a value v is given as 3 asinh((v - centre) / 3 spread), and
/// an error or another size e as log(e / spread).
namespace nonstat::forecast_detail {

/// A row holds each predictor's value, then each one's first record, and so on, and last the context.
inline constexpr int predictor_blocks = 1 + record_count;
inline constexpr int feature_count = predictor_blocks * predictor_count + sizeof(Context) / sizeof(double);
/// The `recent_error` of a predictor that does not apply, which is above that of any other.
inline constexpr float skipped_error = 4;

struct Frame {
  double centre;  ///< A mean of the predictors, weighted by their records.
  double spread;  ///< Its typical error.
};

/// Runs every predictor on a series, and gives the rule's inputs step by step.
class Features {
 public:
  explicit Features(const Prepared& series, LeftOut left_out = 0);

  /// Steps count from 0, and must rise from call to call.
  Frame next(int step, std::span<float, feature_count> row);

  [[nodiscard]] const Records& records() const { return records_; }
  [[nodiscard]] const LinearErrors& errors() const { return linear_[0]; }

 private:
  using Row = Records::Row;
  void records_at(int step, std::array<Row, record_count>& errors) const;
  [[nodiscard]] Frame frame_of(const Row& values, const std::array<Row, record_count>& errors, double start,
                               Row& weights) const;

  const Prepared& series_;
  Records records_;
  std::array<LinearErrors, 2> linear_;
  ContextMaker context_;
  Row applies_{};
  double least_spread_;
  double start_level_;
  double range_;
};

}  // namespace nonstat::forecast_detail
