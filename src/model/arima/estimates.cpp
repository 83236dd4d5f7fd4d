#include "model/arima/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// The columns of the ARMA entries are differences of the gradient. The regression's own block is Gauss-Newton's,
/// which is exact where the gradient vanishes.
SmallMatrix hessian_at(const Likelihood& likelihood, const Optimum& optimum) {
  const int size = likelihood.dimension();
  const int k = likelihood.order().arma_terms();
  SmallMatrix hessian = optimum.score.curvature;
  Score moved;
  for (int j = 0; j < k; ++j) {
    Point point = optimum.point;
    const double room = is_partial(likelihood.order(), j) ? 1 - std::abs(point[j]) : 1;
    const double step = std::copysign(std::min(2e-5, 2e-3 * room), -point[j]);
    point[j] += step;
    likelihood.score(point, moved);
    for (int i = j; i < size; ++i) {
      hessian[i * size + j] = hessian[j * size + i] = (moved.gradient[i] - optimum.score.gradient[i]) / step;
    }
  }
  return hessian;
}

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

/// The covariance of the regression coefficients with the ARMA ones held fixed.
Matrix regression_covariance(const Score& score, int k, int m) {
  SmallMatrix block;
  for (int i = k; i < k + m; ++i) {
    for (int j = k; j < k + m; ++j) block.push_back(score.curvature[i * (k + m) + j]);
  }
  Matrix covariance = covariance_from(block, m);
  return m > 0 && std::isnan(covariance(0, 0)) ? Matrix(m, m) : covariance;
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
  for (std::size_t j = 0; j < regression.terms(); ++j) {
    coefficients.push_back(
        {regression.term_name(j), regression.coefficients[j], std::sqrt(regression.covariance(j, j))});
  }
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
    throw InputError("a seasonal part needs a period of 2 or more, and none is known; give --period");
  }
  if (static_cast<double>(seasons) * order.period > most_arima_lag) {
    throw UsageError(
        fmt::format("{} reaches back more than {} steps; use a shorter period, or the default forecast, "
                    "which fits long seasons by other means",
                    order.name(), most_arima_lag));
  }
}

double log_likelihood_of(const RegressionSample& sample, double deviance) {
  if (sample.unit() == 0) return std::numeric_limits<double>::infinity();
  const auto n = static_cast<double>(sample.observations());
  return -(deviance + n * (1 + std::log(2 * std::numbers::pi) + 2 * std::log(sample.unit()))) / 2;
}

std::shared_ptr<const ArimaModel> model_at(const Likelihood& likelihood, const Optimum& optimum,
                                           StandardErrors errors) {
  const RegressionSample& sample = likelihood.sample();
  const ArimaOrder& order = likelihood.order();
  const int k = order.arma_terms();
  const int m = likelihood.dimension() - k;
  const bool exact = sample.unit() == 0;
  FitSummary summary{.model = order.name(),
                     .sigma2 = optimum.score.sum_of_squares / likelihood.observations() * sample.unit() * sample.unit(),
                     .log_likelihood = log_likelihood_of(sample, optimum.score.deviance),
                     .observations = sample.observations(),
                     .parameters = k + m + 1,
                     .correlation_parameters = k,
                     .converged = optimum.converged,
                     .notices = sample.notices()};
  if (!summary.converged) summary.notices.push_back(fmt::format("The fit of {} did not converge.", summary.model));

  Matrix covariance = exact ? Matrix(m, m) : regression_covariance(optimum.score, k, m);
  std::vector<double> arma_error(k, missing);
  if (errors == StandardErrors::from_hessian && !exact && k > 0) {
    const Matrix whole = covariance_from(hessian_at(likelihood, optimum), k + m);
    if (std::isnan(whole(0, 0))) {
      summary.notices.emplace_back(
          "The likelihood has no peak here, so the ARMA coefficients have no standard errors.");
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

}  // namespace nonstat
