#include "nonstat/model/regression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

void copy_regressor(const History& history, const std::string& name, std::span<double> column) {
  const auto found = std::ranges::find(history.regressors, name, &Regressor::name);
  if (found == history.regressors.end()) {
    throw InputError(
        fmt::format("the model needs the regressor {}; add that column and name it in `--regressors`", name));
  }
  for (std::size_t t = 0; t < column.size(); ++t) {
    column[t] = found->at(t, history.first);
    if (t < history.values.size() || !std::isnan(column[t])) continue;
    const std::size_t known = t - history.values.size();
    throw InputError(
        fmt::format("the regressor {} has no value for step {} of the forecast; give it in a row whose own value is "
                    "empty{}",
                    name, known + 1, known > 0 ? fmt::format(", or use `--horizon {}`", known) : ""),
        t);
  }
}

}  // namespace

std::string Regression::term_name(std::size_t term) const {
  if (constant_degree < 0) return regressors[term];
  if (term > 0) return regressors[term - 1];
  return constant_degree == 0 ? "intercept" : "drift";
}

Matrix Regression::design(const History& history, int horizon) const {
  Matrix columns(history.values.size() + horizon, terms(), 1.0);
  for (int power = 1; power <= constant_degree; ++power) {
    for (std::size_t t = 0; t < columns.rows(); ++t)
      columns(t, 0) *= static_cast<double>(history.first + t + 1) / power;
  }
  std::size_t term = terms() - regressors.size();
  for (const auto& name : regressors) copy_regressor(history, name, columns.column(term++));
  return columns;
}

std::vector<double> Regression::remove_from(std::span<const double> values, const Matrix& design) const {
  std::vector<double> rest(values.begin(), values.end());
  for (std::size_t j = 0; j < terms(); ++j) {
    for (std::size_t t = 0; t < rest.size(); ++t) rest[t] -= coefficients[j] * design(t, j);
  }
  return rest;
}

std::vector<double> Regression::plus_constant(std::vector<double> errors) const {
  if (constant_degree < 0) return errors;
  const Regression opposite{.constant_degree = constant_degree, .coefficients = {-coefficients[0]}};
  return opposite.remove_from(errors, opposite.design({errors}));
}

void Regression::append_to(std::vector<Coefficient>& list) const {
  for (std::size_t j = 0; j < terms(); ++j)
    list.push_back({term_name(j), coefficients[j], std::sqrt(covariance(j, j))});
}

void Regression::save(ModelParameters& parameters) const {
  parameters.regressors = regressors;
  parameters.numbers["constant_terms"] = {constant_degree + 1.0};
  parameters.numbers["regression"] = coefficients;
  parameters.numbers["regression_covariance"].assign(covariance.data(), covariance.data() + terms() * terms());
}

Regression Regression::restore(const ModelParameters& parameters) {
  Regression regression{.constant_degree = parameters.integers("constant_terms", 1, 10)[0] - 1,
                        .regressors = parameters.regressors};
  const std::size_t terms = regression.terms();
  regression.coefficients = parameters.at("regression", terms);
  const auto& covariance = parameters.at("regression_covariance", terms * terms);
  regression.covariance = Matrix(terms, terms);
  std::ranges::copy(covariance, regression.covariance.data());
  return regression;
}

}  // namespace nonstat
