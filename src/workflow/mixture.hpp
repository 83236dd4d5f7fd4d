#pragma once
#include <span>
#include <vector>

#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// A component's law for one step: Student's t on the scale of its view, carried back to the user's.
///
/// The t is Wallace's (1959) closed-form map of a Gaussian, whose 95% points are within 1% of t's from 4 degrees of
/// freedom on and wider below.
class StepLaw {
 public:
  /// Above `bend` the transform is continued along its tangent: that the spread grows with the level is only known
  /// for levels like those seen, and trusting it far beyond is what makes upper bounds explode.
  StepLaw(const Component& component, std::int64_t slot, double location, double scale, double bend);

  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] double scale() const { return scale_; }
  /// The value that lies `t` scales from the location.
  [[nodiscard]] double value_at(double t) const;
  /// The quantile at the probability that a standard Gaussian has at `z`.
  [[nodiscard]] double quantile(double z) const;

  /// Moves the median that share of the way to `value`, on the scale of the view, counting two scales at most.
  void move_towards(double value, double share);

  struct Mass {
    double below;
    double density;
  };
  [[nodiscard]] Mass mass(double value) const;

 private:
  struct Mapped {
    double z;
    double slope;
  };
  /// A value on the scale of the view. NaN if the transform cannot take it.
  [[nodiscard]] Mapped map(double value) const;

  Transform transform_;
  double weight_;
  double df_;
  double location_;
  double scale_;
  double factor_ = 1;  ///< The season.
  double shift_ = 0;
  double bend_;
  double bend_z_ = 0;
  double bend_slope_ = 0;
};

/// The quantile of the weighted laws at the probability that a standard Gaussian has at `z`.
[[nodiscard]] double mixture_quantile(std::span<const StepLaw> laws, double z);

/// A component's pooled prediction, on the scale of its view.
struct PooledPrediction {
  std::vector<double> mean;
  std::vector<double> noise;  ///< The variance from innovations to come.
  std::vector<double> doubt;  ///< That from the estimates, and from the members' disagreement.
  std::vector<double> psi;
};

[[nodiscard]] PooledPrediction pool(const Forecaster& forecaster, const Component& component, int horizon);

struct StepMixture {
  double point;  ///< The weighted mean of the medians, moved to the nearer quartile if it is outside them.
  std::vector<StepLaw> laws;
};

/// The mixture for one step, from a prediction for each component.
[[nodiscard]] StepMixture step_mixture(const Forecaster& forecaster, std::span<const PooledPrediction> predictions,
                                       int step);

}  // namespace nonstat::inline workflow_detail
