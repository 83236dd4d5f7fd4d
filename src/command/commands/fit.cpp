#include "command/descriptions.hpp"
#include "command/each_forecaster.hpp"
#include "command/fitting.hpp"
#include "command/local_fields.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// The longer results, which are given on request. The last one asked for is the CSV.
void add_tables(Document& document, const Forecaster& forecaster, const Arguments& arguments) {
  const auto add = [&](const char* name, Table table) {
    std::erase_if(document.fields, [&](const Field& field) { return field.name == name; });
    document.fields.push_back({document.main_table = name, std::move(table)});
  };
  const auto* local = dynamic_cast<const LocalModel*>(&forecaster.lead());
  if (forecaster.method != "local" && (arguments.has("curves") || arguments.has("spectrum"))) {
    throw UsageError("--curves and --spectrum are results of --method local");
  }
  if (arguments.has("candidates")) add("candidates", candidate_table(forecaster));
  if (arguments.has("curves")) add("curves", curve_table(*local, forecaster.calendar, 101));
  if (arguments.has("spectrum")) add("spectrum", local_spectrum_table(*local, forecaster.calendar));
  if (arguments.has("residuals")) {
    add("residuals",
        series_table(forecaster.residuals(forecaster.components.front()), forecaster.calendar.from(forecaster.first)));
  }
}

void run_fit(Run& run) {
  for_each_fitted(run, fit_options(run.arguments, Method::arima), [&](const Forecaster& forecaster, const Series&) {
    Document document{.fields = forecaster_fields(forecaster),
                      .main_table = forecaster.method == "combined" ? "members" : ""};
    add_tables(document, forecaster, run.arguments);
    return document;
  });
}

}  // namespace

Command fit_command() {
  return {.name = "fit",
          .summary = "Fit a model, given or chosen, and show its coefficients",
          .examples = {"nonstat fit examples/air_passengers.csv --candidates",
                       "nonstat fit examples/air_passengers.csv --order 0,1,1 --seasonal 0,1,1 --lambda 0",
                       "nonstat fit examples/treering.csv --method local --order 0,0,0 --vary d:1,sigma:1",
                       "nonstat fit sales.csv --value sales --regressors price,promo --save model.json"},
          .options = joined({model_option_list(),
                             {{"candidates", "", "List the models that were compared"},
                              {"residuals", "", "Give the residuals, as a series"},
                              {"curves", "", "Give the local model's curves with their bands, at 101 times"},
                              {"spectrum", "", "Give the local model's spectrum as it changes"},
                              {"save", "MODEL.json", "Save the model, for forecast --from and update"}}}),
          .run = run_fit};
}

}  // namespace nonstat
