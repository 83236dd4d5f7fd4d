#include "nonstat/model/theory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "command/descriptions.hpp"
#include "command/process_options.hpp"
#include "nonstat/numeric/error.hpp"

#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

Table lag_table(const ArimaProcess& process, std::size_t lags) {
  const Arma& arma = process.arma;
  auto partial = arma_partial_autocorrelations(arma, lags);
  partial.insert(partial.begin(), missing);
  const double variance = process.sigma * process.sigma;
  return {
      {counting_column("lag", 0, lags + 1),
       column_of("autocovariance", arma_autocovariances(arma, lags), [&](double gamma) { return variance * gamma; }),
       {"acf", arma_autocorrelations(arma, lags)},
       {"pacf", std::move(partial)},
       {"psi", psi_weights(arma, lags + 1, process.d, process.seasonal_d)},
       {"pi", pi_weights(process, lags + 1)}}};
}

Table density_table(const ArimaProcess& process) {
  constexpr int steps = 240;  // Hits the seasonal frequencies of the usual periods.
  std::vector<double> frequencies;
  for (int j = 0; j <= steps; ++j) frequencies.push_back(0.5 * j / steps);
  return {{{"frequency", frequencies}, {"density", spectral_density(process, frequencies)}}};
}

Table root_table(const Arma& arma) {
  using Row = const FactorRoot&;
  const auto roots = factor_roots(arma);
  return {{column_of("factor", roots, &FactorRoot::factor),
           column_of("real", roots, [](Row r) { return r.root.real(); }),
           column_of("imaginary", roots, [](Row r) { return r.root.imag(); }),
           column_of("modulus", roots, [](Row r) { return std::abs(r.root); }),
           column_of("period", roots, &FactorRoot::period)}};
}

Table combination_table(const ArimaProcess& process, const std::vector<Column>& columns) {
  Matrix weights(columns.front().size(), columns.size());

  for (std::size_t j = 0; j < columns.size(); ++j) {
    const auto& cells = std::get<std::vector<double>>(columns[j].cells);
    if (count_present(cells) < cells.size()) {
      throw InputError(fmt::format("the weights {} have an empty cell; write 0 there", columns[j].name));
    }
    std::ranges::copy(cells, weights.column(j).begin());
  }
  const Moments moments = combination_moments(process, weights);
  Table table{{column_of("name", columns, &Column::name), {"mean", moments.means}}};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const auto covariances = moments.covariance.column(j);
    table.columns.push_back({"cov_" + columns[j].name, std::vector(covariances.begin(), covariances.end())});
  }
  return table;
}

void run_theory(Run& run) {
  const Arguments& arguments = run.arguments;
  const ArimaProcess process = process_of(arguments);
  const Arma& arma = process.arma;
  require_stationary(arma);
  const int lags = arguments.integer("lags").value_or(std::max(12, 2 * arma.period + 1));
  const std::string table = arguments.text("table").value_or(arguments.has("weights") ? "combinations" : "lags");
  if (table == "combinations" && !arguments.has("weights"))
    throw UsageError("the table combinations needs `--weights`");
  Document document{.fields = {{"mean", process.mean},
                               {"variance", process.sigma * process.sigma * arma_autocovariances(arma, 0)[0]},
                               {"invertible", arma.invertible()},
                               {"lags", lag_table(process, lags)},
                               {"roots", root_table(arma)},
                               {"spectrum", density_table(process)}},
                    .main_table = table};
  if (arguments.has("weights")) {
    document.fields.push_back({"combinations", combination_table(process, number_columns(run, "weights"))});
  }
  document.prose = {Value()};
  if (process.d + process.seasonal_d > 0) {
    document.notices.push_back(
        {"differenced_series", "The mean, variance, correlations and spectrum are those of the differenced series."});
  }
  emit_result(run, std::move(document));
}

}  // namespace

Command theory_command() {
  return {
      .name = "theory",
      .summary = "Show what an ARIMA model implies: correlations, spectrum, weights and roots",
      .examples = {"nonstat theory --ar 0.5,-0.3 --ma 0.4", "nonstat theory --ar 1.3,-0.7 --table roots"},
      .input = InputKind::none,
      .options = with_process_options(
          {Option::integer("lags", 1, 30'000, "Default: 12, or two periods"),
           Option::table("weights",
                         "Columns of weights on y[1], y[2], ...: gives the combinations' means and covariance"),
           Option::choice(
               "table", {"lags", "spectrum", "roots", "combinations"},
               "What a terminal or CSV shows; JSON has them all. Default: lags, or combinations with `--weights`")}),
      .one_object = true,
      .run = run_theory};
}

}  // namespace nonstat
