#include "covariance/modes/anomalies.hpp"

#include <algorithm>
#include <cmath>

#include "covariance/modes/columns.hpp"
#include "covariance/modes/lanczos.hpp"
#include "covariance/modes/tiles.hpp"
#include "numeric/eigen.hpp"

namespace nonstat::inline covariance_detail {
namespace {

constexpr std::size_t block = 4;  ///< Vectors that one pass over the field multiplies.

/// The distance between vectors of n values that each start on a cache line.
constexpr std::size_t padded(std::size_t n) { return (n + 7) / 8 * 8; }

/// Y as diag(outer) L inner, where the rows of L are the field's lines; that is Y' for a field stored by columns.
/// Its Gram matrix is applied in one pass: each line is used twice while it is in the cache.
class Gram {
 public:
  Gram(const Anomalies& y, const Execution& execution) : y_(y), execution_{execution.threads} {}

  void operator()(MatrixView x, double* result) const {
    const std::size_t n = x.rows;
    const std::size_t parts = std::clamp<std::size_t>(y_.field.lines() * n >> 21U, 1, 8);
    for (std::size_t first = 0; first < x.columns; first += block) {
      const Matrix inner = to_lines({x.line(first).data(), n, block});
      std::vector<Matrix> sums(parts);
      parallel_for(parts, execution_, [&](std::size_t part) {
        sums[part] = pass(inner, y_.field.lines() * part / parts, y_.field.lines() * (part + 1) / parts);
      });
      for (std::size_t part = 1; part < parts; ++part) view(sums[0]) += view(sums[part]);
      std::copy_n(to_lines(sums[0]).data(), n * block, result + first * n);
    }
  }

  /// The singular vectors on the other side, times their values.
  [[nodiscard]] Matrix image(const Matrix& x) const {
    const Matrix inner = to_lines(x);
    const std::size_t lines = y_.field.lines();
    Matrix turned(x.columns(), lines);
    for (std::size_t first = 0; first < lines;
         first += 2 * tile_lines) {  // OpenBLAS multiplies small panels without copying.
      const MatrixView panel(y_.field.line(first).data(), x.rows(), std::min(2 * tile_lines, lines - first));
      add_product(1, MatrixView(inner).transposed(), panel, turned.column(first).data());
    }
    Matrix result = transposed(turned);
    if (y_.field.by_rows) {
      centre(result);
    } else {
      view(result).array().colwise() *= view(y_.factors).array();
    }
    return result;
  }

 private:
  static void centre(Matrix& x) { view(x).rowwise() -= view(x).colwise().mean().eval(); }

  /// The part of Y that acts along a line: the factors along a row, or the centring along a column.
  [[nodiscard]] Matrix to_lines(MatrixView x) const {
    Matrix result(x.rows, x.columns);
    std::copy_n(x.data, x.rows * x.columns, result.data());
    if (y_.field.by_rows) {
      view(result).array().colwise() *= view(y_.factors).array();
    } else {
      centre(result);
    }
    return result;
  }

  [[nodiscard]] Matrix pass(const Matrix& x, std::size_t begin, std::size_t end) const {
    const MatrixView field = y_.field;
    const std::size_t n = x.rows();
    const std::vector<double> offsets = field.by_rows ? cross_product(x, y_.means) : std::vector<double>(block);
    std::array<double, block> totals{};
    Arena arena;
    auto *in = arena.uninitialised<double>(block * padded(n)), *out = arena.zeros<double>(block * padded(n));
    for (std::size_t k = 0; k < block; ++k) std::ranges::copy(x.column(k), in + k * padded(n));
    run_on_lanes(8, [&]<class V>() {
      for (std::size_t first = begin; first < end; first += tile_lines) {
        const Lines lines = lines_from(field, first, end);
        Tile<block> tile{};
        add_dots<V>(lines, in, padded(n), 0, n, tile);
        for (std::size_t l = 0; l < tile_lines; ++l) {
          const double factor = first + l >= end ? 0 : field.by_rows ? 1 : y_.factors[first + l];
          for (std::size_t k = 0; k < block; ++k) totals[k] += tile[l][k] = (tile[l][k] - offsets[k]) * factor * factor;
        }
        add_lines<V>(lines, out, padded(n), 0, n, tile);
      }
    });
    Matrix result(n, block);
    for (std::size_t k = 0; k < block; ++k) std::copy_n(out + k * padded(n), n, result.column(k).begin());
    if (field.by_rows) add_product(-1, {y_.means.data(), n, 1}, {totals.data(), 1, block}, result.data());
    return result;
  }

  const Anomalies& y_;
  Execution execution_;
};

/// Y or Y', whichever is tall.
Matrix tall_copy(const Anomalies& y) {
  const MatrixView field = y.field;
  Matrix copy(field.line_length(), field.lines());
  for (std::size_t k = 0; k < field.lines(); ++k) {
    const auto line = view(field.line(k)).array();
    if (field.by_rows) {
      mutable_view(copy.column(k)) = (line - view(y.means).array()) * view(y.factors).array();
    } else {
      mutable_view(copy.column(k)) = (line - y.means[k]) * y.factors[k];
    }
  }
  if ((field.rows >= field.columns) == field.by_rows) return transposed(copy);
  return copy;
}

/// Of A, from leading eigenvectors of A'A and their image under A. Gives nothing if some values lie far below the
/// first: A'A squares their spread, so they need the whole decomposition.
std::optional<Svd> from_eigenvectors(const Matrix& vectors, Matrix image) {
  Svd small = svd(std::move(image));
  if (count_above(small.values, 1e-5) < count_above(small.values, negligible_singular_value)) return std::nullopt;
  small.right = product(vectors, small.right);
  return small;
}

Svd swapped_if(bool swap, Svd triplets) {
  if (swap) std::swap(triplets.left, triplets.right);
  return triplets;
}

Svd svd_of_copy(Matrix tall, std::size_t count, bool try_gram) {
  if (try_gram) {
    const Matrix vectors = symmetric_eigen(gram_matrix(tall), count).vectors;
    if (auto triplets = from_eigenvectors(vectors, product(tall, vectors))) return std::move(*triplets);
  }
  Svd whole = svd(std::move(tall));
  whole.values.resize(count);
  return {std::move(whole.values), first_columns(whole.left, count), first_columns(whole.right, count)};
}

}  // namespace

// One pass, about the first row, which keeps a large mean from cancelling the variance.
ColumnMoments column_moments(MatrixView field) {
  const auto m = static_cast<double>(field.rows);
  std::vector<double> sums(field.columns), squares(field.columns);
  run_on_lanes(8, [&]<class>() {  // The compiler vectorises the loop along a row.
    for (std::size_t k = 0; k < field.lines(); ++k) {
      const double *line = field.line(k).data(), *origins = field.data;
      if (field.by_rows) {
        for (std::size_t j = 0; j < field.columns; ++j) {
          const double deviation = line[j] - origins[j];
          sums[j] += deviation;
          squares[j] += deviation * deviation;
        }
      } else {
        sums[k] = sum_of(field.rows, [&](std::size_t i) { return line[i] - line[0]; });
        squares[k] = sum_of(field.rows, [&](std::size_t i) { return (line[i] - line[0]) * (line[i] - line[0]); });
      }
    }
  });
  for (std::size_t j = 0; j < field.columns; ++j) {
    squares[j] = (squares[j] - sums[j] * sums[j] / m) / (m - 1);
    sums[j] = field(0, j) + sums[j] / m;
  }
  return {std::move(sums), std::move(squares)};
}

Svd leading_svd(const Anomalies& y, std::size_t count, const Execution& execution) {
  const MatrixView field = y.field;
  const std::size_t side = std::min(field.rows, field.columns);
  const bool narrow = side < 8 * count + 100;
  if (!narrow) {
    const Gram gram(y, execution);
    const Matrix vectors = leading_eigen(gram, field.line_length(), count, block).vectors;
    if (auto triplets = from_eigenvectors(vectors, gram.image(vectors)))
      return swapped_if(!field.by_rows, std::move(*triplets));
  }
  return swapped_if(field.rows < field.columns, svd_of_copy(tall_copy(y), count, narrow && 2 * count <= side));
}

}  // namespace nonstat::inline covariance_detail
