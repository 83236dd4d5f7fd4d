#include <fmt/core.h>

#include "command/descriptions.hpp"
#include "command/each_forecaster.hpp"
#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// Each series draws from a stream named by its id, so that its paths do not depend on the others in the file.
std::uint64_t stream_of(std::string_view id) {
  std::uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a
  for (const char c : id) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return hash;
}

Table total_table(const Forecast& result, const Calendar& calendar) {
  Table table{{{"start", Times{calendar, {result.first_slot}}}, {"end", Times{calendar, {result.slots.back()}}}}};
  add_outlook(table, result.total);
  add_quantiles(table, result.total);
  return table;
}

void run_forecast(Run& run) {
  const Arguments& arguments = run.arguments;
  const ForecastOptions shared = forecast_options(arguments);
  const bool saved = arguments.has("from");
  const auto job = [&](const Forecaster& forecaster, const Series& series) {
    ForecastOptions options = shared;
    options.random = Random(arguments.seed(), stream_of(forecaster.id));
    Forecast result = forecast(forecaster, options);
    Document document{.fields = forecaster_fields(forecaster, result.composition),
                      .main_table = options.total ? "total" : "forecast"};
    if (arguments.has("candidates")) document.fields.push_back({"candidates", candidate_table(forecaster)});
    document.fields.push_back({"forecast", forecast_table(result, forecaster.calendar)});
    if (options.total) document.fields.push_back({"total", total_table(result, forecaster.calendar)});
    document.notices = std::move(result.notices);
    if (run.wants_evidence) {
      document.evidence.push_back(
          {"series", saved ? series_table(forecaster.values, forecaster.calendar.from(forecaster.first))
                           : series_table(series.values, series.calendar)});
    }
    return document;
  };
  if (!saved) {
    if (!run.inputs.given()) throw UsageError("give a FILE to forecast, or a saved model with `--from`");
    return for_each_fitted(run, fit_options(arguments, Method::combined), job);
  }
  for (const Option& option : model_option_list()) {
    if (arguments.has(option.name))
      throw UsageError(fmt::format("`--from` fixes the model; leave out `--{}`", option.name));
  }
  for_each_saved(run, OldRows::skip, job);
}

}  // namespace

Command forecast_command() {
  return {
      .name = "forecast",
      .summary = "Forecast one series or thousands, with intervals",
      .examples = {"nonstat forecast examples/air_passengers.csv --horizon 12",
                   "nonstat forecast panel.csv --method arima --level 50,90 --output forecasts.csv",
                   "nonstat forecast sales.csv --value sales --regressors price,promo",
                   "nonstat forecast --from model.json --horizon 12 --total"},
      .input_optional = true,
      .options = joined(
          {forecast_option_list(),
           {Option::integer("paths", 1, 100'000, "Add this many sample paths, as columns path_1, path_2, ..."),
            Option::flag("total", "Give the total over the horizon, with its intervals"),
            Option::flag("bootstrap", "Draw the shocks of paths and totals from the residuals"),
            Option::of(OptionKind::model, "from", "Use a saved model. FILE may then add rows and future regressors"),
            Option::output("save", "MODEL.json", "Save the model, for `--from` and update"),
            Option::flag("candidates", "List the models that `--method arima` compared")},
           model_option_list()}),
      .run = run_forecast};
}

}  // namespace nonstat
