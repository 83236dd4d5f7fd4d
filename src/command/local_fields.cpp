#include "command/local_fields.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/distributions.hpp"

namespace nonstat {
namespace {

std::int64_t slot_at(const LocalModel& model, double u) {
  return model.span().first + std::max<std::int64_t>(0, std::llround(u * model.span().length) - 1);
}

}  // namespace

Table curve_table(const LocalModel& model, const Calendar& calendar, int points) {
  std::vector<std::string> names;
  std::vector<double> places, estimates, low, high;
  Times times{calendar};
  const auto curves = model.process().curves();
  for (std::size_t c = 0; c < curves.size(); ++c) {
    if (curves[c]->constant()) continue;
    names.insert(names.end(), points, model.process().curve_names()[c]);
    for (int i = 0; i < points; ++i) {
      const double u = places.emplace_back(i / (points - 1.0));
      const double margin = normal_quantile(0.975) * model.curve_error(c, u);
      times.slots.push_back(slot_at(model, u));
      estimates.push_back(curves[c]->at(u));
      low.push_back(estimates.back() - margin);
      high.push_back(estimates.back() + margin);
    }
  }
  return {{{"curve", names}, {"u", places}, {"ds", times}, {"estimate", estimates}, {"lo_95", low}, {"hi_95", high}}};
}

Table local_spectrum_table(const LocalModel& model, const Calendar& calendar) {
  std::vector<double> grid(32), places, frequencies, densities;
  for (std::size_t j = 0; j < grid.size(); ++j) grid[j] = (j + 1.0) / 64;
  Times times{calendar};
  for (int i = 0; i <= 20; ++i) {
    const double u = i / 20.0;
    const auto density = model.process().at(u).spectral_density(grid);
    places.insert(places.end(), grid.size(), u);
    times.slots.insert(times.slots.end(), grid.size(), slot_at(model, u));
    frequencies.insert(frequencies.end(), grid.begin(), grid.end());
    densities.insert(densities.end(), density.begin(), density.end());
  }
  return {{{"u", places}, {"ds", times}, {"frequency", frequencies}, {"density", densities}}};
}

}  // namespace nonstat
