#pragma once
#include <cstddef>
#include <span>

#include "nonstat/numeric/matrix.hpp"

namespace nonstat {

/// The caller's matrix, stored without padding by columns or by rows. It must outlive the view.
struct MatrixView {
  const double* data;
  std::size_t rows, columns;
  bool by_rows = false;

  MatrixView(const double* first, std::size_t row_count, std::size_t column_count, bool row_major = false)
      : data(first), rows(row_count), columns(column_count), by_rows(row_major) {}
  MatrixView(const Matrix& matrix) : MatrixView(matrix.data(), matrix.rows(), matrix.columns()) {}

  double operator()(std::size_t i, std::size_t j) const { return data[by_rows ? i * columns + j : j * rows + i]; }
  [[nodiscard]] MatrixView transposed() const { return {data, columns, rows, !by_rows}; }

  /// A line is a row or a column, whichever is contiguous.
  [[nodiscard]] std::size_t lines() const { return by_rows ? rows : columns; }
  [[nodiscard]] std::size_t line_length() const { return by_rows ? columns : rows; }
  [[nodiscard]] std::span<const double> line(std::size_t k) const { return {data + k * line_length(), line_length()}; }
};

}  // namespace nonstat
