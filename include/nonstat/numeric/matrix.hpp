#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "nonstat/numeric/memory.hpp"

namespace nonstat {

/// A dense matrix stored by columns, for interfaces. The algebra happens in the source files.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, double fill = 0.0)
      : rows_(rows), columns_(columns), values_(filled(rows * columns, fill)) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool empty() const { return values_.empty(); }

  double& operator()(std::size_t row, std::size_t column) { return values_[column * rows_ + row]; }
  double operator()(std::size_t row, std::size_t column) const { return values_[column * rows_ + row]; }

  [[nodiscard]] std::span<double> column(std::size_t j) { return {data() + j * rows_, rows_}; }
  [[nodiscard]] std::span<const double> column(std::size_t j) const { return {data() + j * rows_, rows_}; }

  [[nodiscard]] double* data() { return values_.data(); }
  [[nodiscard]] const double* data() const { return values_.data(); }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> values_;
};

}  // namespace nonstat
