#pragma once
#include <cmath>
#include <cstddef>
#include <vector>

#include "model/state_space/system.hpp"

namespace nonstat::inline model_detail {

/// The values present in one step, as scalar observations with independent noises (Koopman and Durbin 2000).
/// Taking them one at a time needs no matrix inverse, and makes gaps and the diffuse start simple.
class Observations {
 public:
  explicit Observations(const System& system);

  /// Throws InputError for an infinite value.
  void set(const Affine& map, const Matrix& data, std::size_t step) {
    if (only_value_changes_ && count_ == 1 && std::isfinite(data(step, 0))) {
      values_[0] = data(step, 0) - (map.offset.empty() ? 0 : map.offset[0]);
    } else {
      set_all(map, data, step);
    }
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const double* design(int i) const { return designs_.column(i).data(); }
  [[nodiscard]] double value(int i) const { return values_[i]; }
  [[nodiscard]] double variance(int i) const { return variances_[i]; }

 private:
  void set_all(const Affine& map, const Matrix& data, std::size_t step);

  const System& system_;
  bool only_value_changes_ = system_.constant() && system_.series == 1;
  int count_ = 0;
  std::vector<int> series_;
  Matrix designs_;
  std::vector<double> values_;
  std::vector<double> variances_;
  Matrix lower_;
};

}  // namespace nonstat::inline model_detail
