#include "forecast/effects/terms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "forecast/prepared.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::forecast_detail {
namespace {

template <class Term>
Values column_of(std::size_t total, Term term) {
  Values column(total);
  for (std::size_t t = 0; t < total; ++t) column[t] = term(t);
  return column;
}

/// The products with the first sines and cosines of the day.
void add_by_time_of_day(std::vector<Values>& to, const Values& x, int steps_a_day, int harmonics) {
  Values wave(steps_a_day);
  for (int j = 1; j <= harmonics && 2 * j < steps_a_day; ++j) {
    for (const double shift : {0.0, std::numbers::pi / 2}) {
      for (int i = 0; i < steps_a_day; ++i) wave[i] = std::cos(2 * std::numbers::pi * j * i / steps_a_day + shift);
      Values& column = to.emplace_back(x);
      for (std::size_t t = 0, i = 0; t < x.size(); ++t, i = i + 1 == wave.size() ? 0 : i + 1) column[t] *= wave[i];
    }
  }
}

std::vector<TermGroup> flag_terms(const Values& x, std::size_t history, std::size_t total, std::size_t part,
                                  const Clock& clock) {
  // The rarer value is the event.
  const auto past = std::span(x).first(history);
  const auto [low, high] = std::ranges::minmax(past);
  const double usual = 2 * std::ranges::count(past, low) >= std::ssize(past) ? low : high, other = low + high - usual;
  const auto shifted = [&](std::ptrdiff_t lag) {
    return column_of(total,
                     [&](std::size_t t) { return t - lag < x.size() ? (x[t - lag] - usual) / (other - usual) : 0; });
  };
  const Values flag = shifted(0);
  const int day = std::max(clock.steps_a_day, 1);
  std::vector<TermGroup> groups{{part, true, {flag}}, {part, false, {shifted(day), shifted(-day)}}};
  if (day > 1) {
    groups.back().columns.push_back(shifted(1));
    add_by_time_of_day(groups.emplace_back(part, false).columns, flag, day, 5);
  }
  if (clock.steps_a_day > 0) {
    const Values at_weekends = column_of(total, [&](std::size_t t) { return is_weekend(clock.days[t]) ? flag[t] : 0; });
    add_by_time_of_day(groups.emplace_back(part, false, std::vector<Values>{at_weekends}).columns, at_weekends, day, 2);
  }
  return groups;
}

std::vector<TermGroup> number_terms(const Values& given, std::size_t history, std::size_t total, std::size_t part,
                                    const Clock& clock) {
  const Deviations past = deviations(std::span(given).first(history));
  const double deviation = past.unit * std::sqrt(past.sum_of_squares / static_cast<double>(history));
  const Values x = column_of(total, [&](std::size_t t) { return (given[t] - past.level) / deviation; });
  const auto bends_of = [&](const Values& own, std::initializer_list<double> probabilities) {
    Values sorted;
    for (std::size_t t = 0; t < history; t += 1 + history / 1500) sorted.push_back(own[t]);
    std::ranges::sort(sorted);
    std::vector<Values> bends;
    for (const double probability : probabilities) {
      const double knot = quantile_of_sorted(sorted, probability), side = probability < 0.5 ? -1 : 1;
      bends.push_back(column_of(total, [&](std::size_t t) { return std::max(0.0, side * (own[t] - knot)); }));
    }
    return bends;
  };
  const auto running_mean = [&](double steps) {
    double mean = x[0];
    return column_of(total, [&](std::size_t t) { return std::exchange(mean, mean + (x[t] - mean) / steps); });
  };
  std::vector<TermGroup> groups{{part, true, {x}}, {part, false, bends_of(x, {0.2, 0.5, 0.8, 0.95})}};
  const int day = clock.steps_a_day;
  TermGroup delays{part, false}, delayed_bends{part, false};
  for (const double steps : day > 4 ? Values{std::max(1.0, day / 10.0), 0.7 * day} : Values{1, 3}) {
    const Values& mean = delays.columns.emplace_back(running_mean(steps));
    std::ranges::move(bends_of(mean, {0.25, 0.6, 0.85}), std::back_inserter(delayed_bends.columns));
  }
  if (day <= 4) {
    for (const std::size_t lag : {2, 3})
      delays.columns.push_back(column_of(total, [&](std::size_t t) { return x[t - std::min(t, lag)]; }));
  }
  TermGroup by_time{part, false};
  if (day > 4) {
    for (const Values* own : {&x, &std::as_const(groups[1].columns[1]), &std::as_const(delayed_bends.columns[2])})
      add_by_time_of_day(by_time.columns, *own, day, 2);
  }
  if (day > 0)
    by_time.columns.push_back(column_of(total, [&](std::size_t t) { return is_weekend(clock.days[t]) ? x[t] : 0; }));
  for (TermGroup* group : {&delays, &delayed_bends, &by_time}) {
    if (!group->columns.empty()) groups.push_back(std::move(*group));
  }
  return groups;
}

}  // namespace

bool is_flag(std::span<const double> x) {
  double low = INFINITY, high = -INFINITY;
  for (const double value : x) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return std::ranges::none_of(x, [&](double value) { return value > low && value < high; });
}

std::vector<TermGroup> terms_of(const Values& x, std::size_t history, std::size_t total, std::size_t part,
                                const Clock& clock) {
  return (is_flag(std::span(x).first(history)) ? flag_terms : number_terms)(x, history, total, part, clock);
}

}  // namespace nonstat::forecast_detail
