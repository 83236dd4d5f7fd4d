#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/covariance/krige.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {

Covariance kriging_covariance(Covariance model, std::optional<double> sill, std::optional<double> range,
                              std::optional<double> nugget) {
  if (model.terms.empty()) throw UsageError("the covariance has no terms; name a family, such as spherical");
  if (sill) model.terms[0].sill = sill;
  if (range) model.terms[0].range = range;
  if (!model.has(Family::white) && (nugget || !model.complete())) model.terms.emplace_back();
  if (nugget) std::ranges::find(model.terms, Family::white, &Term::family)->sill = nugget;
  return model;
}

Matrix grid_over(const Matrix& points, std::span<const int> counts) {
  if (points.rows() == 0) throw InputError("there are no points for the grid to span");
  if (counts.size() != points.columns() || std::ranges::any_of(counts, [](int count) { return count < 2; }))
    throw UsageError("a grid needs a count of 2 or more for each coordinate");
  double nodes = 1;
  for (const int count : counts) nodes *= count;
  if (nodes > most_grid_nodes)
    throw UsageError(fmt::format("the grid has {} nodes; use at most {}", nodes, most_grid_nodes));
  Matrix grid(static_cast<std::size_t>(nodes), points.columns());
  for (std::size_t k = 0, stride = 1; k < points.columns(); ++k) {
    const auto [low, high] = std::ranges::minmax(points.column(k));
    const auto count = static_cast<std::size_t>(counts[k]);
    for (std::size_t i = 0; i < grid.rows(); ++i)
      grid(i, k) = std::lerp(low, high, (i / stride % count) / (counts[k] - 1.0));
    stride *= count;
  }
  return grid;
}

}  // namespace nonstat
