#include <algorithm>
#include <cmath>

#include "nonstat/model/local.hpp"
#include "nonstat/numeric/distributions.hpp"

namespace nonstat {
namespace {

std::int64_t slot_at(const LocalModel& model, double u) {
  return model.span().first + std::max<std::int64_t>(0, std::llround(u * model.span().length) - 1);
}

ModelTable curve_table(const LocalModel& model, int points) {
  std::vector<std::string> names;
  std::vector<double> places, estimates, low, high;
  ModelTable::Slots times;
  const auto curves = model.process().curves();
  for (std::size_t c = 0; c < curves.size(); ++c) {
    if (curves[c]->constant()) continue;
    names.insert(names.end(), points, model.process().curve_names()[c]);
    for (int i = 0; i < points; ++i) {
      const double u = places.emplace_back(i / (points - 1.0));
      const double margin = normal_quantile(0.975) * model.curve_error(c, u);
      times.push_back(slot_at(model, u));
      estimates.push_back(curves[c]->at(u));
      low.push_back(estimates.back() - margin);
      high.push_back(estimates.back() + margin);
    }
  }
  return {{{"curve", names}, {"u", places}, {"ds", times}, {"estimate", estimates}, {"lo_95", low}, {"hi_95", high}}};
}

ModelTable spectrum_table(const LocalModel& model) {
  std::vector<double> grid(32), places, frequencies, densities;
  for (std::size_t j = 0; j < grid.size(); ++j) grid[j] = (j + 1.0) / 64;
  ModelTable::Slots times;
  for (int i = 0; i <= 20; ++i) {
    const double u = i / 20.0;
    const auto density = model.process().at(u).spectral_density(grid);
    places.insert(places.end(), grid.size(), u);
    times.insert(times.end(), grid.size(), slot_at(model, u));
    frequencies.insert(frequencies.end(), grid.begin(), grid.end());
    densities.insert(densities.end(), density.begin(), density.end());
  }
  return {{{"u", places}, {"ds", times}, {"frequency", frequencies}, {"density", densities}}};
}

}  // namespace

ModelDetails LocalModel::details() const {
  if (!inference_.constancy) return {};
  const auto [statistic, df, p_value] = *inference_.constancy;
  constexpr int tenths = 11;
  return {.groups = {{"constancy", {{"statistic", statistic}, {"df", df}, {"p_value", p_value}}}},
          .tables = {{"curves", curve_table(*this, tenths)}}};
}

std::optional<ModelTable> LocalModel::table(std::string_view name, int points) const {
  if (name == "curves") return curve_table(*this, points);
  return name == "spectrum" ? std::optional(spectrum_table(*this)) : std::nullopt;
}

}  // namespace nonstat
