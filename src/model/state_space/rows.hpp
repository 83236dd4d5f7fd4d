#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "numeric/lane_kernel.hpp"

namespace nonstat::inline model_detail {

/// One non-zero entry of a transition matrix.
struct Entry {
  int row;
  int column;
  double value;
};

/// Algebra on vectors and square matrices of one small size, with each row padded to whole vectors of lanes.
/// `fixed_blocks`, if not 0, is their number, which unrolls every loop along a row.
template <class V, int fixed_blocks>
class Rows {
 public:
  Rows(int size, Arena& arena)
      : size_(size),
        blocks_((size + width_of<V> - 1) / width_of<V>),
        arena_(arena),
        work_(matrix()),
        turned_(matrix()),
        columns_(matrix()) {}

  [[nodiscard]] int blocks() const { return fixed_blocks > 0 ? fixed_blocks : blocks_; }
  V* vector() { return arena_.zeros<V>(blocks()); }
  V* matrix() { return arena_.zeros<V>(static_cast<std::size_t>(size_) * blocks()); }
  V* row(V* a, int i) const { return a + i * blocks(); }
  double& at(V* a, int i, int j) const { return scalars(row(a, i))[j]; }

  /// Between padded rows and packed ones. A single vector is quicker moved lane by lane than by a call.
  void load(V* a, const double* from, int rows) const {
    for (int i = 0; i < rows; ++i, from += size_) {
      if constexpr (fixed_blocks == 1) {
        V lanes{};
        for (int j = 0; j < width_of<V>; ++j) lanes[j] = j < size_ ? from[j] : 0;
        a[i] = lanes;
      } else {
        std::copy_n(from, size_, scalars(row(a, i)));
      }
    }
  }
  void store(double* to, V* a, int rows) const {
    for (int i = 0; i < rows; ++i, to += size_) {
      if constexpr (fixed_blocks == 1) {
        for (int j = 0; j < width_of<V>; ++j) {
          if (j < size_) to[j] = a[i][j];
        }
      } else {
        std::copy_n(scalars(row(a, i)), size_, to);
      }
    }
  }

  void add(V* x, double factor, const V* y) const {
    for (int b = 0; b < blocks(); ++b) x[b] += factor * y[b];
  }
  void assign(V* x, double factor, const V* y) const {
    for (int b = 0; b < blocks(); ++b) x[b] = factor * y[b];
  }
  double dot(V* x, V* y) const {
    double sum = 0;
    for (int i = 0; i < size_; ++i) sum += scalars(x)[i] * scalars(y)[i];
    return sum;
  }
  /// out = A'x
  void multiply(V* out, V* a, V* x) const {
    for (int b = 0; b < blocks(); ++b) {
      V sum{};
      for (int i = 0; i < size_; ++i) sum += scalars(x)[i] * row(a, i)[b];
      out[b] = sum;
    }
  }
  /// A += factor x y'
  void add_outer(V* a, double factor, V* x, const V* y) const {
    for (int i = 0; i < size_; ++i) add(row(a, i), factor * scalars(x)[i], y);
  }
  /// A += c z z' - z u' - u z'
  void add_around(V* a, V* z, V* u, double c) const {
    for (int i = 0; i < size_; ++i) {
      const double zi = scalars(z)[i];
      const double ui = c * zi - scalars(u)[i];
      for (int b = 0; b < blocks(); ++b) row(a, i)[b] += ui * z[b] - zi * u[b];
    }
  }
  /// out -= A N B
  void subtract_product(V* out, V* a, V* n, V* b) const {
    for (int i = 0; i < size_; ++i) multiply(row(work_, i), n, row(a, i));
    for (int i = 0; i < size_; ++i) {
      multiply(row(turned_, i), b, row(work_, i));
      add(row(out, i), -1, row(turned_, i));
    }
  }

  /// Whether the symmetric A equals `last` to rounding. Then `last` becomes A.
  bool unchanged(V* a, V* last) const {
    bool same = true;
    for (int i = 0; i < size_; ++i) {
      for (int j = 0; same && j <= i; ++j)
        same = std::pow(at(a, i, j) - at(last, i, j), 2) <= 1e-26 * at(a, i, i) * at(a, j, j);
      assign(row(last, i), 1, row(a, i));
    }
    return same;
  }

  /// Sets the T of the next two functions, or its transpose, from a matrix stored by columns.
  void set_transition(std::span<const double> matrix, bool transposed) {
    entries_.clear();
    for (int i = 0; i < size_; ++i) {
      for (int j = 0; j < size_; ++j) {
        const double value = at(columns_, j, i) = transposed ? matrix[i * size_ + j] : matrix[j * size_ + i];
        if (value != 0) entries_.push_back({i, j, value});
      }
    }
  }
  /// x = T x
  void transform(V* x) const {
    if constexpr (fixed_blocks == 1) return multiply(x, columns_, x);
    assign(work_, 1, x);
    for (int i = 0, k = 0; i < size_; ++i) {
      double sum = 0;
      for (; k < static_cast<int>(entries_.size()) && entries_[k].row == i; ++k)
        sum += entries_[k].value * scalars(work_)[entries_[k].column];
      scalars(x)[i] = sum;
    }
  }
  /// A = T A T', for a symmetric A.
  void sandwich(V* a) const {
    times_rows(work_, a);
    for (int i = 0; i < size_; ++i) {
      for (int b = 0; b < blocks(); ++b) {
        V lanes{};
        for (int lane = 0, j = b * width_of<V>; lane < width_of<V>; ++lane, ++j)
          lanes[lane] = j < size_ ? at(work_, j, i) : 0;
        row(turned_, i)[b] = lanes;
      }
    }
    times_rows(a, turned_);
  }

 private:
  void times_rows(V* out, V* a) const {
    for (int b = 0; b < blocks(); ++b) {
      for (int i = 0, k = 0; i < size_; ++i) {
        V sum{};
        for (; k < static_cast<int>(entries_.size()) && entries_[k].row == i; ++k)
          sum += entries_[k].value * row(a, entries_[k].column)[b];
        row(out, i)[b] = sum;
      }
    }
  }

  int size_;
  int blocks_;
  Arena& arena_;
  V* work_;
  V* turned_;
  V* columns_;                  ///< Of T.
  std::vector<Entry> entries_;  ///< Of T, in the order of their rows.
};

}  // namespace nonstat::inline model_detail
