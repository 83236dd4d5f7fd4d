#include "nonstat/numeric/polynomial.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>

namespace nonstat {

std::vector<std::complex<double>> polynomial_roots(std::span<const double> polynomial) {
  while (!polynomial.empty() && polynomial.back() == 0) polynomial = polynomial.first(polynomial.size() - 1);
  if (polynomial.size() < 2) return {};
  const auto degree = static_cast<Eigen::Index>(polynomial.size() - 1);
  if (degree == 1) return {-polynomial[0] / polynomial[1]};
  Eigen::MatrixXd companion = Eigen::MatrixXd::Zero(degree, degree);
  companion.diagonal(-1).setOnes();
  for (Eigen::Index i = 0; i < degree; ++i) companion(i, degree - 1) = -polynomial[i] / polynomial.back();
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(companion, false);
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

std::vector<double> divide_series(std::span<const double> numerator, std::span<const double> denominator,
                                  std::size_t count) {
  std::vector<double> terms(count);
  std::copy_n(numerator.begin(), std::min(count, numerator.size()), terms.begin());
  divide_in_place(terms, denominator);
  return terms;
}

void divide_in_place(std::span<double> terms, std::span<const double> denominator) {
  if (denominator.size() < 2 || terms.empty()) return;
  boost::container::small_vector<std::size_t, 32> powers;
  for (std::size_t k = 2; k < denominator.size(); ++k) {
    if (denominator[k] != 0) powers.push_back(k);
  }
  // Each term waits for the last, which is therefore kept out of memory.
  const double first = denominator[1];
  double term = terms[0];
  for (std::size_t t = 1; t < terms.size(); ++t) {
    term = first == 0 ? terms[t] : terms[t] - first * term;
    for (const std::size_t k : powers) {
      if (k > t) break;
      term -= denominator[k] * terms[t - k];
    }
    terms[t] = term;
  }
}

bool coefficients_to_partials(std::span<double> values) {
  for (std::size_t k = values.size(); k-- > 0;) {
    const double partial = values[k];
    if (!(std::abs(partial) < 1)) return false;
    for (std::size_t i = 0; 2 * i < k; ++i) {
      const double low = values[i];
      const double high = values[k - 1 - i];
      values[i] = (low + partial * high) / (1 - partial * partial);
      values[k - 1 - i] = (high + partial * low) / (1 - partial * partial);
    }
  }
  return true;
}

bool roots_beyond(std::span<const double> c, double sign, double radius) {
  boost::container::small_vector<double, 16> phi;
  double factor = -sign;
  for (const double coefficient : c) phi.push_back(coefficient * (factor *= radius));
  return coefficients_to_partials({phi.data(), phi.size()});
}

void reflect_roots_outside(std::span<double> c) {
  if (roots_beyond(c, 1)) return;
  // The reversed polynomial is monic, and its roots are the inverses.
  std::vector<double> reversed(c.rbegin(), c.rend());
  reversed.push_back(1);
  std::vector<std::complex<double>> product{1};
  for (auto inverse : polynomial_roots(reversed)) {
    if (std::norm(inverse) > 1) inverse /= std::norm(inverse);
    product.emplace_back();
    for (std::size_t k = product.size() - 1; k > 0; --k) product[k] -= inverse * product[k - 1];
  }
  for (std::size_t k = 0; k < c.size(); ++k) c[k] = product[k + 1].real();
}

}  // namespace nonstat
