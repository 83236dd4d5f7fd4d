#pragma once
#include <optional>
#include <span>
#include <vector>

#include "nonstat/covariance/covariance.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/numeric/threads.hpp"
#include "nonstat/series/series.hpp"

/// Points are the rows of a matrix with one to three columns.
namespace nonstat {

struct KrigeOptions {
  /// Its white term is the nugget. Unset: exponential, spherical or Matérn, with a nugget, by restricted likelihood.
  std::optional<Covariance> covariance = std::nullopt;
  /// If `covariance` is unset, these hold for whichever family is chosen.
  std::optional<double> sill = std::nullopt, range = std::nullopt, nugget = std::nullopt;
  /// The degree of the polynomial drift, 0 to 2. Unset: 0, which is ordinary kriging, unless the covariance needs 1.
  std::optional<int> drift = std::nullopt;
  std::optional<double> mean = std::nullopt;  ///< A known mean, for simple kriging.
  /// The columns are longitude and latitude in degrees. Distances are then chords of the Earth, in kilometres.
  bool geographic = false;
  std::optional<int> neighbours = std::nullopt;  ///< Unset: all points up to 5000, and 64 beyond.
  int simulations = 0;
  std::uint64_t seed = default_seed;
  bool leave_one_out = false;  ///< Estimate each datum from the others, in place of the targets.
  Execution execution;
};

/// Matheron's estimate, in bins of distance up to a third of the diameter. Empty bins are left out.
struct Variogram {
  std::vector<double> distances;
  std::vector<double> semivariances;
  std::vector<double> pairs;
};

/// How well each datum is estimated from the others.
struct CrossValidation {
  double rmse;
  double mean_square_standardised;  ///< Of each error over its standard deviation: near 1 if the model is right.
};

struct Kriged {
  std::vector<double> estimates;
  std::vector<double> variances;  ///< With the nugget. At a datum's own place the estimate is the datum and this is 0.
  Matrix simulations;             ///< A column for each conditional simulation.
  Covariance covariance;
  int drift = 0;  ///< -1 for a known mean.
  std::size_t neighbours = 0;
  bool converged = true;
  Variogram variogram;  ///< Of the residuals from the drift.
  Notices notices;
  std::optional<CrossValidation> cross_validation;  ///< With `leave_one_out`.
};

/// Simple, ordinary or universal kriging. Missing values are skipped, and values at one place are averaged.
/// Global kriging costs n³/3 + n² for each target, and local kriging k³/3 for each. Throws InputError.
[[nodiscard]] Kriged krige(const Matrix& points, std::span<const double> values, const Matrix& targets,
                           const KrigeOptions& options = {});

/// The model with a sill and range for its first term and a nugget, as far as those are given. If anything is left to
/// estimate it gets a nugget to estimate too; a model that is given in full has none unless one is named.
[[nodiscard]] Covariance kriging_covariance(Covariance model, std::optional<double> sill, std::optional<double> range,
                                            std::optional<double> nugget);

inline constexpr double most_grid_nodes = 2e7;

/// Targets that span the points' box, with counts[k] along coordinate k. The first coordinate runs fastest.
[[nodiscard]] Matrix grid_over(const Matrix& points, std::span<const int> counts);

/// Uses every pair of up to 1000 evenly taken points.
[[nodiscard]] Variogram empirical_variogram(const Matrix& points, std::span<const double> values,
                                            std::size_t bins = 15);

}  // namespace nonstat
