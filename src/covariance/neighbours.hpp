#pragma once
#include <memory>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

namespace nonstat::inline covariance_detail {

/// A k-d tree on the rows of a matrix. Several threads may search it at once.
class Neighbours {
 public:
  explicit Neighbours(const Matrix& points);
  ~Neighbours();

  /// Of the first `among` points, the `count` nearest to a row of `targets`, nearest first.
  [[nodiscard]] std::vector<std::size_t> nearest(const Matrix& targets, std::size_t row, std::size_t count,
                                                 std::size_t among = SIZE_MAX) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

/// The rows in an order that keeps near points together, so that their neighbours are found in the cache.
[[nodiscard]] std::vector<std::size_t> nearby_order(const Matrix& points);

}  // namespace nonstat::inline covariance_detail
