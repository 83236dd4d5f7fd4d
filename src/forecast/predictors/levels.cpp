#include <algorithm>
#include <string>

#include "forecast/predictors/predictors.hpp"

// A running level, with each view's season put back.
namespace nonstat::forecast_detail {
namespace {

struct Family {
  View Prepared::* view;
  const char* words;
  std::vector<std::size_t> levels;
};

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {&Prepared::plain, "", {0, 1, 2, 4}},
      {&Prepared::recent, ", plus the season of the last few cycles", {0, 1, 3}},
      {&Prepared::raw, ", with seasons and dates", {0, 1, 2}},
      {&Prepared::cleaned, " without outliers", {0, 3, 5}},
      {&Prepared::main, " without outliers, with the main season", {0, cycle_mean}},
      {&Prepared::seasonal, " without outliers, with steady seasons", {0, 2, 3, 5}},
      {&Prepared::full, " without outliers, with seasons and dates", {0, 1, 2, 3, 4, cycle_mean}},
      {&Prepared::amounts, " without outliers, plus seasonal amounts", {0, 1, 2, 4}},
      {&Prepared::recent_long, " without outliers, plus the longest season", {2}}};
  return all;
}

const std::vector<std::string>& names() {
  static const std::vector<std::string> all = [] {
    constexpr std::array words{"last value",
                               "level of the last few values",
                               "level of the last 10 values",
                               "level of the last 30 values",
                               "level of the last 130 values",
                               "long-run level",
                               "level of the last cycle"};
    std::vector<std::string> names;
    for (const Family& family : families()) {
      for (const std::size_t level : family.levels) names.push_back(std::string(words[level]) + family.words);
    }
    return names;
  }();
  return all;
}

}  // namespace

std::vector<Levels> levels_at(std::span<const double> x, std::span<const int> origins, int lag) {
  const int width = lag > 1 ? lag : 4;
  const double centre = x.back();
  std::vector<Levels> found;
  found.reserve(origins.size());
  std::array<double, level_rates.size()> levels{};
  double sum = 0;
  int t = 0;
  for (const int origin : origins) {
    for (; t < origin; ++t) {
      const double value = x[t] - centre, running = 1.0 / (t + 1);
      for (std::size_t j = 0; j < levels.size(); ++j) {
        const double rate = std::max(level_rates[j], running);
        levels[j] = (1 - rate) * levels[j] + rate * value;
      }
      sum += t >= width ? x[t] - x[t - width] : value;
    }
    Levels& own = found.emplace_back();
    for (std::size_t j = 0; j < levels.size(); ++j) own[j] = centre + levels[j];
    own[cycle_mean] = centre + sum / std::min(origin, width);
  }
  return found;
}

void add_levels(const Prepared& series, Records& records) {
  std::vector<int> origins;
  for (const Path& path : records.paths()) origins.push_back(path.origin);
  auto name = names().begin();
  for (const Family& family : families()) {
    const View& view = series.*family.view;
    const auto levels = levels_at(view.adjusted, origins, series.cycles.lag());
    for (const std::size_t level : family.levels) {
      for (std::size_t i = 0; i < origins.size(); ++i) std::ranges::fill(records.paths()[i].values, levels[i][level]);
      records.enter(*name++, view);
    }
  }
}

}  // namespace nonstat::forecast_detail
