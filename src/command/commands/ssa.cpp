#include "nonstat/covariance/ssa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/wide_tables.hpp"
#include "nonstat/numeric/dense.hpp"

namespace nonstat {
namespace {

Document decompose(const Arguments& arguments, const Series& series) {
  const Ssa ssa = singular_spectrum(
      series.values,
      {.window = arguments.integer("window"), .modes = arguments.integer("modes"), .centre = arguments.has("centre")});
  const Matrix components = ssa_components(ssa);
  const std::size_t count = components.columns();
  std::vector<double> sum = product(components, std::vector(count, 1.0));
  for (double& value : sum) value += ssa.mean;
  Table table = series_table(series.values, series.calendar);
  table.columns.push_back({"reconstruction", std::move(sum)});
  Document document{
      .fields = {{"window", ssa.modes.rows()},
                 {"mean", ssa.mean},
                 {"singular_values", ssa.singular_values},
                 {"variance_fraction", ssa.variance_fraction},
                 {"modes", transposed(ssa.modes)},
                 {"weighted_correlations", weighted_correlations(components, ssa.modes.rows())},
                 {"variance", Table{{counting_column("mode", 1, count),
                                     {"singular_value", ssa.singular_values},
                                     {"variance_fraction", ssa.variance_fraction}}}},
                 {"components", wide_table(std::move(table), components, numbered_names("component_", count))}},
      .main_table = *arguments.text("table")};
  if (const auto gaps = std::ranges::count_if(series.values, [](double y) { return std::isnan(y); })) {
    document.notices.push_back({"gaps_filled",
                                fmt::format("Gaps were filled from the {} components: {} in all.", count, gaps),
                                {{"count", gaps}, {"rank", count}}});
  }
  document.prose = {Value()};
  return document;
}

void run_ssa(Run& run) {
  for_each_series(run, [&](const Series& series, std::size_t) { return decompose(run.arguments, series); });
}

}  // namespace

Command ssa_command() {
  return {.name = "ssa",
          .summary = "Split a series into trend, cycles and noise by singular spectrum analysis",
          .examples = {"nonstat ssa examples/co2.csv --window 120 --modes 6"},
          .options = {Option::integer("window", 2, INT32_MAX, "The number of lagged copies. Default: half the length"),
                      Option::integer("modes", 1, 1000,
                                      "The number of components. Default: 10, or the rank if that is less"),
                      Option::flag("centre", "Subtract the mean first"),
                      Option::choice("table", {"components", "variance"}, "What a terminal or CSV shows")
                          .by_default("components")},
          .run = run_ssa};
}

}  // namespace nonstat
