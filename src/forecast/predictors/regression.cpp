#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"
#include "numeric/lane_kernel.hpp"

// For each distance ahead, a ridge regression of the value on what was known at the origin.
namespace nonstat::forecast_detail {
namespace {

constexpr int term_count = 9;
constexpr int product_count = (term_count + 1) * (term_count + 2) / 2;
constexpr std::size_t base = 3;  ///< The level that all terms are measured from.

/// The terms of the steps from one origin, and last the value to be foretold.
class Terms {
 public:
  Terms(const Prepared& series, const View& view, const View& other, int steps)
      : view_(view),
        other_(other),
        lag_(series.cycles.lag()),
        stride_((steps + 7) / 8 * 8),
        values_((term_count + 1) * stride_) {
    long_lag_ = series.cycles.longer > 0 ? series.cycles.long_lag() : 2 * lag_;
  }

  void fill(int origin, const Levels& levels, int count) {
    const Values& x = view_.adjusted;
    int term = 0;
    for (const std::size_t level : {0, 1, 2, 4, 5}) std::fill_n(row(term++), count, levels[level] - levels[base]);
    for (const int period : {lag_, long_lag_}) {
      const int lag = origin >= period ? period : 1;
      double* out = row(term++);
      for (int h = 0, phase = 0; h < count; ++h, phase = phase + 1 == lag ? 0 : phase + 1)
        out[h] = x[origin - lag + phase] - levels[base];
    }
    double *own = row(term++), *rival = row(term);
    for (int h = 0; h < count; ++h) {
      own[h] = view_.season[origin + h] - view_.season[origin - 1];
      rival[h] = other_.season[origin + h] - view_.season[origin + h];
    }
  }

  [[nodiscard]] double* row(int term) { return &values_[term * stride_]; }
  [[nodiscard]] int stride() const { return stride_; }

 private:
  const View& view_;
  const View& other_;
  int lag_;
  int long_lag_;
  int stride_;
  Values values_;
};

/// Solves the normal equations of each lane by Cholesky's method. `products` is the lower triangle by rows, and the
/// last row is the right side. The coefficients replace it.
template <class V>
void solve_ridge(V (&products)[product_count], V penalty) {
  const auto at = [&](int i, int j) -> V& { return products[i * (i + 1) / 2 + j]; };
  V inverse[term_count];
  const V least = 0.002 * at(term_count, term_count) + 1e-250;
  for (int i = 0; i <= term_count; ++i) {
    if (i < term_count) at(i, i) += penalty * at(i, i) + least;
    V scaled[term_count];
    for (int j = 0; j < i; ++j) {
      for (int k = 0; k < j; ++k) at(i, j) -= scaled[k] * at(j, k);
      scaled[j] = at(i, j);
      at(i, j) *= inverse[j];
      at(i, i) -= scaled[j] * at(i, j);
    }
    if (i < term_count) inverse[i] = 1 / at(i, i);
  }
  for (int j = term_count; j-- > 0;) {
    for (int k = j + 1; k < term_count; ++k) at(term_count, j) -= at(k, j) * at(term_count, k);
  }
}

/// `origins` rise. `keep` is how much of one distance's sums is carried to the next, at most.
void add_regression(std::string_view name, const Prepared& series, const View& view, const View& other,
                    std::span<const int> origins, double keep, Records& records) {
  constexpr std::size_t least_origins = 8;
  if (origins.size() < least_origins) return records.skip();
  const Values& x = view.adjusted;
  const int steps = std::min(records.reach(), series.horizon);
  Terms terms(series, view, other, steps);
  const int stride = terms.stride();
  Values sums(product_count * stride), counts(stride), weights(stride);
  const auto levels = levels_at(x, origins, series.cycles.lag());
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const int origin = origins[i], count = std::min(steps, series.n - origin);
    terms.fill(origin, levels[i], count);
    const double age = 1 - static_cast<double>(i) / static_cast<double>(origins.size());
    std::ranges::fill(weights, 0);
    for (int h = 0; h < count; ++h) {
      terms.row(term_count)[h] = x[origin + h] - levels[i][base];
      counts[h] += weights[h] = series.present[origin + h] / (1 + 3 * age * age);
    }
    run_on_lanes(8, [&]<class V>() {
      for (int h = 0; h < count; h += width_of<V>) {
        double* sum = &sums[h];
        for (int a = 0; a <= term_count; ++a) {
          const V weighted = load<V>(&weights[h]) * load<V>(terms.row(a) + h);
          for (int b = 0; b <= a; ++b, sum += stride) store(sum, load<V>(sum) + weighted * load<V>(terms.row(b) + h));
        }
      }
    });
  }
  for (int h = 1; h < steps; ++h) {
    const double carried = std::min(keep, h / (h + 6.0));
    for (int j = 0; j < product_count; ++j) sums[j * stride + h] += carried * sums[j * stride + h - 1];
  }
  Values coefficients(term_count * stride);
  run_on_lanes(8, [&]<class V>() {
    constexpr double prior_origins = 6;
    for (int h = 0; h < stride; h += width_of<V>) {
      V products[product_count];
      for (int j = 0; j < product_count; ++j) products[j] = load<V>(&sums[j * stride + h]);
      solve_ridge(products, prior_origins / (load<V>(&counts[h]) + 1));
      for (int j = 0; j < term_count; ++j)
        store(&coefficients[j * stride + h], products[product_count - 1 - term_count + j]);
    }
  });

  std::vector<int> replayed;
  for (const Path& path : records.paths()) replayed.push_back(path.origin);
  const auto own_levels = levels_at(x, replayed, series.cycles.lag());
  Terms ahead(series, view, other, series.horizon);
  std::size_t which = 0;
  records.add(name, view, true, [&](int origin, std::span<double> path) {
    const int count = static_cast<int>(path.size()), near = std::min(count, steps);
    ahead.fill(origin, own_levels[which], count);
    std::ranges::fill(path, own_levels[which++][base]);
    for (int j = 0; j < term_count; ++j) {
      const double *term = ahead.row(j), *factor = &coefficients[j * stride];
      for (int h = 0; h < near; ++h) path[h] += factor[h] * term[h];
      for (int h = near; h < count; ++h) path[h] += factor[steps - 1] * term[h];
    }
  });
}

}  // namespace

void add_regressions(const Prepared& series, Records& records, bool used) {
  const int n = series.n, lag = series.cycles.lag(), first = std::max(4, lag);
  constexpr int most_spread = 160, most_cycles = 80;
  std::vector<int> spread, at_phase;
  // An odd spacing, with a wobble, visits every phase.
  const int spacing = std::clamp((n - first) / most_spread, 1, 7 + lag / 24);
  for (int i = most_spread; used && i > 0; --i) {
    const int origin = n - 1 - (i - 1) * spacing - i * i % spacing;
    if (origin >= first) spread.push_back(origin);
  }
  // In a long cycle, the phases beside the present one are as good as it.
  const int beside = lag >= 48 ? lag / 36 : 0;
  for (int k = most_cycles; used && lag > 1 && k > 0; --k) {
    for (int origin = n - k * lag - beside; origin <= n - k * lag + beside; origin += std::max(beside, 1)) {
      if (origin >= first) at_phase.push_back(origin);
    }
  }
  const double by_phase = std::clamp(1 - 6.0 / lag, 0.0, 0.9);
  add_regression("regression on recent levels, with seasons and dates", series, series.full, series.main, spread, 1,
                 records);
  add_regression("regression on recent levels at this phase", series, series.amounts, series.recent, at_phase, by_phase,
                 records);
  add_regression("regression on recent levels at this phase, with seasons and dates", series, series.full,
                 series.seasonal, at_phase, by_phase, records);
}

}  // namespace nonstat::forecast_detail
