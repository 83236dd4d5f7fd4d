#include "support/dense_arima.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

#include "nonstat/numeric/polynomial.hpp"

namespace nonstat::testing {
namespace {

std::vector<double> filtered(const Arma& arma, const std::vector<double>& noise) {
  const auto a = arma.ar_polynomial();
  const auto b = arma.ma_polynomial();
  std::vector<double> x(noise.size());
  for (std::size_t t = 0; t < x.size(); ++t) {
    for (std::size_t j = 0; j < b.size() && j <= t; ++j) x[t] += b[j] * noise[t - j];
    for (std::size_t j = 1; j < a.size() && j <= t; ++j) x[t] -= a[j] * x[t - j];
  }
  return x;
}

std::vector<double> random_factor(int order, double sign, Random& random, double limit) {
  std::vector<double> factor(order);
  for (double& partial : factor) partial = random.uniform(-limit, limit);
  partials_to_coefficients(std::span(factor));
  for (double& coefficient : factor) coefficient *= sign;
  return factor;
}

}  // namespace

Arma random_arma(const ArimaOrder& order, Random& random, double limit) {
  return {random_factor(order.p, 1, random, limit), random_factor(order.q, -1, random, limit),
          random_factor(order.seasonal_p, 1, random, limit), random_factor(order.seasonal_q, -1, random, limit),
          order.period};
}

std::vector<double> draw_arima(const Arma& arma, std::size_t n, Random& random, int d, int seasonal_d) {
  auto x = filtered(arma, random.normals(n + 300));
  x.erase(x.begin(), x.begin() + 300);
  for (int i = 0; i < d + seasonal_d; ++i) {
    const std::size_t lag = i < d ? 1 : arma.period;
    for (std::size_t t = lag; t < n; ++t) x[t] += x[t - lag];
  }
  return x;
}

std::vector<double> slow_autocovariances(const Arma& arma, std::size_t lags) {
  std::vector<double> impulse(6000);
  impulse[0] = 1;
  const auto psi = filtered(arma, impulse);
  std::vector<double> gamma(lags + 1);
  for (std::size_t k = 0; k <= lags; ++k) {
    for (std::size_t j = 0; j + k < psi.size(); ++j) gamma[k] += psi[j] * psi[j + k];
  }
  return gamma;
}

DenseAnswer dense_arima(const std::vector<double>& values, const Arma& arma, int d, int seasonal_d, int horizon) {
  using Eigen::MatrixXd;
  const auto delta = difference_polynomial(d, seasonal_d, arma.period);
  const int slots = static_cast<int>(values.size()) + horizon;
  const int rows = slots + 1 - static_cast<int>(delta.size());
  const auto gamma = slow_autocovariances(arma, rows);
  MatrixXd covariance(rows, rows);
  MatrixXd differences = MatrixXd::Zero(rows, slots);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < rows; ++j) covariance(i, j) = gamma[std::abs(i - j)];
    for (int j = 0; j < static_cast<int>(delta.size()); ++j) differences(i, i + slots - rows - j) = delta[j];
  }
  std::vector<int> unknown;
  MatrixXd known = MatrixXd::Zero(slots, 1);
  for (int t = 0; t < slots; ++t) {
    if (t < slots - horizon && !std::isnan(values[t])) {
      known(t, 0) = values[t];
    } else {
      unknown.push_back(t);
    }
  }

  const Eigen::LLT<MatrixXd> root(covariance);
  const MatrixXd whitened = root.matrixL().solve(differences);
  const MatrixXd free = whitened(Eigen::all, unknown);
  const Eigen::LLT<MatrixXd> precision(free.transpose() * free);
  const MatrixXd errors = precision.solve(MatrixXd::Identity(free.cols(), free.cols()));
  const MatrixXd estimate = -errors * (free.transpose() * (whitened * known));
  const double n = rows - static_cast<double>(unknown.size());
  const double squares = (whitened * known + free * estimate).squaredNorm();
  DenseAnswer answer{-n / 2 * (std::log(2 * std::numbers::pi * squares / n) + 1)};
  for (int i = 0; i < rows; ++i) answer.log_likelihood -= std::log(root.matrixLLT()(i, i));
  for (int i = 0; i < free.cols(); ++i) {
    answer.log_likelihood -= std::log(precision.matrixLLT()(i, i));
    if (i < free.cols() - horizon) continue;
    answer.mean.push_back(estimate(i, 0));
    answer.variance.push_back(errors(i, i));
  }
  return answer;
}

}  // namespace nonstat::testing
