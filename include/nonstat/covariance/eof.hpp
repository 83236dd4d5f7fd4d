#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/covariance/expansion.hpp"
#include "nonstat/numeric/threads.hpp"

/// Empirical orthogonal functions of a field, which has a row for each time and a column for each place. NaN is a gap.
namespace nonstat {

struct FillOptions {
  std::optional<std::size_t> rank = std::nullopt;  ///< Unset: the best at predicting a twentieth of the values.
  bool standardise = false;
  std::uint64_t seed = default_seed;
};

struct FillSummary {
  std::size_t gaps = 0, rank = 0;
  std::vector<double> ranks, errors;  ///< The ranks tried, and their root mean square errors on the values held out.
};

/// Fills the gaps in place from a fit of low rank (Beckers and Rixen 2003). Columns without a value stay as they are.
FillSummary fill_field(Matrix& field, const FillOptions& options = {});

struct EofOptions {
  std::optional<std::size_t> modes = std::nullopt;  ///< Unset: all, up to the rank.
  bool fewer_modes_allowed = false;                 ///< Stop at the rank instead of refusing.
  std::vector<double> weights;                      ///< W, such as areas. The data are scaled by its root.
  bool standardise = false;                         ///< Divide each column by its standard deviation.
  bool varimax = false;
  std::optional<std::size_t> fill_rank = std::nullopt;
  std::uint64_t seed = default_seed;
  Execution execution;
};

/// Each row of the field is mean + scale × (modes × its scores).
struct Eofs {
  /// The Karhunen-Loève expansion of the sample covariance. A column without a value is masked: its mean and
  /// modes are NaN, and its weight and duals are 0. Rotated modes keep their unit length but not their right angles.
  Expansion expansion;
  Matrix scores;  ///< A row for each time and a column for each mode.
  std::vector<double> mean, scale, weights;
  double total_variance = 0;
  std::vector<double> variance_fraction;
  /// North et al. (1982): λ √(2/n), where n is the effective number of rows by the scores' lag-1 correlation
  /// (Bretherton et al. 1999, equation 31). NaN after rotation.
  std::vector<double> eigenvalue_errors;
  FillSummary fill;
};

/// The leading modes of a complete field are found without copying it.
[[nodiscard]] Eofs eof(MatrixView field, const EofOptions& options = {});

/// The scores of new rows. A row with gaps gets its weighted least-squares scores, or NaN if they are undetermined.
[[nodiscard]] Matrix project_field(const Eofs& eofs, MatrixView field);

/// The field from the first modes: as many as `scores` has columns.
[[nodiscard]] Matrix reconstruct_field(const Eofs& eofs, const Matrix& scores);

/// cos(latitude), for latitudes in degrees.
[[nodiscard]] std::vector<double> area_weights(std::span<const double> latitudes);

/// The rotation R that gives `loadings` R the greatest variance of squares, with rows normalised (Kaiser 1958).
[[nodiscard]] Matrix varimax_rotation(Matrix loadings);

}  // namespace nonstat
