#pragma once
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// Minima and roots. A function may return NaN or infinity where it is undefined; a minimiser backs away from there.
/// Steps for differences assume parameters of about unit size.
namespace nonstat {

using Objective = std::function<double(std::span<const double> x)>;
using Gradient = std::function<void(std::span<const double> x, std::span<double> gradient)>;

struct MinimiseOptions {
  std::vector<double> lower;  ///< Empty: no bounds. An entry may be infinite.
  std::vector<double> upper;
  /// Called only at the point that the objective has just been called at. Unset: differences, within the bounds.
  Gradient gradient = nullptr;
  bool central_differences = true;   ///< Forward ones cost half as much, and give about half the digits.
  double gradient_tolerance = 1e-6;  ///< Stop when no entry of the projected gradient is larger,
  double value_tolerance = 1e-11;    ///< or when two iterations gain less than this times max(1, |value|).
  int most_iterations = 200;
};

struct Minimum {
  std::vector<double> x;
  double value;  ///< Never above the value at the start. Infinite only if the objective is undefined there.
  bool converged;
  int evaluations;
};

/// A local minimum within a box, by L-BFGS-B (Byrd, Lu, Nocedal and Zhu 1995). `start` is moved into the box.
[[nodiscard]] Minimum minimise(const Objective& objective, std::vector<double> start,
                               const MinimiseOptions& options = {});

struct ScalarMinimum {
  double x;
  double value;
};

/// A local minimum on [low, high] by Brent's method, to a relative `tolerance` of no less than 3e-8.
[[nodiscard]] ScalarMinimum minimise_scalar(const std::function<double(double)>& function, double low, double high,
                                            double tolerance = 3e-8);

/// A root on [low, high] by TOMS 748, or nothing if the function has the same sign at both ends.
[[nodiscard]] std::optional<double> find_root(const std::function<double(double)>& function, double low, double high,
                                              double tolerance = 1e-12);

/// Second derivatives by central differences with steps of `step` max(1, |x|), in p² + p + 1 evaluations.
[[nodiscard]] Matrix numerical_hessian(const Objective& objective, std::span<const double> x, double step = 1e-4);

}  // namespace nonstat
