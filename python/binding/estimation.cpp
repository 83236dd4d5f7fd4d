#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include "casters.hpp"
#include "nonstat/covariance/covariance.hpp"
#include "nonstat/covariance/expansion.hpp"
#include "nonstat/covariance/monte_carlo.hpp"
#include "nonstat/covariance/wiener.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/toeplitz.hpp"

namespace nonstat::python {
namespace {

using Count = std::optional<std::size_t>;
using Terms = std::tuple<Vector, Matrix, Matrix>;

Terms terms_of(Expansion expansion) {
  return {std::move(expansion.variances), std::move(expansion.modes), std::move(expansion.duals)};
}

Expansion expansion_of(Terms terms) {
  auto& [variances, modes, duals] = terms;
  if (modes.columns() != variances.size() || duals.columns() != variances.size() || duals.rows() != modes.rows()) {
    throw InputError("an expansion needs modes and duals of one shape, with a column for each variance");
  }
  return {std::move(variances), std::move(modes), std::move(duals)};
}

template <class T>
T if_positive(std::optional<T> solution) {
  if (!solution) throw InputError("the matrix is not positive definite; add noise to its first entry");
  return std::move(*solution);
}

void require_rows(const Vector& column, std::size_t rows) {
  if (column.empty() || rows != column.size()) {
    throw InputError("the first column has " + std::to_string(column.size()) + " entries and the right side " +
                     std::to_string(rows) + " rows; give them one length, above zero");
  }
}

void bind_solvers(nb::module_& module) {
  const auto def = [&](const char* name, auto function) { module.def(name, function, WithoutGil()); };
  def("covariance_matrix", [](std::string_view text, const Matrix& points, double step) {
    return covariance_matrix(parse_covariance(text), points, step);
  });
  def("solve_toeplitz", [](const Vector& column, const Matrix& b) {
    require_rows(column, b.rows());
    if (b.columns() != 1) return if_positive(ToeplitzInverse::of(column)).solve(b);
    Matrix x(b.rows(), 1);
    std::ranges::copy(if_positive(solve_toeplitz(column, b.column(0))), x.data());
    return x;
  });
  def("solve_circulant", [](const Vector& column, const Vector& b) {
    require_rows(column, b.size());
    return if_positive(solve_circulant(column, b));
  });
  def("toeplitz_log_determinant", [](const Vector& column) {
    require_rows(column, column.size());
    return if_positive(ToeplitzInverse::of(column)).log_determinant();
  });
  def("wiener_estimate", [](Matrix covariance, const Matrix& cross, const Vector& prior, const Vector& y, bool causal) {
    WienerEstimate found = wiener_estimate(std::move(covariance), cross, prior, y, causal);
    return std::pair(std::move(found.estimates), std::move(found.variances));
  });
  def("wiener_filter", [](const Vector& input, const Vector& output, int past, int future) {
    WienerFilter found = wiener_filter(input, output, past, future);
    return std::tuple(std::move(found.weights), found.intercept, found.error_variance);
  });
}

void bind_expansions(nb::module_& module) {
  const auto def = [&](const char* name, auto function) { module.def(name, function, WithoutGil()); };
  module.def(
      "karhunen_loeve",
      [](const Matrix& covariance, const Vector& weights, Count modes) {
        return terms_of(karhunen_loeve(covariance, weights, modes));
      },
      nb::arg(), nb::arg(), nb::arg().none(), WithoutGil());
  module.def(
      "karhunen_loeve_function",
      [](const nb::callable& covariance, const nb::callable& weight, double from, double to, std::size_t points,
         Count modes) {
        const CovarianceFunction function{
            .covariance = [&](double s, double t) { return nb::cast<double>(covariance(s, t)); },
            .from = from,
            .to = to,
            .weight = [&](double t) { return nb::cast<double>(weight(t)); }};
        return terms_of(karhunen_loeve(function, points, modes));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  def("biorthogonal", [](const Matrix& covariance, const Matrix& start) {
    return terms_of(biorthogonal_expansion(covariance, start).expansion);
  });
  def("wiener_weights",
      [](Terms terms, const Vector& cross) { return wiener_weights(expansion_of(std::move(terms)), cross); });
  def("filter_expansion", [](Terms terms, const Vector& y, const Vector& noise) {
    FilteredExpansion found = wiener_filter(expansion_of(std::move(terms)), y, noise);
    return std::pair(std::move(found.estimates), std::move(found.variances));
  });
  def("simulate_expansion", [](Terms terms, std::size_t paths, std::uint64_t seed) {
    return simulate_expansion(expansion_of(std::move(terms)), paths, seed);
  });
}

/// The draws, one in each column, and their likelihoods are made beforehand, since Python is quick only with arrays.
auto weighted_mean(const Matrix& draws, const Vector& log_likelihoods, double least_effective_size) {
  if (log_likelihoods.size() != draws.columns()) throw InputError("give one log-likelihood for each draw");
  std::size_t next = 0;
  const auto draw = [&](Random& /*unused*/) {
    const auto column = draws.column(next++ % draws.columns());
    return Vector(column.begin(), column.end());
  };
  const auto of_last_draw = [&](std::span<const double> /*draw*/) {
    return log_likelihoods[(next - 1) % draws.columns()];
  };
  ConditionalMean found = conditional_mean(draw, of_last_draw, {draws.columns(), least_effective_size});
  return std::tuple(std::move(found.mean), std::move(found.variance), std::move(found.std_error), found.effective_size);
}

}  // namespace

void bind_estimation(nb::module_& module) {
  bind_solvers(module);
  bind_expansions(module);
  module.def("weighted_mean", weighted_mean, WithoutGil());
}

}  // namespace nonstat::python
