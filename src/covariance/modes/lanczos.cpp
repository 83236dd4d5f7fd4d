#include "covariance/modes/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "covariance/modes/columns.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/random.hpp"
#include "numeric/eigen.hpp"

namespace nonstat::inline covariance_detail {
namespace {

constexpr double tolerance = 1e-10;

std::size_t basis_size(std::size_t count, std::size_t block) { return 2 * count + 12 * block + 16; }

/// An orthonormal basis V of `size_` columns with T = V'A V, followed by the block that A is applied to next.
class Krylov {
 public:
  Krylov(std::size_t n, std::size_t capacity, std::size_t block)
      : n_(n),
        block_(block),
        // NOLINTNEXTLINE(*-avoid-c-arrays): left uninitialised, so that only the columns in use take memory.
        basis_(std::make_unique_for_overwrite<double[]>(n * (capacity + block))),
        projected_(capacity, capacity),
        coupling_(block, block) {
    expect_full_use(basis_.get(), n * (capacity + block) * sizeof(double));
    for (std::size_t j = 0; j < block; ++j) randomise(j);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  void extend(const SymmetricProduct& multiply) {
    const std::size_t newest = size_;
    size_ += block_;
    multiply(columns(newest, block_), column(size_).data());
    // The last two blocks hold nearly all of the product, so that one pass over the rest is enough.
    const std::size_t recent = newest > restarted_ ? newest - block_ : 0;
    const auto project_out = [&](std::size_t first) {
      const Matrix parts = remove_parts(columns(first, size_ - first), column(size_).data(), block_);
      view(projected_).block(newest, first, block_, size_ - first) += view(parts).transpose();
    };
    project_out(recent);
    std::vector<double> lengths(block_);
    for (std::size_t j = 0; j < block_; ++j) lengths[j] = length(column(size_ + j));
    project_out(0);
    for (std::size_t j = 0; j < block_; ++j) finish_column(j, lengths[j]);
  }

  [[nodiscard]] SymmetricEigen ritz(std::size_t count) const {
    return symmetric_eigen(to_matrix(view(projected_).topLeftCorner(size_, size_)), count);
  }

  /// The logarithm of the worst residual over its bound, or 0 if all are within theirs.
  [[nodiscard]] double shortfall(const SymmetricEigen& ritz, std::size_t count) const {
    double worst = 1;
    for (std::size_t k = 0; k < count; ++k) {
      const double residual = length(product(coupling_, ritz.vectors.column(k).last(block_)));
      worst = std::max(worst, residual / std::max(tolerance * ritz.values[k], 1e-16 * ritz.values[0]));
    }
    return std::log(worst);
  }

  [[nodiscard]] Matrix vectors(const SymmetricEigen& ritz, std::size_t count) const {
    return product(columns(0, size_), {ritz.vectors.data(), size_, count});
  }

  void restart(const SymmetricEigen& ritz, std::size_t kept) {
    std::copy_n(vectors(ritz, kept).data(), n_ * kept, basis_.get());
    std::copy_n(column(size_).data(), n_ * block_, column(kept).data());
    view(projected_).setZero();
    for (std::size_t k = 0; k < kept; ++k) projected_(k, k) = ritz.values[k];
    size_ = restarted_ = kept;
  }

 private:
  [[nodiscard]] std::span<double> column(std::size_t j) const { return {basis_.get() + j * n_, n_}; }
  [[nodiscard]] MatrixView columns(std::size_t first, std::size_t count) const {
    return {column(first).data(), n_, count};
  }

  void randomise(std::size_t j) {
    for (double& value : column(j)) value = random_.uniform(-1, 1);
    for (int pass = 0; pass < 2; ++pass) remove_parts(columns(0, j), column(j).data(), 1);
    mutable_view(column(j)) /= length(column(j));
  }

  /// Makes column j of the next block orthonormal. Cancellation spoils orthogonality, and calls for another pass
  /// (Daniel, Gragg, Kaufman and Stewart 1976). If that cancels too, nothing but rounding was left.
  void finish_column(std::size_t j, double before) {
    const auto next = column(size_ + j);
    const Matrix parts = remove_parts(columns(size_, j), next.data(), 1);
    std::copy_n(parts.data(), j, coupling_.column(j).begin());
    double after = length(next);
    if (after < 0.1 * before) {
      remove_parts(columns(0, size_ + j), next.data(), 1);
      before = std::exchange(after, length(next));
    }
    const bool exhausted = !(after > 0.1 * before);
    coupling_(j, j) = exhausted ? 0 : after;
    if (exhausted) return randomise(size_ + j);
    mutable_view(next) *= 1 / after;
  }

  std::size_t n_, block_, size_ = 0, restarted_ = 0;
  std::unique_ptr<double[]> basis_;  // NOLINT(*-avoid-c-arrays)
  Matrix projected_;                 ///< The lower triangle of T.
  Matrix coupling_;                  ///< A V = V T + (next block) coupling (last rows of I).
  Random random_;
};

SymmetricEigen from_whole_matrix(const SymmetricProduct& multiply, std::size_t n, std::size_t count,
                                 std::size_t block) {
  Matrix unit(n, (n + block - 1) / block * block), whole = unit;
  view(unit).setIdentity();
  multiply(unit, whole.data());
  return symmetric_eigen(first_columns(whole, n), count);
}

/// A block finds no more copies of an eigenvalue than it has columns.
bool may_hide_copies(const std::vector<double>& values, std::size_t block) {
  for (std::size_t k = 0; k + block < values.size(); ++k) {
    if (values[k] > 1e-14 * values[0] && values[k] - values[k + block - 1] < 100 * tolerance * values[k]) return true;
  }
  return false;
}

}  // namespace

SymmetricEigen leading_eigen(const SymmetricProduct& multiply, std::size_t n, std::size_t count, std::size_t block) {
  const std::size_t capacity = basis_size(count, block);
  if (n < capacity + 2 * block) return from_whole_matrix(multiply, n, count, block);
  Krylov krylov(n, capacity, block);
  const std::size_t kept = count + (capacity - count) / 3;
  constexpr int most_steps = 100'000;
  int checked = 0;
  double next_check = 0, last_shortfall = 0;
  for (int step = 1; step < most_steps; ++step) {
    krylov.extend(multiply);
    const bool full = krylov.size() + block > capacity;
    if ((step < next_check || krylov.size() < count + block) && !full) continue;
    SymmetricEigen ritz = krylov.ritz(full ? kept : count);
    const double shortfall = krylov.shortfall(ritz, count);
    if (shortfall == 0) {
      ritz.values.resize(count);
      if (may_hide_copies(ritz.values, block)) return leading_eigen(multiply, n, count, 2 * block);
      return {ritz.values, krylov.vectors(ritz, count)};
    }
    if (full) krylov.restart(ritz, kept);
    // A check may cost more than a step. The residuals fall ever faster, so the next one allows for twice the pace.
    const double pace = (last_shortfall - shortfall) / (step - checked);
    next_check = step + shortfall / (2 * std::max(pace, 0.0) + (checked > 0 ? 1 : 6));
    checked = step;
    last_shortfall = shortfall;
  }
  throw InputError("the leading modes did not converge, since their variances are nearly equal; ask for fewer");
}

}  // namespace nonstat::inline covariance_detail
