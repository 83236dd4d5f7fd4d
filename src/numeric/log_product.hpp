#pragma once
#include <cmath>
#include <utility>

namespace nonstat::inline numeric_detail {

/// The logarithm of a long product of positive factors, such as a determinant, with few calls of log. The product
/// moves into a sum of logarithms whenever it leaves [1 / limit, limit], before it can overflow.
class LogProduct {
 public:
  /// The limit must leave room for all that one call multiplies by.
  explicit LogProduct(double limit = 1e100) : most_(limit), least_(1 / limit) {}

  void multiply(double factor) {
    multiply(1, [factor](int) { return factor; });
  }

  /// By factor(0) to factor(count - 1), with one test of the range.
  template <class Factor>
  void multiply(int count, const Factor& factor) {
    double product = product_;
    for (int i = 0; i < count; ++i) product *= factor(i);
    if (product > most_ || product < least_) [[unlikely]]
      sum_ += std::log(std::exchange(product, 1));
    product_ = product;
  }

  [[nodiscard]] double value() const { return sum_ + std::log(product_); }

  /// Gives up the logarithms taken so far, for a caller who keeps a sum of its own.
  [[nodiscard]] double take_sum() { return std::exchange(sum_, 0); }

 private:
  double most_;
  double least_;
  double sum_ = 0;
  double product_ = 1;
};

}  // namespace nonstat::inline numeric_detail
