#include "nonstat/covariance/haar.hpp"

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/wide_tables.hpp"

namespace nonstat {
namespace {

Document decompose(const Arguments& arguments, const Series& series) {
  Multiresolution parts = haar_multiresolution(series.values, arguments.integer("levels"));
  Table table = series_table(series.values, series.calendar);
  table.columns.push_back({"smooth", std::move(parts.smooth)});
  const bool gaps = std::ranges::any_of(series.values, [](double y) { return std::isnan(y); });
  Document document{.main_table = "components", .prose = {Value()}};
  document.fields.push_back({"coefficients", gaps ? Value() : Value(haar_transform(series.values))});
  document.fields.push_back(
      {"components", wide_table(std::move(table), parts.details, numbered_names("detail_", parts.details.columns()))});
  return document;
}

void run_haar(Run& run) {
  for_each_series(run, [&](const Series& series, std::size_t) { return decompose(run.arguments, series); });
}

}  // namespace

Command haar_command() {
  return {.name = "haar",
          .summary = "Split a series by scale with Haar wavelets",
          .examples = {"nonstat haar examples/nile.csv --levels 4"},
          .options = {Option::integer("levels", 1, 64,
                                      "The smooth part is the mean of each 2^N values. Default: all levels")},
          .run = run_haar};
}

}  // namespace nonstat
