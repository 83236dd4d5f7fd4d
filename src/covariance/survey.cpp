#include "covariance/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "covariance/kernel.hpp"
#include "covariance/neighbours.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

using Key = std::array<double, 3>;

/// The coordinates for distances. Every way to write one place on the sphere gives the same numbers.
Matrix positions(const Matrix& coordinates, bool geographic, std::string_view what) {
  constexpr double radius = 6371.0088, radians = std::numbers::pi / 180;
  Matrix points = geographic ? Matrix(coordinates.rows(), 3) : coordinates;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t k = 0; k < coordinates.columns(); ++k) {
      if (std::abs(coordinates(i, k)) < 1e50) continue;
      throw InputError(
          fmt::format("{} {} has no usable coordinate {}; fill it in or remove the row", what, i + 1, k + 1));
    }
    if (!geographic) continue;
    const double latitude = coordinates(i, 1),
                 longitude = coordinates(i, 0) - 360 * std::floor(coordinates(i, 0) / 360);
    if (std::abs(latitude) > 90) {
      throw InputError(
          fmt::format("{} {} has the latitude {}; give the longitude first, then the latitude", what, i + 1, latitude));
    }
    const double ring = radius * std::sin((90 - std::abs(latitude)) * radians);
    points(i, 0) = ring * std::cos(longitude * radians);
    points(i, 1) = ring * std::sin(longitude * radians);
    points(i, 2) = radius * std::sin(latitude * radians);
  }
  return points;
}

Key key_of(const Matrix& points, std::size_t row) {
  Key key{};
  for (std::size_t k = 0; k < points.columns(); ++k) key[k] = points(row, k);
  return key;
}

/// The monomials up to `degree` in coordinates that are scaled to the box of `frame`, with their names.
/// On the sphere the square of the third coordinate follows from the others.
Matrix monomials(const Matrix& points, const Matrix& frame, int degree, bool geographic,
                 std::vector<std::string>& names) {
  Matrix scaled = points, columns(points.rows(), degree < 0 ? 0 : 1, 1.0);
  names = {"constant"};
  for (std::size_t k = 0; k < points.columns() && degree >= 1; ++k) {
    const auto [low, high] = std::ranges::minmax(frame.column(k));
    for (double& x : scaled.column(k)) x = high > low ? (2 * x - low - high) / (high - low) : 0;
    columns = beside(columns, as_column(scaled.column(k)));
    names.push_back(fmt::format("in coordinate {} of the drift", k + 1));
  }
  for (std::size_t k = 0; k < points.columns() && degree >= 2; ++k) {
    for (std::size_t l = 0; l <= k && !(geographic && l == 2); ++l) {
      Matrix term = as_column(scaled.column(k));
      for (std::size_t i = 0; i < term.rows(); ++i) term(i, 0) *= scaled(i, l);
      columns = beside(columns, term);
      names.push_back(fmt::format("in coordinates {} and {} of the drift", l + 1, k + 1));
    }
  }
  return columns;
}

double diameter(const Matrix& points) {
  double length = 0;
  for (std::size_t k = 0; k < points.columns(); ++k) {
    const auto [low, high] = std::ranges::minmax(points.column(k));
    length = std::hypot(length, high - low);
  }
  return length;
}

double distance(const Matrix& points, std::size_t i, std::size_t j) {
  double square = 0;
  for (std::size_t k = 0; k < points.columns(); ++k) square += std::pow(points(i, k) - points(j, k), 2);
  return std::sqrt(square);
}

std::vector<std::size_t> spread_sample(std::size_t n, std::size_t most) {
  auto sample = indices(0, std::min(n, most));
  for (std::size_t& i : sample) i = i * n / sample.size();
  return sample;
}

std::vector<Covariance> candidates_for(const KrigeOptions& options) {
  if (options.covariance) return {*options.covariance};
  std::vector<Covariance> list;
  for (const Family family : {Family::exponential, Family::spherical, Family::matern}) {
    list.push_back({{{family, options.sill, options.range}, {Family::white, options.nugget}}});
  }
  return list;
}

}  // namespace

Places Places::rows(std::span<const std::size_t> chosen) const {
  return {rows_of(points, chosen), rows_of(drift, chosen)};
}

Survey covariance_detail::prepare_survey(const Matrix& points, std::span<const double> values, const Matrix& targets,
                                         const KrigeOptions& options, int degree, Notices& notices) {
  const Matrix all = positions(points, options.geographic, "point");
  std::vector<std::pair<Key, std::size_t>> sorted;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isinf(values[i]))
      throw InputError(fmt::format("point {} has an infinite value; correct or remove it", i + 1));
    if (!std::isnan(values[i])) sorted.emplace_back(key_of(all, i), i);
  }
  if (sorted.empty()) throw InputError("no point has a value; check the value column");
  if (sorted.size() < values.size())
    notices.push_back({"points_skipped",
                       fmt::format("{} points without a value were skipped.", values.size() - sorted.size()),
                       {{"count", values.size() - sorted.size()}}});
  std::ranges::sort(sorted);

  Survey survey{.place_of = std::vector(values.size(), SIZE_MAX)};
  std::vector<std::size_t> firsts;
  std::vector<double> means;
  std::string repeat;
  for (std::size_t k = 0, count = 0; k < sorted.size(); ++k) {
    const std::size_t row = sorted[k].second;
    if (k == 0 || sorted[k].first != sorted[k - 1].first) {
      firsts.push_back(row);
      means.push_back(count = 0);
    } else if (repeat.empty()) {
      repeat = fmt::format("Points {} and {} are at the same place", firsts.back() + 1, row + 1);
    }
    means.back() += (values[row] - options.mean.value_or(0) - means.back()) / ++count;
    survey.place_of[row] = firsts.size() - 1;
  }
  if (!repeat.empty())
    notices.push_back({"points_averaged",
                       fmt::format("{} (duplicates in all: {}); the values at each place were averaged.", repeat,
                                   sorted.size() - firsts.size()),
                       {{"count", sorted.size() - firsts.size()}}});

  std::vector<std::string> names;
  const Matrix distinct = rows_of(all, firsts), wanted = positions(targets, options.geographic, "target");
  survey.places = {distinct, monomials(distinct, distinct, degree, options.geographic, names)};
  survey.targets = {wanted, monomials(wanted, distinct, degree, options.geographic, names)};
  survey.data = standardise(survey.places.drift, means, names);
  for (std::size_t i = 0; i < wanted.rows(); ++i) {
    const auto found = std::ranges::lower_bound(sorted, std::pair(key_of(wanted, i), std::size_t{0}));
    survey.datum_at.push_back(
        found != sorted.end() && found->first == key_of(wanted, i) ? survey.place_of[found->second] : SIZE_MAX);
  }
  return survey;
}

Estimate covariance_detail::fit_survey(const Survey& survey, const KrigeOptions& options, Notices& notices) {
  auto candidates = candidates_for(options);
  for (Covariance& candidate : candidates) {
    candidate.validate();
    candidate = candidate.scaled(1 / (survey.data.unit * survey.data.unit));
  }
  if (candidates.size() == 1 && candidates[0].complete()) return {candidates[0], {}, 0, 0, true};
  const Matrix& points = survey.places.points;
  const std::size_t n = points.rows();
  if (survey.data.exact || n < survey.places.drift.columns() + 3) {
    throw InputError(
        fmt::format("{} places leave too little variation about the drift to estimate a covariance; give its family, "
                    "sill, range and nugget",
                    n));
  }
  const Neighbours tree(points);
  std::vector<double> spacings;
  for (const std::size_t i : spread_sample(n, 200))
    spacings.push_back(distance(points, i, tree.nearest(points, i, 2)[1]));
  const Search search{median(spacings), diameter(points)};

  // The clusters are too small to determine a drift, which the residuals have lost in any case, so they take only the
  // terms that the covariance needs.
  constexpr std::size_t most_exact = 400;
  const Matrix y = as_column(survey.data.ordinary.residuals), x = beside(survey.places.drift, y);
  const auto sample = spread_sample(n, n <= most_exact ? n : 300);
  std::vector<std::pair<Matrix, Matrix>> parts{{rows_of(points, sample), rows_of(x, sample)}};
  if (n > most_exact)
    notices.push_back({"covariance_from_sample",
                       "The covariance was estimated from a sample of the points and from clusters of them."});
  for (const std::size_t centre : spread_sample(n, n <= most_exact ? 0 : std::min<std::size_t>(n / 64, 24))) {
    const auto cluster = tree.nearest(points, centre, 64);
    const Matrix near = rows_of(points, cluster);
    std::vector<std::string> names;
    const int degree = std::max(candidates[0].drift_degree(), 0);
    parts.emplace_back(near, beside(monomials(near, near, degree, options.geographic, names), rows_of(y, cluster)));
  }
  const auto likelihood = [&](const Covariance& covariance, std::span<const double>) {
    Likelihood sum;
    for (const auto& [near, columns] : parts) {
      const Cholesky factor = Kernel(covariance, near).factor(near, std::vector(near.rows(), covariance.white()));
      const Matrix whitened = factor.whiten(columns);
      const Likelihood part =
          DriftFit({cross_product(whitened, whitened), factor.log_determinant()}, near.rows()).likelihood;
      sum = {sum.log_determinant + part.log_determinant, sum.quadratic + part.quadratic, sum.degrees + part.degrees};
    }
    return sum;
  };
  Estimate best{.deviance = INFINITY};
  for (const Covariance& candidate : candidates) {
    Estimate found = estimate_covariance(candidate, search, likelihood);
    if (found.deviance < best.deviance) best = std::move(found);
  }
  if (best.deviance == INFINITY) throw NotPositive();
  return best;
}

Variogram empirical_variogram(const Matrix& points, std::span<const double> values, std::size_t bins) {
  if (values.size() < 2) return {};
  const double width = diameter(points) / 3 / bins;
  const auto sample = spread_sample(values.size(), 1000);
  std::vector<Key> sums(bins);
  for (std::size_t a = 0; a < sample.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double h = distance(points, sample[a], sample[b]), change = values[sample[a]] - values[sample[b]];
      if (!(h < width * bins) || std::isnan(change)) continue;
      Key& sum = sums[std::min(static_cast<std::size_t>(h / width), bins - 1)];
      sum = {sum[0] + h, sum[1] + change * change / 2, sum[2] + 1};
    }
  }
  Variogram variogram;
  for (const auto& [h, square, pairs] : sums) {
    if (pairs == 0) continue;
    variogram.distances.push_back(h / pairs);
    variogram.semivariances.push_back(square / pairs);
    variogram.pairs.push_back(pairs);
  }
  return variogram;
}

}  // namespace nonstat
