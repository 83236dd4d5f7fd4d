#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "model/fitting/regression_sample.hpp"
#include "model/fitting/surface.hpp"
#include "model/local/modes.hpp"
#include "nonstat/model/local_process.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::inline model_detail {

/// A likelihood over the curves of one shape. Its own parameters are the control points in the order of
/// LocalProcess::curves(). Those of sigma are logarithms of their ratio to the first, which is concentrated out.
class CurveSurface : public Surface {
 public:
  CurveSurface(const RegressionSample& sample, LocalProcess shape);
  CurveSurface(const CurveSurface&) = delete;
  CurveSurface& operator=(const CurveSurface&) = delete;

  [[nodiscard]] const RegressionSample& sample() const { return sample_; }
  [[nodiscard]] const LocalProcess& shape() const { return shape_; }
  [[nodiscard]] std::span<const Curve* const> curves() const { return curves_; }
  [[nodiscard]] double observations() const override { return static_cast<double>(sample_.observations()); }
  [[nodiscard]] int own_parameters() const override { return static_cast<int>(bounds_.size()); }
  [[nodiscard]] std::pair<double, double> bounds(int parameter) const override { return bounds_[parameter]; }
  /// The place of sigma's first control point.
  [[nodiscard]] int sigma_place() const {
    return own_parameters() + 1 - static_cast<int>(shape_.sigma.controls.size());
  }

  [[nodiscard]] LocalProcess process(const Point& point) const;
  /// The own parameters that come nearest to a process, whose curves may have other forms and orders.
  [[nodiscard]] Point point_near(const LocalProcess& other) const;
  /// Whether the process is valid wherever a filter evaluates it.
  [[nodiscard]] bool valid(const Point& point) const;

  template <class V>
  void to_controls(const V* parameters, V* controls) const {
    std::copy_n(parameters, sigma_place(), controls);
    controls[sigma_place()] = broadcast<V>(1);
    for (int i = sigma_place(); i < own_parameters(); ++i) {
      V value = parameters[i];
      for (int lane = 0; lane < width_of<V>; ++lane) scalars(&value)[lane] = std::exp(scalars(&value)[lane]);
      controls[i + 1] = value;
    }
  }

 private:
  const RegressionSample& sample_;
  LocalProcess shape_;
  std::vector<const Curve*> curves_;
  std::vector<std::pair<double, double>> bounds_;
  bool bounds_suffice_ = true;
};

/// The likelihood by the Kalman filter, with gaps and with the regression's coefficients in the point.
class FilterSurface final : public CurveSurface {
 public:
  FilterSurface(const RegressionSample& sample, LocalProcess shape, Resolution resolution);
  void score(const Point& point, Score& result) const override;

 private:
  Modes modes_;
};

/// The periodograms of a sample: one of the whole, or tapered ones of overlapping blocks.
struct Periodograms {
  Periodograms(std::span<const double> series, bool in_blocks);

  std::vector<double> centres;  ///< The u of each block.
  Matrix power;                 ///< A row for each frequency, a column for each block.
  std::vector<double> cosines;  ///< Of each frequency's angle.
  std::vector<double> sines;
  std::vector<double> log_differences;  ///< log |1 - exp(i angle)|²
};

/// Whittle's approximation, summed over blocks (Dahlhaus 1997). The regression stays at its least-squares fit.
class WhittleSurface final : public CurveSurface {
 public:
  WhittleSurface(const RegressionSample& sample, LocalProcess shape, const Periodograms& periodograms)
      : CurveSurface(sample, std::move(shape)), periodograms_(periodograms) {}
  void score(const Point& point, Score& result) const override;

 private:
  const Periodograms& periodograms_;
};

}  // namespace nonstat::inline model_detail
