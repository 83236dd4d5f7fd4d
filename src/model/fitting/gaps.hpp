#pragma once
#include <cstddef>
#include <span>
#include <vector>

namespace nonstat::inline model_detail {

/// All that the Kalman filter needs to know of where the gaps lie. None of it depends on the coefficients.
///
/// Gaps are filled with anything, and the series is differenced by δ(B). With m the true value less the filling, the
/// result is w[t] - Σ δ[j] m[t-j]. So an m joins the state for as long as a difference reaches back to it.
/// One among the start-up values has a flat prior, and takes up the first observation that bears on it.
class Gaps {
 public:
  /// The weight of one of the state's places for an m.
  struct Loading {
    int place;
    double weight;
  };
  /// An observation that only serves to fix a flat prior, with the gain on each place (Koopman 1997).
  struct DiffuseStep {
    std::size_t step;
    std::vector<double> gain;
  };

  /// `absent` marks the slots of the undifferenced series. Steps count from the end of the start-up.
  Gaps(const std::vector<bool>& absent, std::span<const double> difference);

  [[nodiscard]] int places() const { return places_; }
  [[nodiscard]] bool absent(std::size_t step) const { return place_[step + start_up_] >= 0; }
  /// Where the m of an absent step goes.
  [[nodiscard]] int place(std::size_t step) const { return place_[step + start_up_]; }
  /// Whether any m is within reach at this step.
  [[nodiscard]] bool in_reach(std::size_t step) const { return in_reach_[step]; }
  /// Writes the step's weights on earlier m, at most places() of them, and gives their number.
  int loadings(std::size_t step, Loading* out) const;

  [[nodiscard]] const std::vector<DiffuseStep>& diffuse_steps() const { return diffuse_steps_; }
  /// The absent steps whose value the data before them leave wholly open.
  [[nodiscard]] const std::vector<std::size_t>& undetermined_steps() const { return undetermined_steps_; }
  /// The number of steps that count in the likelihood.
  [[nodiscard]] std::size_t observations() const { return observations_; }

 private:
  void resolve_start(int unknowns);

  std::vector<std::pair<std::size_t, double>> difference_;  ///< The non-zero δ[j] for j > 0.
  std::size_t start_up_;
  std::vector<int> place_;  ///< By slot; -1 where present.
  std::vector<bool> in_reach_;
  int places_ = 0;
  std::vector<DiffuseStep> diffuse_steps_;
  std::vector<std::size_t> undetermined_steps_;
  std::size_t observations_ = 0;
};

/// Replaces `count` inputs of a filter that takes gaps by their innovations, and writes the variances of those.
/// A step that does not count in the likelihood gives 0 with variance 1.
template <class Filter, class V>
void run_steps(Filter& filter, int count, V* values, V* variances) {
  for (int t = 0; t < count; ++t) {
    if (filter.step(values[t], variances[t])) continue;
    values[t] = V{};
    variances[t] = V{} + 1;
  }
}

}  // namespace nonstat::inline model_detail
