#pragma once
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "forecast/prepared.hpp"

namespace nonstat::forecast_detail {

inline constexpr int predictor_count = 79;

/// A predictor's errors at one distance ahead, averaged over past origins in several ways.
enum Record {
  recent_error,   ///< Mean absolute, over the latest origins.
  overall_error,  ///< Over many.
  phase_error,    ///< Over those at the same phase of the main cycle as now.
  long_error,     ///< At the same phase of the longer cycle, or a whole number of years ago.
  recent_bias,    ///< The recent mean error, with its sign.
  record_count
};

/// Where a predictor writes its forecasts from one origin.
struct Path {
  int origin;                ///< The number of values that it may know.
  std::span<double> values;  ///< There is room after them, up to a multiple of 8.
};

/// Collects each predictor's forecast, and its records from replaying it at past origins.
///
/// The origins are dense near the present and thin out backwards. They do not depend on the horizon, and a record pools
/// only the distances up to its own, so no step does.
class Records {
 public:
  using Row = std::array<double, predictor_count>;

  explicit Records(const Prepared& series);

  /// The past origins, earliest first, and last the present. A predictor fills them all and then calls `enter`.
  [[nodiscard]] std::span<const Path> paths() const { return paths_; }
  /// Takes the paths as forecasts of the view's adjusted values, and spoils them.
  void enter(std::string_view name, const View& view);
  /// Holds the place of a predictor that does not apply to this series.
  void skip(int count = 1);

  /// Enters the predictor that `predict(origin, path)` is, or skips it.
  template <class Predict>
  void add(std::string_view name, const View& view, bool applies, Predict predict) {
    if (!applies) return skip();
    for (const Path& path : paths_) predict(path.origin, path.values);
    enter(name, view);
  }

  /// Pools the records, after the last predictor.
  void finish();

  /// The longest distance that was replayed, or would be with a longer horizon.
  [[nodiscard]] int reach() const { return reach_; }
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }  ///< Empty for one skipped.
  /// Steps count from 0.
  [[nodiscard]] double forecast(int predictor, int step) const { return forecasts_[predictor * stride_ + step]; }
  [[nodiscard]] const Row& at(Record record, int step) const { return pooled_[record][step]; }
  /// About how many errors the overall record rests on.
  [[nodiscard]] double evidence(int step) const { return evidence_[step]; }

 private:
  void weigh_origins(std::span<const int> ages);
  /// A replay across a great step, such as a reset, is one that every predictor gets wrong. It weighs little.
  void discount_upheavals();

  const Prepared& series_;
  int reach_;
  int replayed_;
  std::size_t stride_;
  Values buffer_;  ///< The paths, each padded to whole vectors. The next four are laid out like it.
  Values scaled_;
  Values targets_;
  Values tempered_;
  std::array<Values, recent_bias> weights_;
  std::vector<Path> paths_;
  std::vector<std::string_view> names_;
  Values forecasts_;
  Values sums_;  ///< Of the latest predictor: by record, then by step.
  std::array<std::vector<Row>, record_count> pooled_;
  Values evidence_;
};

}  // namespace nonstat::forecast_detail
