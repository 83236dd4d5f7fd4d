// The C++ side of the jobs in jobs/ that name a `library` call.
#include "library_calls.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "nonstat/covariance/eof.hpp"
#include "nonstat/covariance/record.hpp"
#include "nonstat/covariance/wiener.hpp"
#include "nonstat/model/state_space.hpp"
#include "nonstat/numeric/toeplitz.hpp"

namespace nonstat::bench {
namespace {

using Vector = std::vector<double>;

const Vector& numbers(const Column& column) { return std::get<Vector>(column.cells); }

Matrix side_by_side(std::span<const Column> columns) {
  Matrix matrix(columns.front().size(), columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) std::ranges::copy(numbers(columns[j]), matrix.column(j).begin());
  return matrix;
}

/// A local linear trend, with a season of dummies beyond two states.
StateSpace structural(std::size_t m) {
  Matrix design(1, m), transition(m, m), noise(m, m);
  design(0, 0) = transition(0, 0) = transition(0, 1) = transition(1, 1) = noise(0, 0) = noise(1, 1) = 1;
  for (std::size_t j = 2; j < m; ++j) {
    design(0, 2) = noise(2, 2) = 1;
    transition(2, j) = -1;
    if (j > 2) transition(j, j - 1) = 1;
  }
  return {design, Matrix(1, 1, 1), transition, noise};
}

Matrix exponential_matrix(std::size_t n, double nugget) {
  Matrix matrix(n, n);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = 0; i < n; ++i) matrix(i, j) = std::exp(-std::abs(1.0 * i - j) / 50) + (i == j ? nugget : 0);
  }
  return matrix;
}

Call algebra_call(const std::string& name, const Vector& y) {
  const std::size_t n = y.size();
  Vector exponential{1.1}, memory{1.0}, wrapped{1.0};
  for (std::size_t k = 1; k < n; ++k) {
    exponential.push_back(std::exp(k / -50.0) + 1e-30);
    memory.push_back(memory.back() * (k - 0.6) / (k - 0.4));
    wrapped.push_back(std::exp(std::min(k, n - k) / -5.0) + 1e-30);
  }
  if (name == "toeplitz") return [=] { return solve_toeplitz(exponential, y).value().back(); };
  if (name == "toeplitz_long_memory") return [=] { return solve_toeplitz(memory, y).value().back(); };
  if (name == "toeplitz_determinant") return [=] { return ToeplitzInverse::of(memory).value().log_determinant(); };
  if (name == "circulant") return [=] { return solve_circulant(wrapped, y).value().back(); };
  const Matrix signal = exponential_matrix(n, 0), noisy = exponential_matrix(n, 0.1);
  if (name == "wiener") return [=] { return wiener_estimate(noisy, signal, Vector(n, 1.0), y).estimates.back(); };
  if (name == "karhunen_loeve") return [=] { return karhunen_loeve(signal, {}, 10).variances.back(); };
  throw std::invalid_argument("there is no call " + name);
}

}  // namespace

Call library_call(const std::string& name, const Table& input, std::size_t states) {
  if (name == "eof") {
    return [field = side_by_side(input.columns)] {
      return eof(field, {.modes = 10, .execution = {1}}).expansion.variances.back();
    };
  }
  const Vector &times = numbers(input.columns.front()), &y = numbers(input.columns.back());
  if (name == "smooth_mean") {
    const SmoothOptions options{.record = {parse_covariance("matern(1,10)+white(0.25)"), -1}, .std_errors = false};
    return [=] { return smooth(times, y, options).estimates.back(); };
  }
  if (states == 0) return algebra_call(name, y);
  return [smoothing = name == "smooth_states", model = structural(states),
          data = side_by_side(std::span(input.columns).last(1))] {
    return (smoothing ? smooth_states(model, data) : filter_states(model, data).states).mean(0, data.rows() - 1);
  };
}

}  // namespace nonstat::bench
