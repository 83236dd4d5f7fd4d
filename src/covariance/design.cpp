#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "covariance/kernel.hpp"
#include "covariance/record_model.hpp"

namespace nonstat::inline covariance_detail {
namespace {

/// A sinusoid whose period is two steps has one column, since the other vanishes on the grid.
bool alternates(double period, double step) { return std::abs(period / step - 2) < 1e-3; }

/// The periods of the harmonics of `seasons` that lower the AIC of a regression on the differences, which are nearly
/// free of the trend. The harmonics are nearly orthogonal, so each is judged by its own periodogram ordinate.
std::vector<double> choose_harmonics(std::span<const double> times, std::span<const double> values,
                                     std::span<const double> seasons, double step) {
  std::vector<double> at, changes, periods;
  for (std::size_t i = 0, last = values.size(); i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    if (last < i && times[i] - times[last] < 1.5 * step) {
      at.push_back(times[i] - times[0]);
      changes.push_back(values[i] - values[last]);
    }
    last = i;
  }
  const double n = changes.size(), mean = sum_of(changes.size(), [&](std::size_t i) { return changes[i]; }) / n;
  for (double& change : changes) change -= mean;
  double left = dot(changes, changes);
  const double floor = 1e-4 * left;
  for (const double season : seasons) {
    if (n < 4 || at.back() - at.front() + 2.5 * step < 2 * season) continue;
    const std::size_t before = periods.size();
    std::size_t best_count = before;
    double best = INFINITY, best_left = left;
    for (int k = 1; k <= 12 && season / k > 1.999 * step && 2 * (periods.size() + 1) <= 0.6 * (n + 1); ++k) {
      const double period = season / k;
      if (std::ranges::any_of(periods,
                              [&](double other) { return std::abs(1 / other - 1 / period) * at.back() < 0.5; }))
        continue;
      double cosine = 0, sine = 0;
      for (std::size_t i = 0; i < at.size(); ++i) {
        const double angle = 2 * std::numbers::pi * at[i] / period;
        cosine += changes[i] * std::cos(angle);
        sine += changes[i] * std::sin(angle);
      }
      left -= (cosine * cosine + sine * sine) / n * (alternates(period, step) ? 1 : 2);
      periods.push_back(period);
      const double score = left > floor ? n * std::log(left) + 5.0 * periods.size() : -1e9 * periods.size();
      if (score < best) best = score, best_count = periods.size(), best_left = left;
    }
    periods.resize(best_count);
    left = best_left;
  }
  return periods;
}

class Builder {
 public:
  explicit Builder(std::size_t rows) : rows_(rows) {}

  template <class Entry>
  void add(std::string name, double unit, Entry entry) {
    for (std::size_t i = 0; i < rows_; ++i) entries_.push_back(entry(i));
    design_.names.push_back(std::move(name));
    design_.units.push_back(unit);
  }

  Design finish(std::vector<double> harmonics) {
    design_.columns = Matrix(rows_, design_.names.size());
    std::ranges::copy(entries_, design_.columns.data());
    design_.harmonics = std::move(harmonics);
    return std::move(design_);
  }

 private:
  std::size_t rows_;
  std::vector<double> entries_;
  Design design_;
};

Design build(std::span<const double> times, std::span<const double> values, const RecordOptions& options, int degree,
             double step, std::vector<double> harmonics) {
  const auto observed = [](double value) { return !std::isnan(value); };
  const double first = times[std::ranges::find_if(values, observed) - values.begin()];
  const double last = times[values.rend() - std::find_if(values.rbegin(), values.rend(), observed) - 1];
  const double middle = (first + last) / 2, half = std::max(last - middle, step);
  Builder builder(times.size());
  if (degree >= 0) builder.add("intercept", 1, [](std::size_t) { return 1.0; });
  if (degree >= 1) builder.add("slope", half, [&](std::size_t i) { return (times[i] - middle) / half; });
  if (degree >= 2)
    builder.add("quadratic", half * half, [&](std::size_t i) { return std::pow((times[i] - middle) / half, 2); });
  for (std::size_t k = 0; k < harmonics.size(); ++k) {
    const double period = harmonics[k], origin = alternates(period, step) ? first : 0;
    if (!(period > 0)) throw UsageError(fmt::format("a harmonic has the period {}; it must be above zero", period));
    if (period < 1.001 * step && std::abs(std::remainder(step / period, 1)) < 1e-3) {
      throw InputError(fmt::format(
          "times {:.6g} apart cannot show a harmonic of period {}; give it in the unit of the times", step, period));
    }
    const auto angle = [&](std::size_t i) {
      return 2 * std::numbers::pi * std::fmod(times[i] - origin, period) / period;
    };
    builder.add(fmt::format("cos{}", k + 1), 1, [&](std::size_t i) { return std::cos(angle(i)); });
    if (!alternates(period, step))
      builder.add(fmt::format("sin{}", k + 1), 1, [&](std::size_t i) { return std::sin(angle(i)); });
  }
  for (std::size_t k = 0; k < options.steps.size(); ++k) {
    builder.add(fmt::format("step{}", k + 1), 1,
                [&](std::size_t i) { return times[i] >= options.steps[k] - 1e-6 * step ? 1.0 : 0.0; });
  }
  for (const Regressor& regressor : options.regressors) {
    const std::string& name = regressor.name;
    double unit = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!std::isfinite(regressor.at(i))) {
        throw InputError(fmt::format("the regressor {} has no value; fill it in or leave the regressor out", name), i);
      }
      unit = std::max(unit, std::abs(regressor.at(i)));
    }
    builder.add(name, unit, [&](std::size_t i) { return unit > 0 ? regressor.at(i) / unit : 0; });
  }
  return builder.finish(std::move(harmonics));
}

/// Whether the observed rows leave no column nearly explained by the others.
bool well_determined(const Matrix& columns, const std::vector<std::size_t>& observed) {
  const Matrix rows = rows_of(columns, observed);
  const auto factor = Cholesky::of(cross_product(rows, rows));
  return factor && std::ranges::all_of(indices(0, rows.columns()), [&](std::size_t j) {
           return std::pow(factor->lower()(j, j), 2) > 1e-3 * observed.size();
         });
}

/// Splits [first, last) where the likelihood ratio for two variances is greatest, if it is beyond chance.
void split(std::span<const double> sums, std::size_t first, std::size_t last, int depth,
           std::vector<std::size_t>& found) {
  constexpr std::size_t shortest = 15;
  const double floor = 1e-6 * sums.back() / sums.size();
  const auto cost = [&](std::size_t a, std::size_t b) {
    return (b - a) * std::log((sums[b] - sums[a]) / (b - a) + floor);
  };
  // About the 1% point for independent squares, doubled because those of second differences are correlated.
  double best = cost(first, last) - 24;
  std::size_t place = 0;
  for (std::size_t k = first + shortest; k + shortest <= last && depth > 0; ++k) {
    const double both = cost(first, k) + cost(k, last);
    if (both < best) best = both, place = k;
  }
  if (place == 0) return;
  split(sums, first, place, depth - 1, found);
  found.push_back(place + 1);
  split(sums, place, last, depth - 1, found);
}

}  // namespace

Design design_drift(std::span<const double> times, std::span<const double> values, const RecordOptions& options,
                    int degree, double step) {
  if (!options.harmonics.empty() || options.seasons.empty()) {
    return build(times, values, options, degree, step, options.harmonics);
  }
  const auto observed = Sites{times, values}.observed();
  for (auto harmonics = choose_harmonics(times, values, options.seasons, step);; harmonics.pop_back()) {
    if (harmonics.empty() || well_determined(build(times, values, {}, 0, step, harmonics).columns, observed)) {
      return build(times, values, options, degree, step, harmonics);
    }
  }
}

std::vector<std::size_t> find_noise_changes(std::span<const double> residuals) {
  std::vector<double> sums{0};
  for (std::size_t i = 2; i < residuals.size(); ++i) {
    sums.push_back(sums.back() + std::pow(residuals[i] - 2 * residuals[i - 1] + residuals[i - 2], 2));
  }
  std::vector<std::size_t> found;
  split(sums, 0, sums.size() - 1, 3, found);
  return found;
}

}  // namespace nonstat::inline covariance_detail
