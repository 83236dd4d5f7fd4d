#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"
#include "nonstat/numeric/sums.hpp"
#include "numeric/lane_kernel.hpp"

// What followed the past stretches that were most like the last one.
namespace nonstat::forecast_detail {
namespace {

constexpr int neighbour_count = 8;

struct Search {
  int length;               ///< Of the stretches that are compared.
  int stride;               ///< Between the origins that are tried: a cycle, or 1.
  int most;                 ///< How many are tried.
  bool by_weekday = false;  ///< Prefer those that were followed by the same kind of day.
};

struct Analogue {
  int origin;
  double weight;
  double shift;  ///< From its last values to the present ones.
};

/// An analogue weighs as much as it is nearer than the first that is left out, so none enters with a jump.
std::vector<Analogue> analogues_of(const Prepared& series, std::span<const double> x, int origin, const Search& search,
                                   double noise, Values& distances) {
  const int length = std::min(search.length, origin / 3 + 1), stride = search.stride;
  const int nearest = stride > 1 ? stride : length;
  const int count = origin - length < nearest ? 0 : std::min(search.most, (origin - length - nearest) / stride + 1);
  const int earliest = origin - nearest - (count - 1) * stride;
  distances.assign(count, 0);
  // The latest values count most.
  const auto weight = [&](int back) { return 2.0 * (length + 1 - back) / (length * (length + 1.0)); };
  if (stride == 1) {
    run_on_lanes(8, [&, out = distances.data()]<class V>() {
      for (int back = 1; back <= length && count > 0; ++back) {
        const double own = x[origin - back], factor = weight(back), *others = &x[earliest - back];
        for (int i = 0; i < count; ++i) out[i] += factor * std::abs(others[i] - own);
      }
    });
  } else {
    for (int i = 0; i < count; ++i) {
      const double *own = &x[origin - length], *other = &x[earliest + i * stride - length];
      distances[i] =
          weight(length) * sum_of(length, [&](std::size_t j) { return (j + 1.0) * std::abs(other[j] - own[j]); });
    }
  }
  // A price for age also parts the ties of a series with many equal values.
  const double price_of_age = 0.3 * noise / count;
  std::array<double, neighbour_count + 1> least{};  // In order.
  least.fill(INFINITY);
  for (int i = count; i-- > 0;) {
    double unlike_days = 0;
    for (int later = 0; search.by_weekday && later < 2; ++later)
      unlike_days += is_day_off(series.days[origin] + later, series.cycles) ==
                             is_day_off(series.days[earliest + i * stride] + later, series.cycles)
                         ? 0
                         : 2 - later;
    double distance = distances[i] += price_of_age * (count - i) + unlike_days * (distances[i] + noise);
    if (distance >= least.back()) continue;
    for (double& held : least) distance = std::max(distance, std::exchange(held, std::min(held, distance)));
  }
  std::vector<Analogue> nearest_few;
  if (count == 0) return nearest_few;
  const double limit = (count > neighbour_count ? least.back() : least[count - 1] + noise / 2) + 1e-9 * noise;
  nearest_few.reserve(neighbour_count + 1);
  for (int i = 0; i < count; ++i) {
    if (distances[i] <= limit) nearest_few.push_back({earliest + i * stride, distances[i]});
  }
  const int latest = std::max(1, length / 6);
  double total = 0;
  for (Analogue& analogue : nearest_few) {
    total += analogue.weight = std::pow((limit - analogue.weight) / noise, 2) + 1e-100;
    analogue.shift =
        sum_of(latest, [&](std::size_t j) { return x[origin - 1 - j] - x[analogue.origin - 1 - j]; }) / latest;
  }
  for (Analogue& analogue : nearest_few) analogue.weight /= total;
  return nearest_few;
}

/// Enters the analogues as they were, and moved to the present level.
void add_search(std::string_view name, std::string_view moved_name, const Prepared& series, const View& view,
                const Search& search, Records& records) {
  const std::span<const double> x = view.adjusted;
  const double noise =
      sum_of(x.size() - 1, [&](std::size_t t) { return std::abs(x[t + 1] - x[t]); }) / x.size() + 1e-100;
  Values distances, kept, shifts;
  records.add(name, view, true, [&](int origin, std::span<double> path) {
    const auto analogues = analogues_of(series, x, origin, search, noise, distances);
    std::ranges::fill(path, analogues.empty() ? x[origin - 1] : 0);
    double& shift = shifts.emplace_back();
    for (const Analogue& analogue : analogues) {
      shift += analogue.weight * analogue.shift;
      // One that runs into the origin starts again.
      const std::size_t age = origin - analogue.origin;
      for (std::size_t begin = 0; begin < path.size(); begin += age) {
        for (std::size_t h = begin; h < std::min(begin + age, path.size()); ++h)
          path[h] += analogue.weight * x[analogue.origin + h - begin];
      }
    }
    kept.insert(kept.end(), path.begin(), path.end());
  });
  std::size_t next = 0, which = 0;
  records.add(moved_name, view, true, [&](int /*origin*/, std::span<double> path) {
    for (double& value : path) value = kept[next++] + shifts[which];
    ++which;
  });
}

}  // namespace

void add_analogues(const Prepared& series, Records& records, bool used) {
  const int lag = series.cycles.lag();
  const bool by_weekday = series.cycles.main_is_day;
  if (used && lag > 1) {
    add_search("what followed similar starts of a cycle", "what followed similar starts of a cycle, at today's level",
               series, series.cleaned, {std::max(2, lag / 4), lag, 60, by_weekday}, records);
    add_search("what followed similar cycles", "what followed similar cycles, at today's level", series, series.cleaned,
               {std::min(lag, 150), lag, 60, by_weekday}, records);
  } else {
    records.skip(4);
  }
  if (!used || series.n < 24) return records.skip(2);
  add_search("what followed similar stretches", "what followed similar stretches, at today's level", series,
             series.plain, {std::clamp(series.n / 12, 4, 16), 1, 600}, records);
}

}  // namespace nonstat::forecast_detail
