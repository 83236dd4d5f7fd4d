#pragma once
#include <span>
#include <string>
#include <vector>

#include "nonstat/forecast/combined.hpp"
#include "nonstat/series/series.hpp"

/// What regressors do to a series. Their effect is taken out of the history, the rest is forecast, and it is put back.
namespace nonstat {

struct Effect {
  std::string name;
  std::vector<double> values;  ///< For each step of the history and the horizon, on the scale of the `Effects`.
};

struct Effects {
  enum class Form {
    amounts,    ///< They add to y.
    logarithm,  ///< They add to log(y + offset).
    counts,     ///< They add to the mean of small counts, which is `offset` without them. The variance grows with the
                ///< mean.
  };
  Form form = Form::amounts;
  double offset = 0;
  double largest = 0;  ///< The greatest past effect. Beyond it, one on the logarithm goes on in a straight line.
  std::vector<Effect> parts;
  std::vector<double> total;  ///< Their sum. Empty if no regressor has an effect.
  /// For each step of the horizon, the variance of the total's error against its recent values.
  std::vector<double> variance;
  /// For each step, whether a flag is set under which the series has always been zero.
  std::vector<bool> closed;
  /// For each step of the history, whether a regressor that matters is missing. Empty if none is.
  std::vector<bool> unknown;
  bool has_flags = false;
  Notices notices;

  /// The history without the effects. Closed and unknown steps are gaps.
  [[nodiscard]] std::vector<double> removed_from(std::span<const double> values) const;
  /// The reverse, for a step counted from the start of the history.
  [[nodiscard]] double restored(double rest, std::size_t step) const;
  /// The same for the quantiles of a step to come, which are widened by the effect's error.
  void restore(Knots& knots, std::size_t step, std::size_t history) const;
};

/// A penalised regression on each regressor, on its bends, its delays and its products with the time of day. Each group
/// of terms is shrunk by the evidence for it, and the whole by how well it foretold stretches that it was not fitted
/// to. The regressors start with the values, and must be known over the horizon. O(n terms²).
[[nodiscard]] Effects estimate_effects(const CombinedInput& input, std::span<const Regressor> regressors, int horizon);

}  // namespace nonstat
