#include "nonstat/covariance/krige.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/records.hpp"
#include "command/wide_tables.hpp"
#include "covariance/kernel.hpp"
#include "io/column_names.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

using Names = std::vector<std::string>;
constexpr double most_path_values = 1e8;

std::string listed(const Table& table, const Names& except) {
  std::string list;
  for (const Column& column : table.columns) {
    if (std::ranges::count(except, column.name) == 0) list += (list.empty() ? "" : ", ") + column.name;
  }
  return list;
}

Matrix numbers_of(const Table& table, const Names& names) {
  Matrix matrix(table.rows(), names.size());
  const ColumnNames known = ColumnNames::of(table.columns);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto* numbers = std::get_if<std::vector<double>>(&table.columns[known.require({&names[k], 1})[0]].cells);
    if (numbers == nullptr)
      throw InputError(fmt::format("the column '{}' holds text; it must hold only numbers", names[k]));
    std::ranges::copy(*numbers, matrix.column(k).begin());
  }
  return matrix;
}

bool is_one_of(std::string_view name, const Names& words) { return std::ranges::count(words, to_lower(name)) > 0; }

const Names longitudes{"lon", "long", "lng", "longitude"}, latitudes{"lat", "latitude"};

/// Those of --coords, or else the columns with the usual names. A longitude comes before its latitude.
Names coordinate_names(const Arguments& arguments, const Table& table) {
  Names names;
  for (const std::size_t j : ColumnNames::of(table.columns).require(arguments.texts("coords"), "coords"))
    names.push_back(table.columns[j].name);
  for (const auto& pair :
       {std::pair(longitudes, latitudes), std::pair(Names{"x", "easting"}, Names{"y", "northing"})}) {
    if (names.size() == 2 || arguments.has("coords")) break;
    names.clear();
    for (const Column& column : table.columns) {
      if (is_one_of(column.name, pair.first) || is_one_of(column.name, pair.second)) names.push_back(column.name);
    }
  }
  if (names.size() != 2 && !arguments.has("coords")) {
    throw InputError(fmt::format("name the coordinates with `--coords`; the columns are {}", listed(table, {})));
  }
  if (names.size() == 2 && is_one_of(names[0], latitudes) && is_one_of(names[1], longitudes))
    std::swap(names[0], names[1]);
  return names;
}

std::string value_name(const Arguments& arguments, const Table& table, const Names& coordinates) {
  if (arguments.has("value")) {
    const auto named = ColumnNames::of(table.columns).require(arguments.texts("value"), "value");
    if (named.size() != 1) throw UsageError(fmt::format("`--value` names {} columns; krige takes one", named.size()));
    return table.columns[named[0]].name;
  }
  Names others;
  for (const Column& column : table.columns) {
    if (std::holds_alternative<std::vector<double>>(column.cells) && std::ranges::count(coordinates, column.name) == 0)
      others.push_back(column.name);
  }
  if (others.size() != 1)
    throw InputError(
        fmt::format("name the values with `--value`; the other columns are {}", listed(table, coordinates)));
  return others[0];
}

KrigeOptions krige_options(const Run& run, const Names& coordinates) {
  const Arguments& arguments = run.arguments;
  const bool named =
      coordinates.size() == 2 && is_one_of(coordinates[0], longitudes) && is_one_of(coordinates[1], latitudes);
  KrigeOptions options{.sill = arguments.number("sill"),
                       .range = arguments.number("range"),
                       .nugget = arguments.number("nugget"),
                       .drift = arguments.integer("drift"),
                       .mean = arguments.number("mean"),
                       .geographic = arguments.boolean("geographic").value_or(named),
                       .neighbours = arguments.integer("neighbours"),
                       .simulations = arguments.integer("paths").value_or(0),
                       .seed = arguments.seed(),
                       .leave_one_out = arguments.has("leave-one-out"),
                       .execution = run.execution};
  if (const auto text = arguments.text("covariance"))
    options.covariance = kriging_covariance(parse_covariance(*text), options.sill, options.range, options.nugget);
  return options;
}

Record kriging_fields(const Kriged& result) {
  const Variogram& variogram = result.variogram;
  return {{"model", result.covariance.text()},
          {"covariance", covariance_terms(result.covariance)},
          {"drift", result.drift < 0 ? Value() : Value(result.drift)},
          {"neighbours", result.neighbours},
          {"converged", result.converged},
          {"variogram", Table{{{"distance", variogram.distances},
                               {"semivariance", variogram.semivariances},
                               {"pairs", variogram.pairs},
                               {"model", semivariances(result.covariance, variogram.distances)}}}}};
}

/// Such as a row of dashes under the header.
void drop_void_rows(Matrix& points, Matrix& values) {
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    bool blank = std::isnan(values(i, 0));
    for (std::size_t k = 0; k < points.columns(); ++k) blank = blank && std::isnan(points(i, k));
    if (!blank) kept.push_back(i);
  }
  if (kept.empty()) throw InputError("no row has a point; check `--coords`");
  points = rows_of(points, kept);
  values = rows_of(values, kept);
}

void run_krige(Run& run) {
  const Arguments& arguments = run.arguments;
  if (arguments.has("at") + arguments.has("grid") + arguments.has("leave-one-out") > 1) {
    throw UsageError("give only one of `--at`, `--grid` and `--leave-one-out`");
  }
  const Table input = run.inputs.table(arguments, "");
  if (input.rows() == 0) throw InputError("the table has no rows; give a point in each");
  const Names names = coordinate_names(arguments, input);
  Matrix points = numbers_of(input, names), data = numbers_of(input, {value_name(arguments, input, names)});
  drop_void_rows(points, data);
  const std::vector<double> values(data.column(0).begin(), data.column(0).end());
  const KrigeOptions options = krige_options(run, names);
  std::vector<int> shape;
  if (!arguments.has("at") && !options.leave_one_out) {
    shape = arguments.has("grid") ? arguments.integers("grid") : std::vector{names.size() == 3 ? 20 : 50};
    if (shape.size() == 1) shape = std::vector(names.size(), shape[0]);
    if (shape.size() != names.size()) throw UsageError("`--grid` takes one count, or one for each coordinate");
  }
  const Matrix targets = options.leave_one_out ? points
                         : shape.empty()       ? numbers_of(run.inputs.table(arguments, "at"), names)
                                               : grid_over(points, shape);
  if (static_cast<double>(targets.rows()) * options.simulations > most_path_values) {
    throw UsageError(fmt::format("{} paths on {} targets are over {} values; ask for fewer", options.simulations,
                                 targets.rows(), most_path_values));
  }
  Kriged result = krige(points, values, targets, options);

  Document document{.fields = kriging_fields(result), .main_table = "estimates", .notices = result.notices};
  if (!options.covariance || !options.covariance->complete())
    document.notices.push_back({"fitted_covariance",
                                "The fitted covariance is " + result.covariance.text() + ".",
                                {{"model", result.covariance.text()}}});
  if (!shape.empty()) document.fields.push_back({"grid", std::vector<double>(shape.begin(), shape.end())});
  Table table = wide_table({}, targets, names), observed = wide_table({}, points, names);
  observed.columns.push_back({"observed", values});
  if (const auto& scores = result.cross_validation) {
    document.fields.push_back(
        {"leave_one_out",
         Record{{"rmse", scores->rmse}, {"mean_square_standardised", scores->mean_square_standardised}}});
    table = observed;
  }
  table.columns.push_back({"estimate", std::move(result.estimates)});
  table.columns.push_back({"variance", std::move(result.variances)});
  Names paths;
  for (int c = 1; c <= options.simulations; ++c) paths.push_back(fmt::format("path_{}", c));
  std::ranges::move(wide_table({}, result.simulations, paths).columns, std::back_inserter(table.columns));
  document.fields.push_back({"estimates", std::move(table)});
  if (run.wants_evidence) document.evidence.push_back({"points", std::move(observed)});
  emit_result(run, std::move(document));
}

}  // namespace

Command krige_command() {
  return {
      .name = "krige",
      .summary = "Interpolate scattered points, with variances",
      .examples = {"nonstat krige examples/volcano.csv --grid 40",
                   "nonstat krige examples/volcano.csv --covariance thin-plate --leave-one-out"},
      .input = InputKind::table,
      .options = {Option::column("coords", "The columns of the coordinates. Default: x,y or lon,lat")
                      .list()
                      .shown_as("X[,Y[,Z]]"),
                  Option::table("at", "Estimate at the points in this table"),
                  Option::integer("grid", 2, 1'000'000,
                                  "Estimate on this many nodes along each side of the data's box. Default: 50")
                      .list()
                      .shown_as("N[,N[,N]]"),
                  Option::flag("leave-one-out", "Estimate each datum from the others"),
                  Option::text("covariance", "MODEL", "Such as spherical, or 'matern(nu=1) + white'. Default: chosen"),
                  Option::number("sill", "The partial sill. Default: estimated"),
                  Option::number("range",
                                 "In the unit of the coordinates, or kilometres on the globe. Default: estimated"),
                  Option::number("nugget", "Default: 0 if all else is given, or else estimated"),
                  Option::integer("drift", 0, 2, "The degree of the polynomial drift. Default: 0, ordinary kriging")
                      .shown_as("0|1|2"),
                  Option::number("mean", "A known mean, for simple kriging"),
                  Option::integer("neighbours", 1, 5000, "Use the nearest N points. Default: all, up to 5000"),
                  Option::boolean("geographic", "The coordinates are longitude and latitude. Default: by their names"),
                  Option::integer("paths", 1, 10'000, "Add N conditional simulations")},
      .run = run_krige};
}

}  // namespace nonstat
