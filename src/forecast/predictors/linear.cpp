#include <algorithm>

#include "forecast/predictors/predictors.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {

void enter_linear(std::string_view name, const View& view, std::span<const double> forecast, const LinearErrors& errors,
                  Records& records) {
  const auto paths = records.paths();
  const int n = paths.back().origin, first = n - static_cast<int>(errors.residuals.size());
  std::ranges::copy(forecast, paths.back().values.begin());
  // Zeros before the weights let a whole vector of steps take each shock.
  constexpr int block = 8;
  const int longest = static_cast<int>(paths.front().values.size());
  Values psi(longest + 2 * block), values(view.adjusted.begin() + paths.front().origin, view.adjusted.end());
  std::copy_n(errors.psi.begin(), longest, psi.begin() + block);
  values.resize(values.size() + block);
  run_on_lanes(block, [&]<class V>() {
    for (const Path& path : paths.first(paths.size() - 1)) {
      const int length = static_cast<int>(path.values.size());
      const double* shocks = &errors.residuals[path.origin - first];
      for (int h = 0; h < length; h += width_of<V>) {
        V even = load<V>(&values[path.origin - paths.front().origin + h]), odd{};
        const int count = std::min(length, h + width_of<V>);
        for (int j = 0; j < count; j += 2) {
          even -= shocks[j] * load<V>(&psi[block + h - j]);
          if (j + 1 < count) odd += shocks[j + 1] * load<V>(&psi[block + h - j - 1]);
        }
        store(path.values.data() + h, even - odd);
      }
    }
  });
  records.enter(name, view);
}

}  // namespace nonstat::forecast_detail
