#include "covariance/modes/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covariance/modes/tiles.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/eigen.hpp"

namespace nonstat::inline covariance_detail {
namespace {

/// `remove_parts` for Count columns, whose parts go to `parts` from column `first` on.
template <class V, std::size_t Count>
void remove_from(MatrixView basis, double* x, Matrix& parts, std::size_t first) {
  constexpr std::size_t chunk = 4096;
  const std::size_t n = basis.rows, m = basis.columns, chunks = (n + chunk - 1) / chunk;
  std::vector<Tile<Count>> tiles((m + tile_lines - 1) / tile_lines);
  const auto lines = [&](std::size_t tile) { return lines_from(basis, tile * tile_lines, m); };
  for (std::size_t c = 0; c < chunks; ++c) {
    for (std::size_t t = 0; t < tiles.size(); ++t)
      add_dots<V>(lines(t), x, n, c * chunk, std::min(n, (c + 1) * chunk), tiles[t]);
  }
  for (std::size_t j = 0; j < tiles.size() * tile_lines; ++j) {
    for (std::size_t k = 0; k < Count; ++k) {
      double& part = tiles[j / tile_lines][j % tile_lines][k];
      if (j < m) parts(j, first + k) = part;
      part = j < m ? -part : 0;
    }
  }
  for (std::size_t c = chunks; c-- > 0;) {  // Backwards, to start with what is still in the cache.
    for (std::size_t t = tiles.size(); t-- > 0;)
      add_lines<V>(lines(t), x, n, c * chunk, std::min(n, (c + 1) * chunk), tiles[t]);
  }
}

}  // namespace

Matrix first_columns(const Matrix& a, std::size_t count) {
  Matrix first(a.rows(), count);
  std::copy_n(a.data(), a.rows() * count, first.data());
  return first;
}

Matrix remove_parts(MatrixView basis, double* x, std::size_t count) {
  Matrix parts(basis.columns, count);
  run_on_lanes(8, [&]<class V>() {
    std::size_t k = 0;
    for (; k + 4 <= count; k += 4) remove_from<V, 4>(basis, x + k * basis.rows, parts, k);
    for (; k + 2 <= count; k += 2) remove_from<V, 2>(basis, x + k * basis.rows, parts, k);
    if (k < count) remove_from<V, 1>(basis, x + k * basis.rows, parts, k);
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

}  // namespace nonstat::inline covariance_detail
