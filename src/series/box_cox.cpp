#include "nonstat/series/box_cox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"
#include "numeric/exponential.hpp"

namespace nonstat {
namespace {

void require_domain(std::span<const double> series, bool zero_allowed) {
  const auto bad = std::ranges::find_if(series, [&](double y) { return y < 0 || (y == 0 && !zero_allowed); });
  if (bad == series.end()) return;
  throw InputError(fmt::format("the value is {}, but a logarithm or Box-Cox transform needs values {}; use "
                               "`--lambda none`, or add a constant to the series",
                               *bad, zero_allowed ? "of at least 0" : "above 0"),
                   bad - series.begin());
}

struct Group {
  double log_mean;
  double relative_deviation;  ///< sd / mean
};

/// The groups with two values or more, newest first. Their means are relative to the newest one's.
std::vector<Group> groups_of(std::span<const double> series, std::size_t size) {
  std::vector<Group> groups;
  double unit = 0;
  for (std::size_t end = series.size(); end >= size; end -= size) {
    const auto values = series.subspan(end - size, size);
    const auto sum_present = [&](auto term) {
      return sum_of(size, [&](std::size_t i) { return std::isnan(values[i]) ? 0 : term(values[i]); });
    };
    const double count = sum_present([](double) { return 1.0; });
    if (count < 2) continue;
    const double mean = sum_present([&](double y) { return y / count; });
    const double squares = sum_present([&](double y) { return (y / mean - 1) * (y / mean - 1); });
    if (groups.empty()) unit = mean;
    groups.push_back({std::log(mean / unit), std::sqrt(squares / (count - 1))});
  }
  return groups;
}

/// The profile log-likelihood. Values divided by their geometric mean need no Jacobian and cannot overflow early.
class Profile {
 public:
  explicit Profile(std::span<const double> series) {
    (void)testable_deviations(series, Trend::constant, 3);
    logs_ = box_cox(series, 0);
    std::erase_if(logs_, [](double y) { return std::isnan(y); });
    Deviations centred = deviations(logs_);
    logs_ = std::move(centred.values);
    log_mean_ = centred.level;
    for (const double u : logs_) reach_ = std::max(reach_, std::abs(u));
  }

  /// The largest |log(y / geometric mean)|.
  [[nodiscard]] double reach() const { return reach_; }

  double operator()(double lambda) const {
    double sum = 0, squares = 0;
    std::array<double, 512> batch;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t first = 0; first < logs_.size(); first += batch.size()) {
      const auto z = std::span(batch).first(std::min(batch.size(), logs_.size() - first));
      powers_less_one(lambda, std::span(logs_).subspan(first), z);
      sum += sum_of(z.size(), [&](std::size_t i) { return z[i]; });
      squares += dot(z, z);
    }
    const double n = logs_.size(), variance = (squares - sum * sum / n) / n / (lambda == 0 ? 1 : lambda * lambda);
    return -n / 2 * (std::log(2 * std::numbers::pi * variance) + 1) - n * log_mean_;
  }

 private:
  /// exp(lambda u) - 1, or u at 0. The slower expm1 matters only where every power is near 1.
  void powers_less_one(double lambda, std::span<const double> u, std::span<double> z) const {
    const double most = std::abs(lambda) * reach_, largest = std::exp(most);
    if (most < 0.02) {
      for (std::size_t i = 0; i < z.size(); ++i) z[i] = lambda == 0 ? u[i] : std::expm1(lambda * u[i]);
      return;
    }
    for (std::size_t i = 0; i < z.size(); ++i) z[i] = most - lambda * u[i];
    decay_in_place(z);
    for (double& value : z) value = largest * value - 1;
  }

  std::vector<double> logs_;
  double log_mean_ = 0;
  double reach_ = 0;
};

}  // namespace

double box_cox(double y, double lambda) {
  return lambda == 0 ? std::log(y) : std::expm1(lambda * std::log(y)) / lambda;
}

double inverse_box_cox(double z, double lambda) {
  if (lambda == 0) return std::exp(z);
  if (lambda * z <= -1) return lambda > 0 ? 0 : std::numeric_limits<double>::infinity();
  return std::exp(std::log1p(lambda * z) / lambda);
}

std::vector<double> box_cox(std::span<const double> series, double lambda) {
  require_domain(series, lambda > 0);
  std::vector<double> transformed(series.size());
  std::ranges::transform(series, transformed.begin(), [lambda](double y) { return box_cox(y, lambda); });
  return transformed;
}

double guerrero_lambda(std::span<const double> series, int period) {
  require_domain(series, false);
  const auto groups = groups_of(series, std::max(2, period));
  constexpr double rounding = 1e-13;
  if (std::ranges::count_if(groups, [](const Group& g) { return g.relative_deviation > rounding; }) < 2 ||
      std::ranges::none_of(groups, [](const Group& g) { return std::abs(g.log_mean) > rounding; })) {
    return 1;
  }
  // Rises with the ratios' coefficient of variation.
  const auto unevenness = [&](double lambda) {
    double sum = 0, squares = 0;
    for (const Group& group : groups) {
      const double ratio = group.relative_deviation * std::exp(lambda * group.log_mean);
      sum += ratio;
      squares += ratio * ratio;
    }
    return squares / (sum * sum);
  };
  return boost::math::tools::brent_find_minima(unevenness, -1.0, 2.0, 22).first;
}

BoxCoxEstimate estimate_box_cox(std::span<const double> series) {
  const Profile profile(series);
  const double bound = std::min(5.0, 300 / profile.reach());
  const auto [lambda, least] =
      boost::math::tools::brent_find_minima([&](double power) { return -profile(power); }, -bound, bound, 24);
  const double step = 0.01 / profile.reach();
  const double error = step / std::sqrt(-2 * least - profile(lambda + step) - profile(lambda - step));
  const double margin = normal_quantile(0.975) * error;
  const auto test = [&, best = -least](double power) {
    const double statistic = std::max(0.0, 2 * (best - profile(power)));
    return PowerTest{statistic, chi_squared_upper(statistic, 1)};
  };
  BoxCoxEstimate estimate{lambda, error, lambda - margin, lambda + margin, lambda, test(0), test(1)};
  for (const double power : {1.0, 0.0, -1.0, 0.5, 1.0 / 3, -0.5, -1.0 / 3, 2.0, -2.0}) {
    if (std::abs(power - lambda) > margin) continue;
    estimate.rounded = power;
    break;
  }
  return estimate;
}

std::vector<double> box_cox_profile(std::span<const double> series, std::span<const double> lambdas) {
  const Profile profile(series);
  std::vector<double> values(lambdas.size());
  std::ranges::transform(lambdas, values.begin(), [&](double lambda) { return profile(lambda); });
  return values;
}

}  // namespace nonstat
