#include <fmt/core.h>

#include "command/descriptions.hpp"
#include "command/each_forecaster.hpp"
#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// The longer results, which are given on request. The last one asked for is the CSV.
void add_tables(Document& document, const Forecaster& forecaster, const Composition& composition,
                const Arguments& arguments) {
  const auto add = [&](std::string_view name, Table table) {
    std::erase_if(document.fields, [&](const Field& field) { return field.name == name; });
    document.fields.push_back({document.main_table = name, std::move(table)});
  };
  if (arguments.has("candidates")) add("candidates", candidate_table(forecaster));
  for (const ModelFamily& family : model_families()) {
    for (const auto& [name, help] : family.tables) {
      if (!arguments.has(name)) continue;
      if (family.name != forecaster.method)
        throw UsageError(fmt::format("`--{}` is a result of `--method {}`", name, family.name));
      add(name, table_of(forecaster.lead().table(name, 101).value(), forecaster.calendar));
    }
  }
  if (arguments.has("residuals")) {
    add("residuals",
        series_table(forecaster.settings ? composition.residuals : forecaster.residuals(forecaster.components.front()),
                     forecaster.calendar.from(forecaster.first)));
  }
}

std::vector<Option> family_table_options() {
  std::vector<Option> options;
  for (const ModelFamily& family : model_families()) {
    for (const auto& [name, help] : family.tables) options.push_back(Option::flag(name, help));
  }
  return options;
}

void run_fit(Run& run) {
  for_each_fitted(run, fit_options(run.arguments, Method::arima), [&](const Forecaster& forecaster, const Series&) {
    const Composition composition = composition_of(forecaster);
    Document document{.fields = forecaster_fields(forecaster, composition),
                      .main_table = forecaster.method == "combined" ? "members" : ""};
    document.notices = composition.notices;
    add_tables(document, forecaster, composition, run.arguments);
    return document;
  });
}

}  // namespace

Command fit_command() {
  return {
      .name = "fit",
      .summary = "Fit a model, given or chosen, and show its coefficients",
      .examples = {"nonstat fit examples/air_passengers.csv --candidates",
                   "nonstat fit examples/air_passengers.csv --order 0,1,1 --seasonal 0,1,1 --lambda 0",
                   "nonstat fit examples/treering.csv --method local --order 0,0,0 --vary d:1,sigma:1",
                   "nonstat fit sales.csv --value sales --regressors price,promo --save model.json"},
      .options = joined({model_option_list(),
                         {Option::flag("candidates", "List the models that were compared"),
                          Option::flag("residuals", "Give the residuals, as a series")},
                         family_table_options(),
                         {Option::output("save", "MODEL.json", "Save the model, for forecast `--from` and update")}}),
      .run = run_fit};
}

}  // namespace nonstat
