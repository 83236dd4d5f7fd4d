#include <algorithm>
#include <limits>
#include <utility>

#include "model/local/surfaces.hpp"
#include "model/local/track.hpp"

namespace nonstat::inline model_detail {
namespace {

/// Sets the control points to the other curve's values where each has most weight.
void follow(Curve& curve, const Curve& other) {
  if (curve.degree == other.degree && curve.controls.size() == other.controls.size()) {
    curve = other;
  } else if (curve.constant()) {
    curve.controls[0] = (other.at(0) + 4 * other.at(0.5) + other.at(1)) / 6;
  } else {
    const auto last = static_cast<double>(curve.controls.size() - 1);
    for (std::size_t j = 0; j < curve.controls.size(); ++j) curve.controls[j] = other.at(static_cast<double>(j) / last);
  }
}

}  // namespace

CurveSurface::CurveSurface(const RegressionSample& sample, LocalProcess shape)
    : sample_(sample), shape_(std::move(shape)), curves_(std::as_const(shape_).curves()) {
  // A line is valid exactly if its ends are. A bent curve can be valid with control points that are not.
  const auto add = [&](const Curve& curve, double limit, bool alone) {
    const bool boxed = alone && curve.degree <= 1;
    bounds_suffice_ = bounds_suffice_ && boxed;
    for (std::size_t j = 0; j < curve.controls.size(); ++j) {
      const bool at_end = alone && (j == 0 || j + 1 == curve.controls.size());
      const double bound = boxed || at_end ? limit : std::numeric_limits<double>::infinity();
      bounds_.emplace_back(-bound, bound);
    }
  };
  for (const auto* factor : {&shape_.ar, &shape_.ma}) {
    for (const Curve& curve : *factor) add(curve, 0.9999, factor->size() == 1);
  }
  if (shape_.d) add(*shape_.d, largest_memory, true);
  bounds_.insert(bounds_.end(), shape_.sigma.controls.size() - 1, {-10, 10});
}

LocalProcess CurveSurface::process(const Point& point) const {
  Point controls(own_parameters() + 1);
  to_controls(point.data(), controls.data());
  LocalProcess result = shape_;
  for (const double* next = controls.data(); Curve * curve : result.curves()) {
    for (double& control : curve->controls) control = *next++;
  }
  return result;
}

Point CurveSurface::point_near(const LocalProcess& other) const {
  LocalProcess near = shape_;
  for (std::size_t j = 0; j < near.ar.size(); ++j) follow(near.ar[j], j < other.ar.size() ? other.ar[j] : Curve());
  for (std::size_t j = 0; j < near.ma.size(); ++j) follow(near.ma[j], j < other.ma.size() ? other.ma[j] : Curve());
  if (near.d) follow(*near.d, other.d.value_or(Curve()));
  follow(near.sigma, other.sigma);
  Point point;
  for (const Curve* curve : near.curves()) point.insert(point.end(), curve->controls.begin(), curve->controls.end());
  point.erase(point.begin() + sigma_place());
  for (int i = 0; i < own_parameters(); ++i) {
    if (i >= sigma_place()) point[i] = std::log(point[i] / near.sigma.controls[0]);
    point[i] = std::clamp(point[i], 0.9999 * bounds_[i].first, 0.9999 * bounds_[i].second);
  }
  for (int attempt = 1; !valid(point); ++attempt) {
    for (double& parameter : point) parameter *= attempt < 20 ? 0.9 : 0;
    if (attempt > 20) break;
  }
  return point;
}

bool CurveSurface::valid(const Point& point) const {
  if (bounds_suffice_) return true;
  const LocalProcess candidate = process(point);
  for (int knot = candidate.constant() ? 0 : track_intervals; knot >= 0; --knot) {
    if (candidate.fault_at(static_cast<double>(knot) / track_intervals) != nullptr) return false;
  }
  return true;
}

}  // namespace nonstat::inline model_detail
