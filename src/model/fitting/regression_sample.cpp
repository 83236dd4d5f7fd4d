#include "model/fitting/regression_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat::inline model_detail {
namespace {

/// What is this much smaller than the values is their rounding.
constexpr double rounding = 1e-14;

double largest(std::span<const double> values) {
  double size = 0;
  for (const double value : values) size = std::max(size, std::abs(value));
  return size;
}

double root_mean_square(std::span<const double> values) {
  const double size = largest(values);
  if (size < 1e-300) return 0;
  const double inverse = 1 / size;
  const double squares =
      sum_of(values.size(), [&](std::size_t t) { return values[t] * inverse * (values[t] * inverse); });
  return size * std::sqrt(squares / static_cast<double>(values.size()));
}

void scale(std::vector<double>& values, double factor) {
  for (double& value : values) value *= factor;
}

/// Marks the gaps of `column` in `absent`, which is left empty while there are none. Gives the number of new ones.
std::size_t mark_gaps(std::span<const double> column, std::vector<bool>& absent) {
  std::size_t count = 0;
  for (std::size_t t = 0; t < column.size(); ++t) {
    if (std::abs(column[t]) <= largest_value) continue;
    refuse_if_too_large(column[t], t);
    absent.resize(column.size());
    count += absent[t] ? 0 : 1;
    absent[t] = true;
  }
  return count;
}

void fill(std::vector<double>& column, const std::vector<bool>& absent) {
  if (absent.empty()) return;
  for (std::size_t t = 0; t < absent.size(); ++t) column[t] = absent[t] ? missing : column[t];
  fill_linearly(column);
}

}  // namespace

void refuse_if_too_large(double value, std::size_t position) {
  if (std::abs(value) > largest_value)
    throw InputError(fmt::format("{} is too large to model; rescale the values below {}", value, largest_value),
                     position);
}

void apply_differences(std::vector<double>& values, const ArimaOrder& order) {
  for (int i = 0; i < order.differences(); ++i) {
    const std::size_t lag = i < order.d ? 1 : order.period;
    const std::size_t n = values.size() - std::min(lag, values.size());
    for (std::size_t t = 0; t < n; ++t) values[t] = values[t + lag] - values[t];
    values.resize(n);
  }
}

RegressionSample::RegressionSample(const History& history, const ArimaOrder& order)
    : series_(history.values.begin(), history.values.end()) {
  Regression all{.constant_degree = order.constant ? order.differences() : -1};
  for (const auto& regressor : history.regressors) all.regressors.push_back(regressor.name);
  Matrix design = all.design(history);

  std::vector<bool> absent;
  mark_gaps(series_, absent);
  for (std::size_t j = 0; j < all.terms(); ++j) {
    if (const std::size_t lost = mark_gaps(design.column(j), absent); lost > 0) {
      notices_.push_back({"regressor_gaps",
                          fmt::format("The regressor {} is missing beside {} of the values, which count as gaps.",
                                      all.term_name(j), lost),
                          {{"count", lost}},
                          {.column = all.term_name(j)}});
    }
  }
  if (series_.size() > static_cast<std::size_t>(order.start_up()) && !absent.empty()) {
    gaps_.emplace(absent, difference_polynomial(order.d, order.seasonal_d, order.period));
  }
  fill(series_, absent);
  const double size = largest(series_);
  apply_differences(series_, order);
  if (observations() == 0) {
    throw InputError(
        fmt::format("no values are left after the differences, which use up {}; give a longer series or "
                    "fewer differences",
                    order.start_up()));
  }

  kept_.constant_degree = all.constant_degree;
  for (std::size_t j = 0; j < all.terms(); ++j) {
    std::vector<double> term(design.column(j).begin(), design.column(j).end());
    fill(term, absent);
    const bool is_constant = order.constant && j == 0;
    const double term_size = is_constant ? 0 : largest(term);
    apply_differences(term, order);
    add_term(std::move(term), term_size, is_constant ? "" : all.term_name(j));
  }
  least_squares_ = remove_terms(series_);
  unit_ = root_mean_square(series_);
  if (unit_ <= rounding * size) unit_ = 0;
  scale(series_, unit_ > 0 ? 1 / unit_ : 0);
}

void RegressionSample::add_term(std::vector<double> term, double size, const std::string& name) {
  const double before = root_mean_square(term);
  const auto [least, most] = std::ranges::minmax(term);
  auto weights = remove_terms(term);
  const double after = root_mean_square(term);
  if (after <= rounding * size || after <= 1e-11 * before) {
    notices_.push_back(
        {"regressor_dropped",
         fmt::format("The regressor {} was dropped: {}.", name,
                     most - least <= rounding * size ? "it is constant over the past, or the differences make it so"
                                                     : "it is a combination of the terms before it"),
         {},
         {.column = name}});
    return;
  }
  scale(term, 1 / after);
  weights.push_back(after);
  terms_.push_back(std::move(term));
  triangle_.push_back(std::move(weights));
  if (!name.empty()) kept_.regressors.push_back(name);
}

// Gram-Schmidt, twice over, which is enough for orthogonality to rounding (Giraud et al. 2005).
std::vector<double> RegressionSample::remove_terms(std::vector<double>& column) const {
  std::vector<double> weights(terms_.size());
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const double weight = dot(terms_[i], column) / static_cast<double>(column.size());
      for (std::size_t t = 0; t < column.size(); ++t) column[t] -= weight * terms_[i][t];
      weights[i] += weight;
    }
  }
  return weights;
}

void RegressionSample::drop_last_bits() {
  const auto round = [](std::vector<double>& values) {
    constexpr double carrier = 0x1.8p28;  // Its last bit is worth 2^-24.
    for (double& value : values) value = (value + carrier) - carrier;
  };
  round(series_);
  std::ranges::for_each(terms_, round);
}

Regression RegressionSample::regression(std::span<const double> coefficients, const Matrix& covariance) const {
  const std::size_t m = terms_.size();
  const auto to_user_terms = [&](std::span<double> x) {
    for (std::size_t j = m; j-- > 0;) {
      x[j] /= triangle_[j][j];
      for (std::size_t i = 0; i < j; ++i) x[i] -= triangle_[j][i] * x[j];
    }
  };
  Regression result = kept_;
  for (std::size_t j = 0; j < m; ++j) result.coefficients.push_back(least_squares_[j] + unit_ * coefficients[j]);
  to_user_terms(result.coefficients);
  result.covariance = covariance;
  for (int side = 0; side < 2; ++side) {
    Matrix transposed(m, m);
    for (std::size_t j = 0; j < m; ++j) {
      to_user_terms(result.covariance.column(j));
      for (std::size_t i = 0; i < m; ++i) transposed(j, i) = unit_ * result.covariance(i, j);
    }
    result.covariance = std::move(transposed);
  }
  return result;
}

double log_likelihood_of(const RegressionSample& sample, double deviance) {
  if (sample.unit() == 0) return std::numeric_limits<double>::infinity();
  const auto n = static_cast<double>(sample.observations());
  return -(deviance + n * (1 + std::log(2 * std::numbers::pi) + 2 * std::log(sample.unit()))) / 2;
}

FitSummary summary_of(std::string model, const RegressionSample& sample, const Optimum& optimum, int own_parameters) {
  const auto n = static_cast<double>(sample.observations());
  FitSummary summary{.model = std::move(model),
                     .sigma2 = optimum.score.sum_of_squares / n * sample.unit() * sample.unit(),
                     .log_likelihood = log_likelihood_of(sample, optimum.score.deviance),
                     .observations = sample.observations(),
                     .parameters = own_parameters + static_cast<int>(sample.terms().size()) + 1,
                     .correlation_parameters = own_parameters,
                     .converged = optimum.converged,
                     .notices = sample.notices()};
  if (!summary.converged)
    summary.notices.push_back(
        {"not_converged",
         fmt::format("The fit of {} did not converge, so its estimates are rough; try a smaller model.", summary.model),
         {{"model", summary.model}}});
  return summary;
}

}  // namespace nonstat::inline model_detail
