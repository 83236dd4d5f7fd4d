#pragma once
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "model/local/surfaces.hpp"
#include "nonstat/model/local.hpp"

namespace nonstat::inline model_detail {

/// What a search may change.
struct Freedom {
  bool orders = true;
  bool memory = true;  ///< Whether d is in the model.
  bool curves = true;
  /// The forms that are fixed. A name "ar" or "ma" also covers terms that the search adds.
  std::vector<Variation> fixed;
  int most_trials = 1000;
};

/// Gives the shape's curves their fixed forms, and adds the terms that those name if `may_add`.
/// Throws UsageError for a name that the shape lacks or a form out of range.
void apply_variations(LocalProcess& shape, const std::vector<Variation>& variations, bool may_add);

/// Looks for the orders and the forms of the curves, by rough fits.
///
/// The criterion is the deviance plus log n for each constant parameter, as in BIC. Variation costs 4 once, 3 for each
/// slope and 5 for each bend: it takes p < 0.01 to admit any, and then little more to say which curves share in it.
class ShapeSearch {
 public:
  struct Trial {
    LocalProcess process;
    Point point;
    double deviance;
    double criterion;
  };

  /// With `by_whittle`, gap-free samples and constant shapes are scored without the filter.
  ShapeSearch(const RegressionSample& sample, Freedom freedom, bool by_whittle);

  /// Fits the shape from the curves of `near`, or else from the Whittle estimates. Null if the sample cannot bear it.
  const Trial* fit(const LocalProcess& shape, const Trial* near);
  /// Moves from `shape` to better neighbours until there is none.
  void descend(const LocalProcess& shape);

  [[nodiscard]] const Trial& best() const;
  [[nodiscard]] const Periodograms& whole_periodogram();

 private:
  [[nodiscard]] double penalty(const LocalProcess& shape) const;
  [[nodiscard]] std::vector<LocalProcess> neighbours(const LocalProcess& centre) const;
  [[nodiscard]] std::vector<Point> whittle_starts(const LocalProcess& shape);

  const RegressionSample& sample_;
  Freedom freedom_;
  bool by_whittle_;
  double tail_factor_;
  std::optional<Periodograms> whole_;
  std::optional<Periodograms> blocks_;
  std::deque<Trial> trials_;
};

/// One whole difference if the best stationary ARFIMA model is at the edge of its region, else none.
[[nodiscard]] int choose_whole_differences(const History& history);

}  // namespace nonstat::inline model_detail
