#include "nonstat/covariance/krige.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/records.hpp"
#include "command/wide_tables.hpp"
#include "covariance/kernel.hpp"
#include "io/cells.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

using Names = std::vector<std::string>;
constexpr double most_cells = 2e7;

std::string listed(const Table& table, const Names& except) {
  std::string list;
  for (const Column& column : table.columns) {
    if (std::ranges::count(except, column.name) == 0) list += (list.empty() ? "" : ", ") + column.name;
  }
  return list;
}

/// A column by its name, or by its number from 1.
const Column& column_named(const Table& table, const std::string& name) {
  if (const Column* column = table.find(name)) return *column;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (refers_to(name, table.columns[j].name, j)) return table.columns[j];
  }
  throw InputError(fmt::format("there is no column '{}'; the columns are {}", name, listed(table, {})));
}

Matrix numbers_of(const Table& table, const Names& names) {
  Matrix matrix(table.rows(), names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto* numbers = std::get_if<std::vector<double>>(&column_named(table, names[k]).cells);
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
  for (const std::string& name : arguments.texts("coords")) names.push_back(column_named(table, name).name);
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
  if (const auto name = arguments.text("value")) return *name;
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

/// Nodes that span the points' box, with the first coordinate running fastest.
Matrix grid_over(const Matrix& points, std::vector<double>& shape) {
  if (shape.size() == 1) shape.resize(points.columns(), shape[0]);
  if (shape.size() != points.columns()) throw UsageError("`--grid` takes one count, or one for each coordinate");
  double nodes = 1;
  for (const double count : shape) nodes *= count;
  if (nodes > most_cells) throw UsageError(fmt::format("the grid has {} nodes; use at most {}", nodes, most_cells));
  Matrix grid(static_cast<std::size_t>(nodes), points.columns());
  for (std::size_t k = 0, stride = 1; k < points.columns(); ++k) {
    const auto [low, high] = std::ranges::minmax(points.column(k));
    const auto count = static_cast<std::size_t>(shape[k]);
    for (std::size_t i = 0; i < grid.rows(); ++i)
      grid(i, k) = std::lerp(low, high, (i / stride % count) / (shape[k] - 1));
    stride *= count;
  }
  return grid;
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
  if (const auto text = arguments.text("covariance")) {
    Covariance& model = options.covariance.emplace(parse_covariance(*text));
    if (options.sill) model.terms[0].sill = options.sill;
    if (options.range) model.terms[0].range = options.range;
    // A model that is given in full has no nugget unless one is named.
    if (!model.has(Family::white) && (options.nugget || !model.complete())) model.terms.emplace_back();
    if (options.nugget) std::ranges::find(model.terms, Family::white, &Term::family)->sill = options.nugget;
  }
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

Record leave_one_out_fields(const Kriged& result, std::span<const double> values) {
  double count = 0, squares = 0, standardised = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const double square = std::pow(values[i] - result.estimates[i], 2);
    ++count, squares += square, standardised += square / result.variances[i];
  }
  return {{"rmse", std::sqrt(squares / count)}, {"mean_square_standardised", standardised / count}};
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
  std::vector<double> shape;
  if (!arguments.has("at") && !options.leave_one_out) {
    const auto counts = arguments.has("grid") ? arguments.integers("grid") : std::vector{names.size() == 3 ? 20 : 50};
    shape.assign(counts.begin(), counts.end());
  }
  const Matrix targets = options.leave_one_out ? points
                         : shape.empty()       ? numbers_of(run.inputs.table(arguments, "at"), names)
                                               : grid_over(points, shape);
  if (static_cast<double>(targets.rows()) * options.simulations > 5 * most_cells) {
    throw UsageError(fmt::format("{} paths on {} targets are over {} values; ask for fewer", options.simulations,
                                 targets.rows(), 5 * most_cells));
  }
  Kriged result = krige(points, values, targets, options);

  Document document{.fields = kriging_fields(result), .main_table = "estimates", .notices = result.notices};
  if (!options.covariance || !options.covariance->complete())
    document.notices.push_back({"fitted_covariance",
                                "The fitted covariance is " + result.covariance.text() + ".",
                                {{"model", result.covariance.text()}}});
  if (!shape.empty()) document.fields.push_back({"grid", shape});
  Table table = wide_table({}, targets, names), observed = wide_table({}, points, names);
  observed.columns.push_back({"observed", values});
  if (options.leave_one_out) {
    document.fields.push_back({"leave_one_out", leave_one_out_fields(result, values)});
    table = observed;
  }
  table.columns.push_back({"estimate", std::move(result.estimates)});
  table.columns.push_back({"variance", std::move(result.variances)});
  Names paths;
  for (int c = 1; c <= options.simulations; ++c) paths.push_back(fmt::format("path_{}", c));
  std::ranges::move(wide_table({}, result.simulations, paths).columns, std::back_inserter(table.columns));
  document.fields.push_back({"estimates", std::move(table)});
  if (run.wants_evidence) document.evidence.push_back({"points", std::move(observed)});
  run.emit(std::move(document));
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
