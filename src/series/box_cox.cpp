#include "nonstat/series/box_cox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <limits>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

void require_domain(std::span<const double> series, bool zero_allowed) {
  const auto bad = std::ranges::find_if(series, [&](double y) { return y < 0 || (y == 0 && !zero_allowed); });
  if (bad == series.end()) return;
  throw InputError(fmt::format("the value is {}, but a logarithm or Box-Cox transform needs values {}; use "
                               "--lambda none, or add a constant to the series",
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
    double count = 0, mean = 0, squares = 0;
    for (const double y : values) {
      if (!std::isnan(y)) mean += (y - mean) / ++count;
    }
    if (count < 2) continue;
    for (const double y : values) {
      if (!std::isnan(y)) squares += (y / mean - 1) * (y / mean - 1);
    }
    if (groups.empty()) unit = mean;
    groups.push_back({std::log(mean / unit), std::sqrt(squares / (count - 1))});
  }
  return groups;
}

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

}  // namespace nonstat
