#pragma once
#include <cstddef>
#include <vector>

namespace nonstat::inline model_detail {

/// How closely the modes follow long memory: the spacing of their rates on a log scale.
enum class Resolution {
  rough,  ///< Autocovariances to about 1e-3, for comparing models.
  fine,   ///< To about 1e-5.
};

/// Long memory as a sum of exponentials, which makes it a Markov process with O(log n) states.
///
/// The weights of (1 - B)^-d are psi[j] = sin(pi d)/pi ∫ exp(-s j) (exp(s) - 1)^-d ds. The trapezoid rule in log s
/// gives psi[j] = Σ w[k] decay[k]^(j-1), where only the w depend on d. The first mode has no memory and makes psi[1]
/// exact. The last is a random constant, which stands for all that is slower than the series is long.
class Modes {
 public:
  Modes() = default;  ///< None: short memory.
  Modes(std::size_t length, Resolution resolution);

  [[nodiscard]] int count() const { return static_cast<int>(decays_.size()); }
  [[nodiscard]] const std::vector<double>& decays() const { return decays_; }
  /// Writes w[k] to out[k * stride].
  void weights(double d, double* out, int stride) const;

 private:
  [[nodiscard]] double slow_variance(double d) const;

  double spacing_ = 0;
  double slowest_ = 0;
  std::vector<double> decays_;
  std::vector<double> scales_;  ///< w[k] = sin(pi d)/pi scales[k] exp(-d logs[k])
  std::vector<double> logs_;
  int slower_ = 0;
  std::vector<double> crossings_;  ///< For each kept mode and each of the `slower_` ones that are not.
};

}  // namespace nonstat::inline model_detail
