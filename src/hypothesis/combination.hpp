#pragma once
#include <algorithm>
#include <cmath>
#include <numbers>

namespace nonstat::inline hypothesis_detail {

/// Joins p-values of any dependence: the mean of cot(pi p) is nearly Cauchy in its upper tail.
/// Liu and Xie (2020), JASA 115. Each p is held below 0.9, or one near 1 would cancel any evidence in the others.
class CauchyCombination {
 public:
  void add(double p_value, double weight = 1) {
    sum_ += weight / std::tan(std::numbers::pi * std::clamp(p_value, 1e-300, 0.9));
    weight_ += weight;
  }
  [[nodiscard]] bool empty() const { return weight_ == 0; }
  [[nodiscard]] double statistic() const { return sum_ / weight_; }
  [[nodiscard]] double p_value() const { return std::atan2(1.0, statistic()) / std::numbers::pi; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

}  // namespace nonstat::inline hypothesis_detail
