#include "model/local/filter.hpp"

namespace nonstat::inline model_detail {
namespace {

std::vector<double> all_controls(std::span<const Curve* const> curves) {
  std::vector<double> controls;
  for (const Curve* curve : curves) controls.insert(controls.end(), curve->controls.begin(), curve->controls.end());
  return controls;
}

}  // namespace

KnownFilter::KnownFilter(const LocalProcess& process, const Stretch& stretch, std::size_t steps, const Gaps* gaps,
                         bool stationary_start)
    : shape(process.curves()),
      controls(all_controls(shape)),
      modes(process.d ? Modes(steps, Resolution::fine) : Modes()),
      filter({shape, static_cast<int>(process.ar.size()), static_cast<int>(process.ma.size()), controls.data(), modes,
              stretch, arena},
             modes, gaps, process.differences, stationary_start, arena) {}

}  // namespace nonstat::inline model_detail
