#include "nonstat/covariance/covariance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/wide_tables.hpp"
#include "nonstat/covariance/bases.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

constexpr int most_points = 8192;

enum class Shown { summary, matrix, diagonal, modes, paths };

const Choices<Shown> tables{
    {"summary", Shown::summary}, {"matrix", Shown::matrix}, {"diagonal", Shown::diagonal}, {"modes", Shown::modes}};
const Choices<Basis> bases{
    {"fourier", Basis::fourier}, {"haar", Basis::haar}, {"eof", Basis::eof}, {"biorthogonal", Basis::biorthogonal}};
const Choices<std::size_t> trend_terms{{"none", 0}, {"constant", 1}, {"linear", 2}, {"quadratic", 3}};

WideTable model_matrix(const Arguments& arguments) {
  const Covariance model = parse_covariance(*arguments.text("covariance"));
  if (!model.complete())
    throw UsageError("give every parameter of `--covariance`, as in 'exponential(sill=1, range=16)'");
  const std::size_t n = *arguments.integer("length");
  const std::size_t circle = arguments.integer("wrap", static_cast<int>(n), INT32_MAX).value_or(INT32_MAX);
  if (arguments.has("wrap") && model.drift_degree() >= 0)
    throw UsageError("a generalized covariance cannot be wrapped; leave out `--wrap`");
  Matrix times(n, 1);
  for (std::size_t t = 0; t < n; ++t) times(t, 0) = static_cast<double>(t);
  Matrix matrix = covariance_matrix(model, times);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j + circle / 2 + 1; i < n; ++i) matrix(i, j) = matrix(j, i) = matrix(circle - (i - j), 0);
  }
  return {.names = numbered_names("", n), .values = std::move(matrix)};
}

WideTable given_matrix(Run& run) {
  const Arguments& arguments = run.arguments;
  if (run.inputs.given() == arguments.has("covariance"))
    throw UsageError("give either a FILE that holds the matrix, or `--covariance MODEL`");
  if (run.inputs.given() && (arguments.has("length") || arguments.has("wrap")))
    throw UsageError("`--length` and `--wrap` need `--covariance`");
  WideTable table = run.inputs.given() ? read_wide_table(run, "", arguments.texts("value")) : model_matrix(arguments);
  const std::vector<double> step = arguments.numbers("noise-step");
  if (step.empty()) return table;
  const std::size_t n = std::min(table.values.rows(), table.values.columns());
  if (step[0] < 0 || step[0] >= static_cast<double>(n) || step[0] != std::floor(step[0]) || step[1] < 0) {
    throw UsageError(
        fmt::format("`--noise-step` takes a count of points from 0 to {} and a variance, such as {},1", n - 1, n / 2));
  }
  for (auto t = static_cast<std::size_t>(step[0]); t < n; ++t) table.values(t, t) += step[1];
  return table;
}

BasisOptions basis_options(Run& run, const WideTable& table) {
  using enum Basis;
  const Arguments& arguments = run.arguments;
  const std::size_t n = table.values.rows();
  BasisOptions options{.basis = *arguments.choice("basis", bases),
                       .border = Matrix(n, *arguments.choice("trend", trend_terms)),
                       .keep_border = arguments.has("keep-border"),
                       .weights = numbers_by_name(run, "weights", table.names),
                       .modes = arguments.integer("modes"),
                       .known_positive = arguments.has("covariance") && !arguments.has("wrap") &&
                                         parse_covariance(*arguments.text("covariance")).drift_degree() < 0};
  if (options.basis != eof && (options.modes || !options.weights.empty()))
    throw UsageError("`--modes` and `--weights` need `--basis eof`");
  if (options.basis != biorthogonal && arguments.has("start"))
    throw UsageError("`--start` needs `--basis biorthogonal`");
  if (arguments.has("start")) options.start = read_wide_table(run, "start").values;
  for (std::size_t k = 0; k < options.border.columns(); ++k) {
    for (std::size_t t = 0; t < n; ++t)
      options.border(t, k) = std::pow(static_cast<double>(t + 1) / static_cast<double>(n), k);
  }
  return options;
}

Matrix magnitudes(const BasisView& view) {
  Matrix sizes = view.real;
  if (view.imaginary.empty()) return sizes;
  for (std::size_t j = 0; j < sizes.columns(); ++j) {
    for (std::size_t i = 0; i < sizes.rows(); ++i) sizes(i, j) = std::hypot(sizes(i, j), view.imaginary(i, j));
  }
  return sizes;
}

void add_terms(Record& fields, const Biorthogonal& terms, Basis basis) {
  fields.push_back({basis == Basis::eof ? "eigenvalues" : "variances", terms.expansion.variances});
  fields.push_back({"modes", transposed(terms.expansion.modes)});
  fields.push_back({"duals", transposed(terms.expansion.duals)});
  List skipped;
  for (const std::size_t k : terms.skipped) skipped.emplace_back(k + 1);
  if (basis == Basis::biorthogonal) fields.push_back({"skipped", std::move(skipped)});
}

void run_covariance(Run& run) {
  using enum Shown;
  const Arguments& arguments = run.arguments;
  const Shown shown = arguments.choice("table", tables).value_or(arguments.has("paths") ? paths : summary);
  const WideTable table = given_matrix(run);
  const BasisOptions options = basis_options(run, table);
  const bool expands = options.basis == Basis::eof || options.basis == Basis::biorthogonal;
  if (!expands && (shown == modes || shown == paths))
    throw UsageError("modes and paths need `--basis eof` or biorthogonal");
  if (arguments.has("paths") && shown != paths) throw UsageError("give `--paths` or `--table`, not both");
  BasisView view = in_basis(table.values, options);
  const Expansion& expansion = view.terms.expansion;
  const std::size_t size = view.real.rows();
  std::vector<double> entries(size);
  for (std::size_t k = 0; k < size; ++k) entries[k] = view.real(k, k);

  const std::string basis = *arguments.text("basis");
  Document document{.fields = {{"basis", basis},
                               {"size", size},
                               {"off_diagonal_share", view.off_diagonal_share},
                               {"density", view.density},
                               {"diagonal", entries}},
                    .main_table = "table"};
  Table rows{{{"point", table.names}}};
  if (shown == summary) {
    rows = {{{"basis", std::vector{basis}},
             {"size", std::vector{static_cast<double>(size)}},
             {"off_diagonal_share", std::vector{view.off_diagonal_share}},
             {"density", std::vector{view.density}}}};
  }
  if (shown == matrix) rows = wide_table({}, magnitudes(view), numbered_names("term_", size));
  if (shown == diagonal) rows = {{counting_column("term", 1, size), {"variance", entries}}};
  if (shown == modes) rows = wide_table(rows, expansion.modes, numbered_names("mode_", expansion.variances.size()));
  if (shown == paths) {
    const std::size_t count = *arguments.integer("paths");
    rows = wide_table(rows, simulate_expansion(expansion, count, arguments.seed()), numbered_names("path_", count));
  }
  document.fields.push_back({"matrix", std::move(view.real)});
  if (!view.imaginary.empty()) document.fields.push_back({"imaginary", std::move(view.imaginary)});
  if (expands) add_terms(document.fields, view.terms, options.basis);
  if (!view.terms.skipped.empty()) {
    document.notices.push_back({"functions_skipped",
                                fmt::format("Starting functions that depend on earlier ones were skipped: {} in all.",
                                            view.terms.skipped.size()),
                                {{"count", view.terms.skipped.size()}}});
  }
  document.prose = {Value()};
  document.fields.push_back({"table", std::move(rows)});
  if (run.wants_evidence) document.evidence.push_back({"covariance", table.values});
  emit_result(run, std::move(document));
}

}  // namespace

Command covariance_command() {
  return {
      .name = "covariance",
      .summary = "Show how diagonal and sparse a covariance is in another basis",
      .examples = {"nonstat covariance --covariance 'exponential(1, 16)' --length 512 --noise-step 256,1 --basis haar"},
      .input = InputKind::table,
      .input_optional = true,
      .options =
          {Option::choice("basis", bases, "The basis").by_default("fourier"),
           Option::text("covariance", "MODEL",
                        "In place of a FILE with the matrix, such as 'exponential(1, 16) + white(0.1)'"),
           Option::integer("length", 1, most_points, "The model's points, one step apart").by_default("64"),
           Option::integer("wrap", 1, INT32_MAX,
                           "Put the points on a circle of N steps. With the length, it gives a circulant"),
           Option::number("noise-step", "Add white noise after the first N points").list(2).shown_as("N,VARIANCE"),
           Option::choice("trend", trend_terms, "Border the matrix with a trend").by_default("none"),
           Option::flag("keep-border", "Transform the covariance alone, and the trend's columns with it"),
           Option::integer("modes", 1, 1'000'000, "For eof: the leading modes alone. Default: all"),
           Option::table("weights", "For eof: one for each point").list().shown_as("LIST|FILE"),
           Option::table("start", "For biorthogonal: a column for each starting function. Default: unit vectors"),
           Option::integer("paths", 1, 10'000, "For eof and biorthogonal: simulate N paths from the terms"),
           Option::choice("table", tables, "What a terminal or CSV shows. Default: summary")},
      .one_object = true,
      .run = run_covariance};
}

}  // namespace nonstat
