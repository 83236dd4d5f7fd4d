#include "nonstat/model/curve.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace nonstat {

// Control point j is the sum over k of C(j, k) / C(n, k) c[k].
Curve Curve::from_powers(std::span<const double> c) {
  const int n = static_cast<int>(c.size()) - 1;
  Curve curve{n, std::vector<double>(c.size())};
  for (int j = 0; j <= n; ++j) {
    double ratio = 1;
    for (int k = 0; k <= j; ++k) {
      curve.controls[j] += ratio * c[k];
      if (k < j) ratio *= static_cast<double>(j - k) / (n - k);
    }
  }
  return curve;
}

// c[k] is C(n, k) times the k-th forward difference of the control points.
std::vector<double> Curve::powers() const {
  std::vector<double> c = controls;
  double choices = 1;
  for (int k = 0; k <= degree; ++k) {
    for (int j = degree; j > k; --j) c[j] -= c[j - 1];
    c[k] *= choices;
    choices *= static_cast<double>(degree - k) / (k + 1);
  }
  return c;
}

double Curve::at(double u) const {
  std::array<double, most_curve_degree + 1> weights{};
  const double* first = controls.data() + basis(u, weights.data());
  return std::inner_product(first, first + degree + 1, weights.begin(), 0.0);
}

// The Cox-de Boor recursion, with the knots at whole numbers and repeated at the ends.
std::size_t Curve::basis(double u, double* weights) const {
  const int pieces = static_cast<int>(controls.size()) - degree;
  const double x = u * pieces;
  const int piece = static_cast<int>(std::clamp(x, 0.0, pieces - 1.0));
  weights[0] = 1;
  for (int order = 1; order <= degree; ++order) {
    double carried = 0;
    for (int j = 0; j < order; ++j) {
      const double right = std::min(piece + j + 1, pieces);
      const double left = std::max(piece + j + 1 - order, 0);
      const double share = weights[j] / (right - left);
      weights[j] = carried + (right - x) * share;
      carried = (x - left) * share;
    }
    weights[order] = carried;
  }
  return piece;
}

}  // namespace nonstat
