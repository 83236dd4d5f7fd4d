#include <limits>

#include "model/fitting/lane_pass.hpp"
#include "model/local/filter.hpp"
#include "model/local/surfaces.hpp"

namespace nonstat::inline model_detail {

FilterSurface::FilterSurface(const RegressionSample& sample, LocalProcess shape, Resolution resolution)
    : CurveSurface(sample, std::move(shape)),
      modes_(this->shape().d ? Modes(sample.series().size(), resolution) : Modes()) {}

void FilterSurface::score(const Point& point, Score& result) const {
  result.deviance = std::numeric_limits<double>::infinity();
  if (!valid(point)) return;
  const int k = own_parameters();
  const auto size = static_cast<int>(point.size());
  const Point nudges(k, -1e-6);
  const int differences = shape().differences;
  const Stretch stretch{static_cast<double>(sample().series().size() + differences), differences + 1.0};
  const Gaps* gaps = sample().gaps() ? &*sample().gaps() : nullptr;

  Arena arena;
  Sums sums{};
  const FlushDenormals flush;
  run_on_lanes(size + 1, [&]<class V>() {
    const auto make = [&](const V* parameters) {
      V* controls = arena.uninitialised<V>(k + 1);
      to_controls(parameters, controls);
      const Track<V> track(curves(), static_cast<int>(shape().ar.size()), static_cast<int>(shape().ma.size()), controls,
                           modes_, stretch, arena);
      return LocalFilter<V>(track, modes_, gaps, differences, true, arena);
    };
    sums = LanePass<V, LocalFilter<V>>(sample(), point, nudges, {}, arena, make).run();
  });
  score_from(sums, nudges, size, observations(), result);
  // Gauss-Newton sees only half of what the data say about a variance.
  for (int i = sigma_place(); i < k; ++i) {
    for (int j = sigma_place(); j < k; ++j) result.curvature[i * size + j] *= 2;
  }
}

}  // namespace nonstat::inline model_detail
