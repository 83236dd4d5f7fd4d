#include "model/state_space/observations.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"

namespace nonstat::inline model_detail {

Observations::Observations(const System& system)
    : system_(system),
      series_(system.series),
      designs_(system.states, system.series),
      values_(system.series),
      variances_(system.series),
      lower_(system.series, system.series) {}

// With H = L D L' for the series present, L⁻¹y has the noise D, and the same determinant.
void Observations::set_all(const Affine& map, const Matrix& data, std::size_t step) {
  const int p = system_.series;
  const auto noise = system_.observation_noise.at(step);
  count_ = 0;
  for (int s = 0; s < p; ++s) {
    if (std::isnan(data(step, s))) continue;
    if (std::isinf(data(step, s))) throw InputError("a value is infinite; make it a gap", step);
    const int i = count_++;
    series_[i] = s;
    values_[i] = data(step, s) - (map.offset.empty() ? 0 : map.offset[s]);
    variances_[i] = noise[s * p + s];
    for (int j = 0; j < system_.states; ++j) designs_(j, i) = map.matrix[j * p + s];
    for (int k = 0; k < i; ++k) {
      double shared = noise[s * p + series_[k]];
      for (int l = 0; l < k; ++l) shared -= lower_(i, l) * lower_(k, l) * variances_[l];
      const double factor = lower_(i, k) = variances_[k] > 0 ? shared / variances_[k] : 0;
      variances_[i] = std::max(0.0, variances_[i] - factor * shared);
      values_[i] -= factor * values_[k];
      for (int j = 0; j < system_.states; ++j) designs_(j, i) -= factor * designs_(j, k);
    }
  }
}

}  // namespace nonstat::inline model_detail
