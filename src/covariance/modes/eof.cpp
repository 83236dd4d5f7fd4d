#include "nonstat/covariance/eof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "covariance/modes/anomalies.hpp"
#include "covariance/modes/columns.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/series.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

/// Whether the field must be copied: to fill it, or because centring it within products would lose three digits.
bool needs_copy(const ColumnMoments& moments) {
  for (std::size_t j = 0; j < moments.means.size(); ++j) {
    if (!std::isfinite(moments.variances[j])) return true;
    if (moments.variances[j] > 0 && moments.means[j] * moments.means[j] > 1e7 * moments.variances[j]) return true;
  }
  return false;
}

/// A copy without gaps, less each column's first value, which `origins` receives. A masked column is zero.
Matrix completed(MatrixView field, const EofOptions& options, std::vector<double>& origins, FillSummary& summary) {
  Matrix copy(field.rows, field.columns);
  for (std::size_t j = 0; j < field.columns; ++j) {
    origins[j] = missing;
    for (std::size_t i = 0; i < field.rows; ++i) {
      if (std::abs(field(i, j)) > 1e150) {
        throw InputError(fmt::format("row {} of column {} is {}; remove or rescale it", i + 1, j + 1, field(i, j)));
      }
      if (std::isnan(origins[j])) origins[j] = field(i, j);
      copy(i, j) = field(i, j) - origins[j];
    }
  }
  summary = fill_field(copy, {options.fill_rank, options.standardise, options.seed});
  for (std::size_t j = 0; j < field.columns; ++j) {
    if (std::isnan(origins[j])) std::ranges::fill(copy.column(j), 0.0);
  }
  return copy;
}

/// Takes the modes from the singular vectors. A column of weight zero gets its regression on the scores.
void set_modes(Eofs& eofs, const Anomalies& y, const Svd& triplets, std::size_t count, double unit) {
  const std::size_t m = y.field.rows, p = y.field.columns;
  auto& [variances, modes, duals] = eofs.expansion;
  modes = duals = first_columns(triplets.right, count);
  eofs.scores = first_columns(triplets.left, count);
  for (std::size_t k = 0; k < count; ++k) {
    const double value = triplets.values[k] * unit;
    variances.push_back(value * value / static_cast<double>(m - 1));
    for (std::size_t j = 0; j < p; ++j) {
      const double root = std::sqrt(eofs.weights[j]);
      const auto term = [&](std::size_t i) { return (y.field(i, j) - y.means[j]) * eofs.scores(i, k); };
      duals(j, k) *= root;
      modes(j, k) = std::isnan(eofs.mean[j]) ? missing
                    : root > 0               ? modes(j, k) / root
                                             : sum_of(m, term) / (value * eofs.scale[j]);
    }
    mutable_view(eofs.scores.column(k)) *= value;
  }
}

/// Rotates the loadings, mode × √variance, so that the scores stay uncorrelated.
void rotate(Eofs& eofs) {
  auto& [variances, modes, duals] = eofs.expansion;
  const std::size_t count = variances.size();
  const Eigen::VectorXd deviations = view(variances).cwiseSqrt();
  const Matrix rotation = varimax_rotation(to_matrix(view(duals) * deviations.asDiagonal()));
  const Matrix forward = to_matrix(deviations.asDiagonal() * view(rotation));
  const Eigen::VectorXd lengths = view(forward).colwise().norm();
  std::vector<Eigen::Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Eigen::Index k) { return lengths[k]; });
  Matrix for_modes(count, count), for_scores(count, count);
  for (std::size_t k = 0; k < count; ++k) {
    const double size = lengths[order[k]];
    variances[k] = size * size;
    mutable_view(for_modes.column(k)) = view(forward).col(order[k]) / size;
    mutable_view(for_scores.column(k)) = view(rotation).col(order[k]).cwiseQuotient(deviations) * size;
  }
  modes = product(modes, for_modes);
  duals = product(duals, for_scores);
  eofs.scores = product(eofs.scores, for_scores);
}

double north_error(double variance, std::span<const double> scores) {
  const double square = std::pow(dot(scores, scores.subspan(1)) / dot(scores, scores), 2);
  const double effective = static_cast<double>(scores.size()) * (1 - square) / (1 + square);
  return variance * std::sqrt(2 / effective);
}

void finish(Eofs& eofs, bool rotated) {
  auto& [variances, modes, duals] = eofs.expansion;
  for (std::size_t k = 0; k < variances.size(); ++k) {
    const double sign = leading_sign(modes.column(k));
    for (Matrix* matrix : {&modes, &duals, &eofs.scores}) mutable_view(matrix->column(k)) *= sign;
    eofs.variance_fraction.push_back(variances[k] / eofs.total_variance);
    eofs.eigenvalue_errors.push_back(rotated ? missing : north_error(variances[k], eofs.scores.column(k)));
  }
}

void fit_row(const Eofs& eofs, MatrixView field, std::size_t row, Matrix& scores) {
  Matrix x(field.columns, scores.columns());
  std::vector<double> y(field.columns);
  for (std::size_t j = 0; j < field.columns; ++j) {
    if (std::isnan(field(row, j)) || eofs.weights[j] == 0) continue;
    const double root = std::sqrt(eofs.weights[j]);
    y[j] = root * (field(row, j) - eofs.mean[j]) / eofs.scale[j];
    for (std::size_t k = 0; k < x.columns(); ++k) x(j, k) = root * eofs.expansion.modes(j, k);
  }
  const LeastSquares fit = least_squares(std::move(x), y);
  for (std::size_t k = 0; k < scores.columns(); ++k)
    scores(row, k) = fit.dependent.empty() ? fit.coefficients[k] : missing;
}

}  // namespace

Eofs eof(MatrixView field, const EofOptions& options) {
  const std::size_t m = field.rows, p = field.columns;
  if (m < 2 || p == 0)
    throw InputError(fmt::format("the field has {} rows and {} columns; give at least 2 rows and a column", m, p));
  Eofs eofs{.mean = std::vector(p, 0.0), .scale = std::vector(p, 1.0), .weights = checked_weights(options.weights, p)};
  const auto required = options.fewer_modes_allowed ? std::nullopt : options.modes;
  require_rank(required, std::min(m - 1, p));
  ColumnMoments moments = column_moments(field);
  Matrix copy;
  if (needs_copy(moments)) {
    copy = completed(field, options, eofs.mean, eofs.fill);
    field = copy;
    moments = column_moments(field);
  }
  Anomalies y{field, moments.means, std::vector<double>(p)};
  for (std::size_t j = 0; j < p; ++j) {
    eofs.mean[j] += moments.means[j];
    if (std::isnan(eofs.mean[j])) eofs.weights[j] = 0;
    if (!(moments.variances[j] > 0)) continue;
    if (options.standardise) eofs.scale[j] = std::sqrt(moments.variances[j]);
    y.factors[j] = std::sqrt(eofs.weights[j]) / eofs.scale[j];
    eofs.total_variance += y.factors[j] * y.factors[j] * moments.variances[j];
  }
  if (eofs.total_variance == 0) require_rank(required, 0);
  const double unit = std::sqrt(eofs.total_variance);
  mutable_view(y.factors) /= unit;

  const Svd triplets = leading_svd(y, std::min({options.modes.value_or(p), m - 1, p}), options.execution);
  const std::size_t rank = count_above(triplets.values, negligible_singular_value);
  require_rank(required, rank);
  set_modes(eofs, y, triplets, rank, unit);
  if (options.varimax) rotate(eofs);
  finish(eofs, options.varimax);
  return eofs;
}

Matrix project_field(const Eofs& eofs, MatrixView field) {
  if (field.columns != eofs.mean.size()) {
    throw InputError(fmt::format("the new data have {} columns; give the field's {}", field.columns, eofs.mean.size()));
  }
  Matrix anomalies(field.rows, field.columns);
  for (std::size_t j = 0; j < field.columns; ++j) {
    if (eofs.weights[j] == 0) continue;
    for (std::size_t i = 0; i < field.rows; ++i) anomalies(i, j) = (field(i, j) - eofs.mean[j]) / eofs.scale[j];
  }
  Matrix scores = product(anomalies, eofs.expansion.duals);
  for (std::size_t i = 0; i < field.rows; ++i) {
    if (std::isnan(scores(i, 0))) fit_row(eofs, field, i, scores);
  }
  return scores;
}

Matrix reconstruct_field(const Eofs& eofs, const Matrix& scores) {
  const Matrix& modes = eofs.expansion.modes;
  require_rank(scores.columns(), modes.columns());
  Matrix field = product(scores, MatrixView(modes.data(), modes.rows(), scores.columns()).transposed());
  for (std::size_t j = 0; j < field.columns(); ++j) {
    for (double& value : field.column(j)) value = eofs.mean[j] + eofs.scale[j] * value;
  }
  return field;
}

std::vector<double> area_weights(std::span<const double> latitudes) {
  std::vector<double> weights;
  for (const double latitude : latitudes) {
    if (!(std::abs(latitude) <= 90)) {
      throw InputError(fmt::format("latitude {} is {}; give degrees from -90 to 90", weights.size() + 1, latitude));
    }
    weights.push_back(std::sin((90 - std::abs(latitude)) * std::numbers::pi / 180));  // Exactly 0 at a pole.
  }
  return weights;
}

// Each pair of columns is turned by its best angle in turn. With w = (x + iy)², that is a quarter of the argument of
// Σw² - (Σw)²/n (Nevels 1986).
Matrix varimax_rotation(Matrix loadings) {
  const Eigen::ArrayXd norms = view(loadings).rowwise().norm();
  const Eigen::Array<bool, Eigen::Dynamic, 1> used = norms > 1e-12 * norms.maxCoeff();
  view(loadings).array().colwise() *= used.select(norms.inverse(), 0.0);
  const auto n = static_cast<double>(used.count());
  Matrix rotation = identity(loadings.columns());
  const auto turn = [&](std::size_t a, std::size_t b) {
    const auto x = view(loadings.column(a)).array(), y = view(loadings.column(b)).array();
    const Eigen::ArrayXd u = x.square() - y.square(), v = 2 * x * y;
    const double sine = 2 * ((u * v).sum() - u.sum() * v.sum() / n);
    const double cosine = (u.square() - v.square()).sum() - (u.sum() * u.sum() - v.sum() * v.sum()) / n;
    if (std::abs(sine) < 1e-11 * n && cosine > -1e-11 * n) return false;
    const double angle = std::atan2(sine, cosine) / 4, c = std::cos(angle), s = std::sin(angle);
    for (Matrix* matrix : {&loadings, &rotation}) {
      const auto first = matrix->column(a), second = matrix->column(b);
      for (std::size_t i = 0; i < first.size(); ++i) {
        second[i] = c * second[i] - s * std::exchange(first[i], c * first[i] + s * second[i]);
      }
    }
    return true;
  };
  constexpr int most_sweeps = 1000;
  bool turned = true;
  for (int sweep = 0; turned && sweep < most_sweeps; ++sweep) {
    turned = false;
    for (std::size_t a = 0; a < loadings.columns(); ++a) {
      for (std::size_t b = a + 1; b < loadings.columns(); ++b) turned = turn(a, b) || turned;
    }
  }
  return rotation;
}

}  // namespace nonstat
