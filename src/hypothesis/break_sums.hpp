#pragma once
#include <optional>
#include <span>
#include <vector>

#include "nonstat/hypothesis/unit_root.hpp"

namespace nonstat::inline hypothesis_detail {

/// Adds a break at every date to a regression, in one pass from the last row to the first. With the other columns made
/// orthonormal, their products with the step 1(t > b) are tail sums, and those with the ramp (t - b) 1(t > b) are sums
/// of tail sums. A row holds `fixed` orthonormal regressors and then two targets that are orthogonal to them.
class BreakSums {
 public:
  /// What the break's columns explain of the targets' cross products.
  struct Explained {
    double first;
    double cross;
    double second;
  };

  explicit BreakSums(std::size_t fixed) : fixed_(fixed), step_(fixed + 2), ramp_(fixed + 2) {}

  /// Moves the break to just before the next earlier slot, whose row is given; an empty row is a gap.
  void move_back(std::span<const double> row) {
    if (!row.empty()) ++count_;
    for (std::size_t j = 0; j < row.size(); ++j) step_[j] += row[j];
    for (std::size_t j = 0; j < step_.size(); ++j) ramp_[j] += step_[j];
    ramp_squares_ += 2 * ramp_sum_ + count_;
    ramp_sum_ += count_;
  }

  /// Nothing if the regressors already span a column of the break.
  [[nodiscard]] std::optional<Explained> explained(Break kind) const {
    double steps = count_, ramps = ramp_squares_, mixed = ramp_sum_;
    for (std::size_t j = 0; j < fixed_; ++j) {
      steps -= step_[j] * step_[j];
      ramps -= ramp_[j] * ramp_[j];
      mixed -= step_[j] * ramp_[j];
    }
    constexpr double spanned = 1e-9;
    Explained sum{};
    const auto add = [&](double first, double second, double norm) {
      const double weight = 1 / norm;
      sum = {sum.first + first * first * weight, sum.cross + first * second * weight,
             sum.second + second * second * weight};
    };
    double overlap = 0;
    if (kind != Break::slope) {
      if (steps <= spanned * count_) return std::nullopt;
      add(step_[fixed_], step_[fixed_ + 1], steps);
    }
    if (kind == Break::level) return sum;
    if (kind == Break::both) overlap = mixed / steps;
    ramps -= overlap * mixed;
    if (ramps <= spanned * ramp_squares_) return std::nullopt;
    add(ramp_[fixed_] - overlap * step_[fixed_], ramp_[fixed_ + 1] - overlap * step_[fixed_ + 1], ramps);
    return sum;
  }

 private:
  std::size_t fixed_;
  std::vector<double> step_;
  std::vector<double> ramp_;
  double count_ = 0;
  double ramp_sum_ = 0;
  double ramp_squares_ = 0;
};

}  // namespace nonstat::inline hypothesis_detail
