#pragma once
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/window.hpp"

namespace nonstat::inline hypothesis_detail {

enum class Criterion { aic, bic };

/// A regression by the Cholesky factor of its cross products. The columns are the deterministic terms, the lagged
/// changes, the lagged level and the response.
struct DickeyFullerFit {
  Matrix factor;  ///< Lower triangular.
  std::size_t rows;
  int terms;
  int lags;

  [[nodiscard]] std::size_t level() const { return terms + lags; }
  [[nodiscard]] std::size_t response() const { return terms + lags + 1; }
  [[nodiscard]] double residual_df() const { return static_cast<double>(rows - response()); }
  [[nodiscard]] double residual_squares() const;
  [[nodiscard]] double t_ratio() const;  ///< Of the lagged level.
  [[nodiscard]] std::vector<double> coefficients() const;
};

/// Regressions of y[t] - y[t-1] on deterministic terms, y[t-1] and earlier changes, over the rows that touch no gap.
/// The cross products of the lags follow from one another, so they cost O(n lags) and no design matrix is formed.
class DickeyFuller {
 public:
  /// `values` holds the series less any combination of the terms, and `original` shows the gaps.
  DickeyFuller(std::vector<double> values, std::span<const double> original, Trend trend);

  /// The lags, up to `most`, with the least criterion on the rows that they all can use.
  [[nodiscard]] int choose_lags(Criterion criterion, int most) const;
  /// Throws InputError if the lags leave too few rows or the fit is exact.
  [[nodiscard]] DickeyFullerFit fit(int lags) const;

  /// The stretches of t that can be rows.
  [[nodiscard]] std::vector<Window> rows(int lags) const;
  /// Writes the row's values in the order of the fit's columns.
  void write_row(std::size_t t, int lags, double* row) const;
  [[nodiscard]] std::span<const double> levels() const { return y_; }

 private:
  [[nodiscard]] std::size_t count_rows(int lags) const;
  [[nodiscard]] double time(std::size_t t) const { return static_cast<double>(t) - 0.5 * y_.size(); }
  [[nodiscard]] Matrix cross_products(int lags, int level_column, int first_lag_column) const;

  std::vector<double> y_;
  std::vector<double> change_;  ///< y[t] - y[t-1]
  std::vector<Window> runs_;    ///< Stretches without a gap.
  int terms_;
};

}  // namespace nonstat::inline hypothesis_detail
