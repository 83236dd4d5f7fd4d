#include "covariance/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "nonstat/numeric/distributions.hpp"
#include "numeric/exponential.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {
namespace {

/// The variance of fractional noise with unit innovations, for d < 1/2 (Hosking 1981).
double fractional_variance(double d) { return std::exp(log_gamma(1 - 2 * d) - 2 * log_gamma(1 - d)); }

/// Lags 0 to `lags` of power-law noise. Its second differences are minus the autocovariances of its increments, which
/// are fractional noise with d - 1 and exist for every d here.
std::vector<double> power_law_covariances(const Term& term, std::size_t lags) {
  const double q = *term.d - 1;
  std::vector<double> values(lags + 1, term.drift_degree() < 0 ? fractional_variance(*term.d) : 0);
  double increment = fractional_variance(q), slope = increment / 2;
  for (std::size_t k = 1; k <= lags; ++k) {
    values[k] = values[k - 1] - slope;
    increment *= (k - 1 + q) / (k - q);
    slope += increment;
  }
  return values;
}

/// Between whole lags the covariance is interpolated linearly, which keeps it positive.
void add_tabulated(const Term& term, double step, std::span<const double> distances, std::span<double> sums) {
  const double longest = std::ranges::max(distances) / step;
  if (!(longest < 5e7)) {
    throw InputError(fmt::format("the times span {:.3g} steps, too many for power-law or arma; use matern", longest));
  }
  const auto lags = static_cast<std::size_t>(longest) + 1;
  const auto table =
      term.family == Family::arma ? arma_autocovariances(term.arma, lags) : power_law_covariances(term, lags);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double lag = distances[i] / step;
    const auto k = static_cast<std::size_t>(lag);
    sums[i] += *term.sill * (table[k] + (lag - k) * (table[k + 1] - table[k]));
  }
}

double matern(double nu, double r) {
  if (r < 1e-12 || r > 600) return r < 1 ? 1 : 0;
  return 2 * std::pow(r / 2, nu) * std::cyl_bessel_k(nu, r) / std::tgamma(nu);
}

}  // namespace

double covariance_detail::harmonic_weight(const Term& term, int k) {
  double total = 0;
  for (int j = 1; j <= term.harmonics; ++j) total += 1.0 / (j * j);
  return 1 / (total * k * k);
}

void covariance_detail::add_covariances(const Term& term, double step, std::span<const double> distances,
                                        std::span<double> sums) {
  if (distances.empty()) return;
  const double sill = *term.sill, range = term.range.value_or(1), rate = 1 / range;
  const auto add = [&](auto shape) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += sill * shape(distances[i] * rate);
  };
  // Adds factor(r) exp(-r), or exp(-r²) for the Gaussian.
  const auto add_decaying = [&](auto factor) {
    std::array<double, 256> decays;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t first = 0; first < sums.size(); first += decays.size()) {
      const std::size_t count = std::min(decays.size(), sums.size() - first);
      for (std::size_t i = 0; i < count; ++i) decays[i] = distances[first + i] * rate;
      for (std::size_t i = 0; term.family == Family::gaussian && i < count; ++i) decays[i] *= decays[i];
      decay_in_place({decays.data(), count});
      for (std::size_t i = 0; i < count; ++i) sums[first + i] += sill * factor(distances[first + i] * rate) * decays[i];
    }
  };
  switch (term.family) {
    case Family::white:
      return;
    case Family::exponential:
    case Family::gaussian:
      return add_decaying([](double) { return 1.0; });
    case Family::matern:
      if (term.nu == 0.5) return add_decaying([](double) { return 1.0; });
      if (term.nu == 1.5) return add_decaying([](double r) { return 1 + r; });
      if (term.nu == 2.5) return add_decaying([](double r) { return 1 + r + r * r / 3; });
      return add([nu = term.nu](double r) { return matern(nu, r); });
    case Family::spherical:
      return add([](double r) {
        const double inside = 0.5 * ((1 - r) + std::abs(1 - r));  // max(1 - r, 0), without a branch
        return inside * inside * (1 + 0.5 * r);
      });
    case Family::periodic:
      for (int k = 1; k <= term.harmonics; ++k) {
        const double weight = harmonic_weight(term, k), turn = 2 * std::numbers::pi * k * range / term.period;
        add_decaying([=](double r) { return weight * std::cos(turn * r); });
      }
      return;
    case Family::power_law:
    case Family::arma:
      return add_tabulated(term, step, distances, sums);
    case Family::linear:
      return add([](double r) { return -r / 2; });
    case Family::cubic:
      return add([](double r) { return r * r * r / 12; });
    case Family::thin_plate:
      return add([](double r) { return r > 0 ? r * r * std::log(r) : 0; });
    case Family::function:
      return add([&](double r) { return term.function(r * range); });
  }
}

Kernel::Kernel(const Covariance& covariance, const Matrix& points, double step) : covariance_(covariance), step_(step) {
  const double zero = 0;
  for (const Term& term : covariance.terms) add_covariances(term, step, {&zero, 1}, {&at_zero_, 1});
  if (covariance.drift_degree() < 0) return;
  double diameter = 0;
  for (std::size_t k = 0; k < points.columns() && points.rows() > 0; ++k) {
    const auto [low, high] = std::ranges::minmax(points.column(k));
    centre_.push_back((low + high) / 2);
    diameter = std::hypot(diameter, high - low);
  }
  if (diameter == 0) diameter = step;
  for (const Term& term : covariance.terms) {
    if (term.drift_degree() < 0) continue;
    std::vector<double> far(2);
    add_covariances(term, step, std::vector{diameter, diameter / 2}, far);
    constant_ += 4 * (std::abs(far[0]) + std::abs(far[1]));
  }
  if (covariance.drift_degree() > 0) product_ = 4 * constant_ / (diameter * diameter);
  centre_.resize(points.columns());
}

Matrix Kernel::between(const Matrix& a, const Matrix& b, bool lower_only) const {
  // The distances of many short columns are gathered, so that each term is set up once for them all.
  constexpr std::size_t batch = 16384;
  Matrix result(a.rows(), b.rows());
  const auto top = [&](std::size_t j) { return lower_only ? j : 0; };
  std::vector<double> distances, sums;
  for (std::size_t first = 0, last = 0; first < b.rows(); first = last) {
    std::size_t count = 0;
    while (last < b.rows() && count < batch) count += a.rows() - top(last++);
    distances.assign(count, 0.0);
    sums.assign(count, constant_);
    for (std::size_t j = first, at = 0; j < last; at += a.rows() - top(j), ++j) {
      for (std::size_t k = 0; k < a.columns(); ++k) {
        const auto x = a.column(k).subspan(top(j));
        const double y = b(j, k);
        for (std::size_t i = 0; i < x.size(); ++i) distances[at + i] += (x[i] - y) * (x[i] - y);
        if (product_ == 0) continue;
        for (std::size_t i = 0; i < x.size(); ++i) sums[at + i] += product_ * (x[i] - centre_[k]) * (y - centre_[k]);
      }
    }
    run_on_lanes(8, [&]<class>() {
      for (double& distance : distances) distance = std::sqrt(distance);
    });
    for (const Term& term : covariance_.terms) add_covariances(term, step_, distances, sums);
    for (std::size_t j = first, at = 0; j < last; at += a.rows() - top(j), ++j) {
      std::copy_n(sums.data() + at, a.rows() - top(j), result.column(j).data() + top(j));
    }
  }
  return result;
}

double Kernel::variance(const Matrix& points, std::size_t row) const {
  double sum = at_zero_ + constant_;
  for (std::size_t k = 0; k < centre_.size(); ++k) sum += product_ * std::pow(points(row, k) - centre_[k], 2);
  return sum;
}

Cholesky Kernel::factor(const Matrix& points, std::span<const double> noise) const {
  Matrix covariance = between(points, points, true);
  for (std::size_t i = 0; i < noise.size(); ++i) covariance(i, i) += noise[i];
  auto factor = Cholesky::of(std::move(covariance));
  if (!factor) throw NotPositive();
  return std::move(*factor);
}

Matrix covariance_matrix(const Covariance& covariance, const Matrix& points, double step) {
  if (!covariance.complete()) {
    throw UsageError(fmt::format("the covariance {} lacks a parameter; give every sill and range", covariance.text()));
  }
  Matrix matrix = Kernel(covariance, points, step).between(points, points);
  for (std::size_t i = 0; i < matrix.rows(); ++i) matrix(i, i) += covariance.white();
  return matrix;
}

std::vector<double> semivariances(const Covariance& covariance, std::vector<double> distances, double step) {
  distances.push_back(0);
  std::vector<double> values(distances.size());
  for (const Term& term : covariance.terms) add_covariances(term, step, distances, values);
  const double sill = values.back() + covariance.white();
  values.pop_back();
  for (double& value : values) value = sill - value;
  return values;
}

Matrix covariance_detail::rows_of(const Matrix& m, std::span<const std::size_t> rows) {
  Matrix part(rows.size(), m.columns());
  for (std::size_t j = 0; j < m.columns(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) part(i, j) = m(rows[i], j);
  }
  return part;
}

Matrix covariance_detail::as_column(std::span<const double> values) {
  Matrix column(values.size(), 1);
  std::ranges::copy(values, column.data());
  return column;
}

std::vector<std::size_t> covariance_detail::indices(std::size_t first, std::size_t last) {
  std::vector<std::size_t> all(last - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

}  // namespace nonstat
