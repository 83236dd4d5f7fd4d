#include "covariance/neighbours.hpp"

#include <algorithm>
#include <array>
#include <nanoflann.hpp>
#include <numeric>
#include <span>

namespace nonstat::inline covariance_detail {
namespace {

using Point = std::array<double, 3>;

Point point_at(const Matrix& points, std::size_t row) {
  Point point{};
  for (std::size_t k = 0; k < points.columns(); ++k) point[k] = points(row, k);
  return point;
}

struct Cloud {
  std::vector<Point> points;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t k) const { return points[i][k]; }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

struct Earlier : nanoflann::KNNResultSet<double> {
  Earlier(std::size_t count, std::size_t limit) : KNNResultSet(count), among(limit) {}
  bool addPoint(double distance, std::size_t i) { return i >= among || KNNResultSet::addPoint(distance, i); }
  std::size_t among;
};

void halve(std::span<std::size_t> rows, const Matrix& points, std::size_t axis) {
  if (rows.size() <= 8) return;
  const std::size_t half = rows.size() / 2;
  std::ranges::nth_element(rows, rows.begin() + half, {}, [&](std::size_t row) { return points(row, axis); });
  for (const auto part : {rows.first(half), rows.subspan(half)}) halve(part, points, (axis + 1) % points.columns());
}

}  // namespace

std::vector<std::size_t> nearby_order(const Matrix& points) {
  std::vector<std::size_t> rows(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
  halve(rows, points, 0);
  return rows;
}

struct Neighbours::Tree {
  Tree(Cloud points, int dimensions) : cloud(std::move(points)), index(dimensions, cloud, {16}) {}
  Cloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud> index;
};

Neighbours::Neighbours(const Matrix& points) {
  Cloud cloud;
  for (std::size_t i = 0; i < points.rows(); ++i) cloud.points.push_back(point_at(points, i));
  tree_ = std::make_unique<Tree>(std::move(cloud), points.columns());
}

Neighbours::~Neighbours() = default;

std::vector<std::size_t> Neighbours::nearest(const Matrix& targets, std::size_t row, std::size_t count,
                                             std::size_t among) const {
  std::vector<std::size_t> found(count);
  std::vector<double> distances(count);
  Earlier results(count, among);
  results.init(found.data(), distances.data());
  tree_->index.findNeighbors(results, point_at(targets, row).data(), {});
  found.resize(results.size());
  return found;
}

}  // namespace nonstat::inline covariance_detail
