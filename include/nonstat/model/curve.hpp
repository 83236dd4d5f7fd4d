#pragma once
#include <span>
#include <vector>

namespace nonstat {

inline constexpr int most_curve_degree = 8;

/// A function of u in [0, 1]: a B-spline with evenly spaced knots. With degree + 1 control points it is a polynomial,
/// in Bernstein's form. It stays between its least and greatest control point.
struct Curve {
  int degree = 0;
  std::vector<double> controls = {0};

  /// The polynomial c[0] + c[1] u + c[2] u² + ...
  [[nodiscard]] static Curve from_powers(std::span<const double> c);

  [[nodiscard]] bool constant() const { return controls.size() == 1; }
  [[nodiscard]] bool polynomial() const { return static_cast<int>(controls.size()) == degree + 1; }
  /// The coefficients of 1, u, u², ... of a polynomial.
  [[nodiscard]] std::vector<double> powers() const;
  /// Past 1, the last piece continues.
  [[nodiscard]] double at(double u) const;
  /// Writes the weights at u of degree + 1 consecutive control points, and gives the place of the first.
  std::size_t basis(double u, double* weights) const;
};

}  // namespace nonstat
