#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/numeric/matrix.hpp"

namespace nonstat {

/// Shapes of covariance, as functions of r = distance / range. Each is multiplied by its sill.
enum class Family {
  white,        ///< 1 for a point with itself: noise, or a nugget.
  exponential,  ///< exp(-r)
  matern,       ///< 2 (r/2)^ν K_ν(r) / Γ(ν), as in gstat and fields. ν = 3/2 gives (1 + r) exp(-r).
  gaussian,     ///< exp(-r²)
  spherical,    ///< 1 - 3r/2 + r³/2 up to r = 1
  periodic,     ///< exp(-r) cos(2π distance / period), or a mean of harmonics k with weights 1/k².
  power_law,    ///< Spectrum (2 sin(ω/2))^-2d on the steps of a series. Flicker noise has d = 1/2.
  arma,         ///< On the steps of a series. The sill is the innovation variance.
  linear,       ///< -r/2: a random walk.
  cubic,        ///< r³/12: an integrated random walk, or a cubic spline.
  thin_plate,   ///< r² log r
  function,     ///< Term::function of the distance.
};

/// One part of a covariance. A sill, range or d that is unset is estimated.
struct Term {
  Family family = Family::white;
  std::optional<double> sill = std::nullopt;
  /// For linear, cubic and thin-plate it is only the unit of distance, and unset means 1.
  std::optional<double> range = std::nullopt;
  std::optional<double> d = std::nullopt;
  double nu = 1.5;
  double period = 0;
  int harmonics = 1;
  Arma arma;
  std::function<double(double distance)> function = nullptr;

  [[nodiscard]] bool has_range() const;
  /// The degree of the polynomials that a generalized covariance leaves undefined, or -1 for an ordinary one.
  [[nodiscard]] int drift_degree() const;
};

/// A sum of independent terms.
struct Covariance {
  std::vector<Term> terms;

  [[nodiscard]] bool has(Family family) const;
  [[nodiscard]] bool complete() const;  ///< Nothing is left to estimate.
  [[nodiscard]] int drift_degree() const;
  [[nodiscard]] double white() const;  ///< The sum of the white sills.
  /// The same with every sill that is set multiplied by `factor`.
  [[nodiscard]] Covariance scaled(double factor) const;
  /// Throws UsageError for a parameter outside its domain.
  void validate() const;
  /// Text that parse_covariance reads.
  [[nodiscard]] std::string text() const;
};

/// Reads text such as "matern(sill=2, range=10) + white(0.1)". Values without names are the sill, then the range.
/// Throws UsageError.
[[nodiscard]] Covariance parse_covariance(std::string_view text);

/// The covariance of a complete model between all rows of `points`. `step` is the step of a series. A generalized
/// covariance is made positive definite by adding a polynomial of its drift degree.
[[nodiscard]] Matrix covariance_matrix(const Covariance& covariance, const Matrix& points, double step = 1);

/// Half the variance of the difference between two points at each of the distances, white terms included.
[[nodiscard]] std::vector<double> semivariances(const Covariance& covariance, std::vector<double> distances,
                                                double step = 1);

}  // namespace nonstat
