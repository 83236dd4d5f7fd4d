#pragma once
#include <cstddef>
#include <vector>

#include "model/state_space/system.hpp"

namespace nonstat {

/// The values present in one step, as scalar observations with independent noises (Koopman and Durbin 2000).
/// Taking them one at a time needs no matrix inverse, and makes gaps and the diffuse start simple.
class Observations {
 public:
  explicit Observations(const System& system);

  /// Throws InputError for an infinite value.
  void set(const Affine& map, const Matrix& data, std::size_t step);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const double* design(int i) const { return designs_.column(i).data(); }
  [[nodiscard]] double value(int i) const { return values_[i]; }
  [[nodiscard]] double variance(int i) const { return variances_[i]; }

 private:
  const System& system_;
  int count_ = 0;
  std::vector<int> series_;
  Matrix designs_;
  std::vector<double> values_;
  std::vector<double> variances_;
  Matrix lower_;
};

}  // namespace nonstat
