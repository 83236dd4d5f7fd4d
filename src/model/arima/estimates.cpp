#include "model/arima/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"

namespace nonstat::inline model_detail {
namespace {

/// The standard errors of the ARMA coefficients, from the covariance of the point's entries by the delta method.
std::vector<double> arma_errors(const ArimaOrder& order, const Point& point, const Matrix& covariance) {
  const int k = order.arma_terms();
  Point base = point;
  to_coefficients(order, base.data());
  Matrix slopes(k, k);
  for (int j = 0; j < k; ++j) {
    Point moved = point;
    moved[j] += 1e-7;
    to_coefficients(order, moved.data());
    for (int i = 0; i < k; ++i) slopes(i, j) = (moved[i] - base[i]) / 1e-7;
  }
  std::vector<double> errors(k);
  for (int i = 0; i < k; ++i) {
    for (int a = 0; a < k; ++a) {
      for (int b = 0; b < k; ++b) errors[i] += slopes(i, a) * covariance(a, b) * slopes(i, b);
    }
    errors[i] = std::sqrt(errors[i]);
  }
  return errors;
}

Arma arma_at(const ArimaOrder& order, Point point) {
  to_coefficients(order, point.data());
  const Factors<const double> factors(order, point.data());
  const auto copy = [](std::span<const double> factor) { return std::vector(factor.begin(), factor.end()); };
  return {copy(factors.ar), copy(factors.ma), copy(factors.seasonal_ar), copy(factors.seasonal_ma), order.period};
}

std::vector<Coefficient> named_coefficients(const Arma& arma, const Regression& regression) {
  std::vector<Coefficient> coefficients;
  const auto add = [&](const char* prefix, const std::vector<double>& factor) {
    for (std::size_t i = 0; i < factor.size(); ++i) coefficients.push_back({prefix + std::to_string(i + 1), factor[i]});
  };
  add("ar", arma.ar);
  add("ma", arma.ma);
  add("sar", arma.seasonal_ar);
  add("sma", arma.seasonal_ma);
  regression.append_to(coefficients);
  return coefficients;
}

}  // namespace

void check_order(const ArimaOrder& order) {
  const auto [least, most] = std::minmax({order.p, order.q, order.seasonal_p, order.seasonal_q});
  if (least < 0 || most > most_arima_terms || std::min(order.d, order.seasonal_d) < 0 || order.differences() > 6) {
    throw UsageError(fmt::format("{} is out of range: give orders from 0 to {}, and at most 6 differences",
                                 order.name(), most_arima_terms));
  }
  const int seasons = std::max(order.seasonal_p, order.seasonal_q) + order.seasonal_d;
  if (order.period < (seasons > 0 ? 2 : 1)) {
    throw InputError("a seasonal part needs a period of 2 or more, and none is known; give `--period`");
  }
  if (static_cast<double>(seasons) * order.period > most_arima_lag) {
    throw UsageError(
        fmt::format("{} reaches back more than {} steps; use a shorter period, or the default forecast, "
                    "which fits long seasons by other means",
                    order.name(), most_arima_lag));
  }
}

std::shared_ptr<const ArimaModel> model_at(const Likelihood& likelihood, const Optimum& optimum,
                                           StandardErrors errors) {
  const RegressionSample& sample = likelihood.sample();
  const ArimaOrder& order = likelihood.order();
  const int k = order.arma_terms();
  const int m = likelihood.dimension() - k;
  const bool exact = sample.unit() == 0;
  FitSummary summary = summary_of(order.name(), sample, optimum, k);

  Matrix covariance = exact ? Matrix(m, m) : regression_covariance(optimum.score, k, m);
  std::vector<double> arma_error(k, missing);
  if (errors == StandardErrors::from_hessian && !exact && k > 0) {
    const Matrix whole = covariance_from(curvatures_at(likelihood, optimum).hessian, k + m);
    if (std::isnan(whole(0, 0))) {
      summary.notices.push_back(
          {"no_std_errors", "The likelihood has no peak here, so the ARMA coefficients have no standard errors."});
    } else {
      arma_error = arma_errors(order, optimum.point, whole);
      for (int i = 0; i < m; ++i) {
        for (int j = 0; j < m; ++j) covariance(i, j) = whole(k + i, k + j);
      }
    }
  }
  Arma arma = arma_at(order, optimum.point);
  Regression regression = sample.regression({optimum.point.data() + k, static_cast<std::size_t>(m)}, covariance);
  summary.coefficients = named_coefficients(arma, regression);
  for (int i = 0; i < k; ++i) summary.coefficients[i].std_error = arma_error[i];
  return std::make_shared<ArimaModel>(std::move(summary), order, std::move(arma), std::move(regression));
}

}  // namespace nonstat::inline model_detail
