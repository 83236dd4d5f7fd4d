#include "covariance/modes/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nonstat/numeric/error.hpp"
#include "numeric/eigen.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {

Matrix first_columns(const Matrix& a, std::size_t count) {
  Matrix first(a.rows(), count);
  std::copy_n(a.data(), a.rows() * count, first.data());
  return first;
}

// OpenBLAS would copy the basis first, which takes longer than a product with so few columns.
Matrix remove_parts(MatrixView basis, double* x, std::size_t count) {
  constexpr std::size_t chunk = 2048;
  const std::size_t n = basis.rows;
  Matrix parts(basis.columns, count);
  const auto each_piece = [&](bool backwards, auto use) {
    for (std::size_t piece_index = 0, pieces = (n + chunk - 1) / chunk; piece_index < pieces; ++piece_index) {
      const std::size_t first = chunk * (backwards ? pieces - 1 - piece_index : piece_index);
      for (std::size_t j = 0; j < basis.columns; ++j) {
        const auto piece = basis.line(j).subspan(first, std::min(chunk, n - first));
        for (std::size_t k = 0; k < count; ++k) use(piece, x + k * n + first, parts(j, k));
      }
    }
  };
  each_piece(false, [](std::span<const double> piece, const double* y, double& part) {
    part += dot(piece, {y, piece.size()});
  });
  run_on_lanes(8, [&]<class V>() {
    // Backwards, to start with what is still in the cache.
    each_piece(true, [](std::span<const double> piece, double* y, double part) {
      std::size_t i = 0;
      for (; i + width_of<V> <= piece.size(); i += width_of<V>)
        store(y + i, load<V>(y + i) - part * load<V>(&piece[i]));
      for (; i < piece.size(); ++i) y[i] -= part * piece[i];
    });
  });
  return parts;
}

double leading_sign(std::span<const double> mode) {
  const double largest = view(mode).cwiseAbs().maxCoeff<Eigen::PropagateNumbers>();
  const auto first = std::ranges::find_if(mode, [&](double value) { return std::abs(value) >= (1 - 1e-6) * largest; });
  return first != mode.end() && *first < 0 ? -1 : 1;
}

std::vector<double> checked_weights(std::span<const double> weights, std::size_t n) {
  std::vector<double> checked(weights.begin(), weights.end());
  if (weights.empty()) checked.assign(n, 1.0);
  if (checked.size() != n) {
    throw InputError(fmt::format("there are {} weights for {} columns; give one for each", checked.size(), n));
  }
  for (std::size_t j = 0; j < n; ++j) {
    if (checked[j] >= 0 && std::isfinite(checked[j])) continue;
    throw InputError(fmt::format("weight {} is {}; a weight must be finite and not negative", j + 1, checked[j]));
  }
  if (std::ranges::all_of(checked, [](double weight) { return weight == 0; })) {
    throw InputError("every weight is zero; make at least one positive");
  }
  return checked;
}

void require_rank(std::optional<std::size_t> wanted, std::size_t rank) {
  if (rank == 0) throw InputError("the rank is 0: nothing varies, so there are no modes");
  if (wanted == 0U) throw UsageError("modes is 0; ask for at least 1");
  if (wanted > rank) {
    throw InputError(
        fmt::format("{0} modes were asked for, but the rank is at most {1}; ask for {1} or fewer", *wanted, rank));
  }
}

std::size_t count_above(std::span<const double> values, double ratio) {
  return std::ranges::count_if(values, [&](double value) { return value > 0 && value > ratio * values[0]; });
}

}  // namespace nonstat
