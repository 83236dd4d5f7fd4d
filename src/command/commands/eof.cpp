#include "nonstat/covariance/eof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/wide_tables.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

enum class Shown { variance, modes, scores, reconstruction, filled };

const Choices<Shown> tables{{"variance", Shown::variance},
                            {"modes", Shown::modes},
                            {"scores", Shown::scores},
                            {"reconstruction", Shown::reconstruction},
                            {"filled", Shown::filled}};

EofOptions eof_options(Run& run, const WideTable& field) {
  const Arguments& arguments = run.arguments;
  if (arguments.has("weights") && arguments.has("latitudes"))
    throw UsageError("give `--weights` or `--latitudes`, not both");
  if (arguments.has("rotate") && !arguments.has("modes"))
    throw UsageError("rotated modes depend on their number; give `--modes`");
  EofOptions options{.fewer_modes_allowed = !arguments.has("modes"),
                     .weights = arguments.has("latitudes")
                                    ? area_weights(numbers_by_name(run, "latitudes", field.names))
                                    : numbers_by_name(run, "weights", field.names),
                     .standardise = arguments.has("standardise"),
                     .varimax = arguments.text("rotate") == "varimax",
                     .fill_rank = arguments.integer("fill-rank"),
                     .seed = arguments.seed(),
                     .execution = run.execution};
  if (arguments.text("modes") != "all") options.modes = *arguments.integer("modes");
  return options;
}

Table variance_table(const Eofs& eofs) {
  std::vector<double> cumulative = eofs.variance_fraction;
  accumulate_in_place(cumulative);
  return {{counting_column("mode", 1, cumulative.size()),
           {"eigenvalue", eofs.expansion.variances},
           {"std_error", eofs.eigenvalue_errors},
           {"variance_fraction", eofs.variance_fraction},
           {"cumulative_fraction", cumulative}}};
}

Notices notices_of(const Eofs& eofs) {
  Notices notices;
  if (const auto masked = std::ranges::count_if(eofs.mean, [](double mean) { return std::isnan(mean); })) {
    notices.push_back({"columns_masked",
                       fmt::format("Columns without a value were masked: {} of {}.", masked, eofs.mean.size()),
                       {{"count", masked}}});
  }
  if (eofs.fill.gaps > 0) {
    notices.push_back(
        {"gaps_filled",
         fmt::format("Gaps were filled from a fit of rank {}: {} in all.", eofs.fill.rank, eofs.fill.gaps),
         {{"count", eofs.fill.gaps}, {"rank", eofs.fill.rank}}});
  }
  return notices;
}

Table row_labels(const WideTable& table) {
  return table.labels.columns.empty() ? Table{{counting_column("row", 1, table.values.rows())}} : table.labels;
}

void run_eof(Run& run) {
  using enum Shown;
  const Arguments& arguments = run.arguments;
  const bool projecting = arguments.has("project");
  const Shown shown = arguments.choice("table", tables).value_or(projecting ? scores : variance);
  if (projecting && shown == filled)
    throw UsageError("`--table filled` is for the field itself; with `--project` use reconstruction");
  WideTable field = read_wide_table(run, "", arguments.texts("value"));
  const EofOptions options = eof_options(run, field);
  FillSummary fill;
  if (shown == filled) fill = fill_field(field.values, {options.fill_rank, options.standardise, options.seed});
  Eofs eofs = eof(field.values, options);
  if (shown == filled) eofs.fill = fill;

  Table rows = row_labels(field);
  Document document{.fields = {{"eigenvalues", eofs.expansion.variances},
                               {"eigenvalue_errors", eofs.eigenvalue_errors},
                               {"variance_fraction", eofs.variance_fraction},
                               {"total_variance", eofs.total_variance},
                               {"columns", List(field.names.begin(), field.names.end())},
                               {"mean", eofs.mean},
                               {"scale", eofs.scale},
                               {"modes", transposed(eofs.expansion.modes)},
                               {"times", rows},
                               {"scores", eofs.scores},
                               {"variance", variance_table(eofs)}},
                    .main_table = shown == variance ? "variance" : "table",
                    .notices = notices_of(eofs)};
  if (eofs.fill.gaps > 0) {
    const Table trials{{{"rank", eofs.fill.ranks}, {"rmse", eofs.fill.errors}}};
    document.fields.push_back(
        {"fill", Record{{"gaps", eofs.fill.gaps}, {"rank", eofs.fill.rank}, {"cross_validation", trials}}});
  }
  Matrix shown_scores = eofs.scores;
  if (projecting) {
    const WideTable fresh = read_wide_table(run, "project", field.names);
    rows = row_labels(fresh);
    shown_scores = project_field(eofs, fresh.values);
    document.fields.push_back({"projected_scores", shown_scores});
  }
  const auto names = numbered_names("mode_", eofs.scores.columns());
  const auto show = [&](Table table) { document.fields.push_back({"table", std::move(table)}); };
  if (shown == modes) show(wide_table({{{"column", field.names}}}, eofs.expansion.modes, names));
  if (shown == scores) show(wide_table(rows, shown_scores, names));
  if (shown == reconstruction) show(wide_table(rows, reconstruct_field(eofs, shown_scores), field.names));
  if (shown == filled) show(wide_table(rows, field.values, field.names));
  document.prose = {Value()};
  emit_result(run, std::move(document));
}

}  // namespace

Command eof_command() {
  return {
      .name = "eof",
      .summary = "Find the main patterns of a field: a row for each time, a column for each place",
      .examples = {"nonstat eof examples/stations.csv --modes 3",
                   "nonstat eof examples/stations.csv --modes 2 --rotate varimax --table modes"},
      .input = InputKind::table,
      .options =
          {Option::integer("modes", 1, 1'000'000, "How many modes, at most the rank")
               .or_words({"all"})
               .by_default("10"),
           Option::column("value", "The columns of the field. Default: all that hold numbers and are not times").list(),
           Option::table("weights", "One for each column, such as its area. The data are scaled by their roots")
               .list()
               .shown_as("LIST|FILE"),
           Option::table("latitudes", "One for each column, in degrees: the weights are their cosines")
               .list()
               .shown_as("LIST|FILE"),
           Option::flag("standardise", "Divide each column by its standard deviation, as mixed units need"),
           Option::choice("rotate", {"varimax", "none"}, "Rotate the modes so that each has few large entries"),
           Option::table("project", "Give the scores of these new rows"),
           Option::integer("fill-rank", 0, 10'000, "The rank of the fit that fills gaps. Default: by cross-validation"),
           Option::choice("table", tables,
                          "What a terminal or CSV shows. Default: variance, or scores with `--project`")},
      .one_object = true,
      .run = run_eof};
}

}  // namespace nonstat
