#include "covariance/solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "covariance/kernel.hpp"
#include "nonstat/numeric/toeplitz.hpp"

namespace nonstat::inline covariance_detail {
namespace {

void add_to(Gram& sum, const Gram& part, double sign) {
  for (std::size_t j = 0; j < sum.products.columns(); ++j) {
    for (std::size_t i = 0; i < sum.products.rows(); ++i) sum.products(i, j) += sign * part.products(i, j);
  }
  sum.log_determinant += sign * part.log_determinant;
}

Gram gram_of(const Cholesky& factor, const Matrix& whitened) {
  return {cross_product(whitened, whitened), factor.log_determinant()};
}

/// C = L L' and L⁻¹X.
struct Dense {
  Dense(const Covariance& covariance, const Sites& sites, const Matrix& x)
      : observed(sites.observed()),
        points(rows_of(as_column(sites.times), observed)),
        kernel(covariance, points, sites.step),
        factor(kernel.factor(points, rows_of(as_column(sites.noise), observed).column(0))),
        whitened(factor.whiten(rows_of(x, observed))) {}

  std::vector<std::size_t> observed;
  Matrix points;
  Kernel kernel;
  Cholesky factor;
  Matrix whitened;
};

Gram dense_gram(const Covariance& covariance, const Sites& sites, const Matrix& x) {
  const Dense dense(covariance, sites, x);
  return gram_of(dense.factor, dense.whitened);
}

/// With w = L⁻¹c the mean is w'L⁻¹y. Its entries are covariances with innovations, so the causal one drops the later.
Conditional dense_condition(const Covariance& covariance, const Sites& sites, const Matrix& x, Wanted wanted) {
  const Dense dense(covariance, sites, x);
  const std::size_t n = x.rows();
  Conditional out{gram_of(dense.factor, dense.whitened), Matrix(n, x.columns()), std::vector<double>(n),
                  Matrix(n, x.columns())};
  constexpr std::size_t chunk = 256;
  for (std::size_t first = 0; first < n; first += chunk) {
    const Matrix targets = as_column(sites.times.subspan(first, std::min(chunk, n - first)));
    const Matrix weights = dense.factor.whiten(dense.kernel.between(dense.points, targets));
    for (std::size_t i = 0; i < targets.rows(); ++i) {
      const auto known =
          std::ranges::upper_bound(dense.observed, wanted.causal ? first + i : n) - dense.observed.begin();
      const auto w = weights.column(i).first(known);
      out.variances[first + i] = dense.kernel.variance(targets, i) - dot(w, w);
      for (std::size_t j = 0; j < x.columns(); ++j) out.means(first + i, j) = dot(w, dense.whitened.column(j));
    }
  }
  for (std::size_t j = 0; j < x.columns(); ++j) {
    for (std::size_t i = 0; i < dense.observed.size(); ++i) out.whitened(dense.observed[i], j) = dense.whitened(i, j);
  }
  return out;
}

constexpr std::size_t window = 64;

Sites part_of(const Sites& sites, std::size_t first, std::size_t last) {
  return {sites.times.subspan(first, last - first), sites.noise.subspan(first, last - first), sites.step};
}

/// Calls visit(from, first, last, to) for runs of sites [first, last) that hold `window` observations. [from, to) takes
/// in the runs on both sides.
template <class Visit>
void for_each_window(const Sites& sites, Visit visit) {
  const auto observed = sites.observed();
  const auto edge = [&](std::size_t k) { return k == 0 ? 0 : k < observed.size() ? observed[k] : sites.times.size(); };
  for (std::size_t k = 0; k < observed.size(); k += window) {
    visit(edge(k - std::min(k, window)), edge(k), edge(k + window), edge(k + 2 * window));
  }
}

/// Each run given the run before it (Vecchia 1988).
Gram window_gram(const Covariance& covariance, const Sites& sites, const Matrix& x) {
  Gram sum{Matrix(x.columns(), x.columns())};
  for_each_window(sites, [&](std::size_t from, std::size_t first, std::size_t last, std::size_t) {
    const Dense dense(covariance, part_of(sites, from, last), rows_of(x, indices(from, last)));
    const auto own = indices(first == 0 ? 0 : window, dense.observed.size());
    const Matrix whitened = rows_of(dense.whitened, own);
    add_to(sum, {cross_product(whitened, whitened)}, 1);
    for (const std::size_t i : own) sum.log_determinant += 2 * std::log(dense.factor.lower()(i, i));
  });
  return sum;
}

Conditional window_condition(const Covariance& covariance, const Sites& sites, const Matrix& x, Wanted wanted) {
  const Matrix zeros(x.rows(), x.columns());
  Conditional out{window_gram(covariance, sites, x), zeros, std::vector<double>(x.rows()), zeros};
  for_each_window(sites, [&](std::size_t from, std::size_t first, std::size_t last, std::size_t to) {
    const auto part = dense_condition(covariance, part_of(sites, from, to), rows_of(x, indices(from, to)), wanted);
    for (std::size_t i = first; i < last; ++i) {
      out.variances[i] = part.variances[i - from];
      for (std::size_t j = 0; j < x.columns(); ++j) {
        out.means(i, j) = part.means(i - from, j);
        out.whitened(i, j) = part.whitened(i - from, j);
      }
    }
  });
  return out;
}

double steps_from_start(const Sites& sites, std::size_t i) { return (sites.times[i] - sites.times[0]) / sites.step; }

/// T is the covariance on the whole grid and P its inverse. Given the rest, the gaps g have the covariance P(g,g)⁻¹ and
/// the mean -P(g,g)⁻¹ (P x)(g), where x is zero in the gaps, and det C = det T det P(g,g).
struct Grid {
  Grid(const Covariance& covariance, const Sites& sites, const Matrix& x) {
    for (std::size_t i = 0; i < x.rows(); ++i) slots.push_back(std::lround(steps_from_start(sites, i)));
    const std::size_t n = slots.back() + 1;
    data = Matrix(n, x.columns());
    std::vector<bool> present(n);
    for (const std::size_t i : sites.observed()) {
      present[slots[i]] = true;
      noise = sites.noise[i];
      for (std::size_t j = 0; j < x.columns(); ++j) data(slots[i], j) = x(i, j);
    }
    Matrix times(n, 1);
    for (std::size_t i = 0; i < n; ++i) {
      times(i, 0) = i * sites.step;
      if (!present[i]) gaps.push_back(i);
    }
    Matrix column = Kernel(covariance, times, sites.step).between(times, Matrix(1, 1));
    column(0, 0) += noise;
    inverse = ToeplitzInverse::of(column.column(0));
    if (inverse) gap_factor = Cholesky::of(inverse->submatrix(gaps));
    if (!gap_factor) throw NotPositive();
    solved = inverse->solve(data);
    gram = {cross_product(data, solved), inverse->log_determinant()};
    const Matrix whitened = gap_factor->whiten(rows_of(solved, gaps));
    add_to(gram, {cross_product(whitened, whitened), -gap_factor->log_determinant()}, -1);
  }

  /// P times the vector that is `values` in the gaps and zero elsewhere.
  [[nodiscard]] std::vector<double> spread(std::span<const double> values) const {
    std::vector<double> full(data.rows());
    for (std::size_t k = 0; k < gaps.size(); ++k) full[gaps[k]] = values[k];
    return gaps.empty() ? full : inverse->solve(full);
  }

  /// Where observed, r - r² C⁻¹(i,i) for the noise variance r.
  [[nodiscard]] std::vector<double> variances() const {
    auto values = inverse->diagonal();
    const Matrix root = gap_factor->inverse_lower(), turned = transposed(root);
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      const auto lost = spread(turned.column(k));
      for (std::size_t i = 0; i < values.size(); ++i) values[i] -= lost[i] * lost[i];
    }
    for (double& value : values) value = noise - noise * noise * value;
    for (std::size_t k = 0; k < gaps.size(); ++k) values[gaps[k]] = dot(root.column(k), root.column(k)) - noise;
    return values;
  }

  std::vector<std::size_t> slots, gaps;
  double noise = 0;
  Matrix data, solved;
  std::optional<ToeplitzInverse> inverse;
  std::optional<Cholesky> gap_factor;
  Gram gram;
};

Conditional toeplitz_condition(const Covariance& covariance, const Sites& sites, const Matrix& x, Wanted wanted) {
  const Grid grid(covariance, sites, x);
  const Matrix minus_filled = grid.gap_factor->solve(rows_of(grid.solved, grid.gaps));
  Matrix means = grid.data;
  for (std::size_t j = 0; j < x.columns(); ++j) {
    const auto correction = grid.spread(minus_filled.column(j));
    for (std::size_t i = 0; i < means.rows(); ++i) means(i, j) -= grid.noise * (grid.solved(i, j) - correction[i]);
    for (std::size_t k = 0; k < grid.gaps.size(); ++k) means(grid.gaps[k], j) = -minus_filled(k, j);
  }
  Conditional out{grid.gram, rows_of(means, grid.slots)};
  if (!wanted.variances) return out;
  const auto variances = grid.variances();
  for (const std::size_t slot : grid.slots) out.variances.push_back(variances[slot]);
  return out;
}

bool is_toeplitz(const Covariance& covariance, const Sites& sites, double most_gaps) {
  const auto observed = sites.observed();
  const std::size_t n = sites.times.size();
  const double gaps = steps_from_start(sites, n - 1) + 1 - observed.size();
  if (covariance.drift_degree() > 0 || gaps > std::min<double>(most_gaps, observed.size())) return false;
  for (std::size_t i = 1; i < n; ++i) {
    const double steps = steps_from_start(sites, i);
    if (std::abs(steps - std::round(steps)) > 1e-6 || steps - steps_from_start(sites, i - 1) < 0.5) return false;
  }
  return std::ranges::all_of(observed, [&](std::size_t i) { return sites.noise[i] == sites.noise[observed[0]]; });
}

bool has_states(const Term& term) {
  using enum Family;
  if (term.family == matern) return term.nu == 0.5 || term.nu == 1.5 || term.nu == 2.5;
  return std::ranges::count(std::array{white, exponential, periodic, power_law, linear, cubic}, term.family) > 0;
}

}  // namespace

const Solver dense_solver{"dense", dense_gram, dense_condition};
const Solver window_solver{"overlapping windows", window_gram, window_condition};
const Solver toeplitz_solver{"Toeplitz",
                             [](const Covariance& c, const Sites& s, const Matrix& x) { return Grid(c, s, x).gram; },
                             toeplitz_condition};

std::vector<std::size_t> Sites::observed() const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < noise.size(); ++i) {
    if (!std::isnan(noise[i])) found.push_back(i);
  }
  return found;
}

const Solver& choose_solver(const Covariance& covariance, const Sites& sites, bool causal, bool searching) {
  const bool states = std::ranges::all_of(covariance.terms, has_states);
  if (states && (searching || !covariance.has(Family::power_law))) return markov_solver;
  const std::size_t n = sites.observed().size();
  if (n > 100 && !causal && is_toeplitz(covariance, sites, searching ? 200 : 1000)) return toeplitz_solver;
  if (n <= (searching ? 500 : states ? 2500 : 5000)) return dense_solver;
  return states ? markov_solver : window_solver;
}

}  // namespace nonstat::inline covariance_detail
