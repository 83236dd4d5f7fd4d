#include "nonstat/covariance/wiener.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covariance/kernel.hpp"
#include "nonstat/numeric/toeplitz.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {

WienerEstimate wiener_estimate(Matrix covariance, const Matrix& cross, std::span<const double> prior,
                               std::span<const double> data, bool causal) {
  const std::size_t n = data.size();
  if (covariance.rows() != n || covariance.columns() != n || cross.rows() != n || cross.columns() != prior.size()) {
    throw InputError(
        fmt::format("{0} data and {1} targets need covariances of {0} by {0} and {0} by {1}", n, prior.size()));
  }
  require_no_gaps(data, "an estimate from a covariance matrix");
  const auto factor = Cholesky::of(std::move(covariance));
  if (!factor) throw NotPositive();
  const Matrix weights = factor->whiten(cross);
  const auto innovations = factor->whiten(data);
  WienerEstimate result;
  for (std::size_t i = 0; i < prior.size(); ++i) {
    const auto w = weights.column(i).first(causal ? std::min(i + 1, n) : n);
    if (!(dot(w, w) <= prior[i] * (1 + 1e-6))) {
      throw InputError(fmt::format(
          "the covariance is not positive: the data explain more than the variance {} of target {}; check `cross`",
          prior[i], i + 1));
    }
    result.estimates.push_back(dot(w, innovations));
    result.variances.push_back(std::max(prior[i] - dot(w, w), 0.0));
  }
  return result;
}

WienerFilter wiener_filter(std::span<const double> input, std::span<const double> output, int past, int future) {
  const std::size_t n = input.size();
  if (output.size() != n || past < 0 || future < 0 || 2 * (std::size_t{1} + past + future) > n) {
    throw InputError(
        fmt::format("a filter of {} past and {} future values needs two series of one length, twice as long as it; "
                    "they have {} and {} values",
                    past, future, n, output.size()));
  }
  for (const auto series : {input, output}) require_no_gaps(series, "a Wiener filter");
  const Deviations x = testable_deviations(input, Trend::constant, 2), y = deviations(output);
  std::vector<double> cross;
  for (int lag = -future; lag <= past; ++lag) {
    cross.push_back(dot(std::span(y.values).subspan(std::max(lag, 0)), std::span(x.values).subspan(std::max(-lag, 0))));
  }
  auto weights = solve_toeplitz(lagged_products(x.values, past + future), cross);
  if (!weights) throw NotPositive();
  const double unexplained = std::max(y.sum_of_squares - dot(*weights, cross), 0.0);
  WienerFilter filter{std::move(*weights), y.level, unexplained / (n - cross.size() - 1) * y.unit * y.unit};
  for (double& weight : filter.weights) {
    weight *= y.unit / x.unit;
    filter.intercept -= weight * x.level;
  }
  return filter;
}

SequentialLeastSquares::SequentialLeastSquares(std::size_t p, double prior) : triangle_(p + 1, p + 1) {
  for (std::size_t i = 0; i < p; ++i) triangle_(i, i) = 1 / prior;
}

void SequentialLeastSquares::add(std::vector<double> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] == 0) continue;
    const auto kept = triangle_.column(i);
    const double length = std::hypot(kept[i], row[i]), cosine = kept[i] / length, sine = row[i] / length;
    for (std::size_t j = i; j < row.size(); ++j) {
      const double old = kept[j];
      kept[j] = cosine * old + sine * row[j];
      row[j] = cosine * row[j] - sine * old;
    }
  }
}

double SequentialLeastSquares::residual_sum_of_squares() const {
  return std::pow(triangle_(triangle_.rows() - 1, triangle_.rows() - 1), 2);
}

SequentialLeastSquares::Combination SequentialLeastSquares::combination(std::vector<double> f) const {
  const std::size_t p = f.size();
  Combination result{0, 0};
  for (std::size_t i = 0; i < p; ++i) {
    const double w = f[i] / triangle_(i, i);
    for (std::size_t j = i + 1; j < p; ++j) f[j] -= w * triangle_(j, i);
    result.estimate += w * triangle_(p, i);
    result.variance += w * w;
  }
  return result;
}

}  // namespace nonstat
