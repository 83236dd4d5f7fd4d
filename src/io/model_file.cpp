#include "nonstat/io/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/workflow/update.hpp"

namespace nonstat {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "nonstat-model";
constexpr double infinity = std::numeric_limits<double>::infinity();

// JSON has no NaN or infinity. Both are written as null, and each field says which it means.

Json encode(const Member& member) {
  const FitSummary& fit = member.model->summary();
  ModelParameters parameters = member.model->parameters();
  std::erase_if(parameters.numbers, [](const auto& entry) { return entry.second.empty(); });
  Json json{{"weight", member.weight},
            {"family", parameters.family},
            {"numbers", parameters.numbers},
            {"model", fit.model},
            {"sigma2", fit.sigma2},
            {"log_likelihood", fit.log_likelihood},
            {"observations", fit.observations},
            {"parameters", {fit.parameters, fit.correlation_parameters}}};
  if (!parameters.regressors.empty()) json["regressors"] = parameters.regressors;
  if (!fit.converged) json["converged"] = false;
  if (member.weight < 1) return json;
  for (const auto& [name, estimate, std_error] : fit.coefficients)
    json["coefficients"].push_back({name, estimate, std_error});
  return json;
}

Json encode(const Component& component) {
  const View& view = component.view;
  Json json{{"lambda", view.transform.lambda.value_or(missing)},
            {"unit", view.transform.unit},
            {"multiplicative", view.multiplicative},
            {"seasons", Json::array()},
            {"degrees_of_freedom", component.degrees_of_freedom},
            {"variance_factor", component.variance_factor}};
  for (const auto& season : view.seasons)
    json["seasons"].push_back({{"period", season.period}, {"values", season.values}});
  for (const Member& member : component.members) json["members"].push_back(encode(member));
  return json;
}

void require(bool holds, std::string_view what) {
  if (!holds) throw InputError(std::string(what));
}

double number(const Json& object, const char* name, double least, double most = largest_value * largest_value) {
  const auto value = object.at(name).get<double>();
  if (!(value >= least && value <= most))
    throw InputError(fmt::format("\"{}\" is {}, which is out of range", name, value));
  return value;
}

double number_or(const Json& value, double if_null) { return value.is_null() ? if_null : value.get<double>(); }

const Json& list(const Json& object, const char* name) {
  const Json& value = object.at(name);
  if (!value.is_array()) throw InputError(fmt::format("\"{}\" is not a list", name));
  return value;
}

std::vector<double> numbers_with_gaps(const Json& object, const char* name) {
  std::vector<double> values;
  for (const Json& value : list(object, name)) {
    require(!(std::abs(values.emplace_back(number_or(value, missing))) > largest_value), "a value is too large");
  }
  return values;
}

Member decode_member(const Json& json) {
  const auto counts = json.at("parameters").get<std::array<double, 2>>();
  require(std::ranges::all_of(counts, [](double x) { return x >= 0 && x < 1e6; }), "\"parameters\" is out of range");
  FitSummary fit{.model = json.at("model"),
                 .sigma2 = number(json, "sigma2", 0, infinity),
                 .log_likelihood = number_or(json.at("log_likelihood"), infinity),
                 .observations = static_cast<std::size_t>(number(json, "observations", 1, 1e15)),
                 .parameters = static_cast<int>(counts[0]),
                 .correlation_parameters = static_cast<int>(counts[1]),
                 .converged = json.value("converged", true)};
  for (const Json& entry : json.value("coefficients", Json::array())) {
    fit.coefficients.push_back({entry.at(0), entry.at(1), number_or(entry.at(2), missing)});
  }
  const ModelParameters parameters{json.at("family"), json.at("numbers"), json.value("regressors", Json::array())};
  return {restore_model(std::move(fit), parameters), number(json, "weight", 1e-300, 1.001)};
}

Component decode_component(const Json& json) {
  Component component{.view = {.multiplicative = json.at("multiplicative")},
                      .variance_factor = number(json, "variance_factor", 0)};
  if (!json.at("lambda").is_null()) component.view.transform.lambda = number(json, "lambda", -10, 10);
  component.view.transform.unit = number(json, "unit", 1e-308);
  if (!json.at("degrees_of_freedom").is_null()) component.degrees_of_freedom = number(json, "degrees_of_freedom", 0.5);
  for (const Json& season : list(json, "seasons")) {
    component.view.seasons.push_back({number(season, "period", 2, 1e9), season.at("values")});
    require(!component.view.seasons.back().values.empty(), "a season has no values");
  }
  for (const Json& member : list(json, "members")) component.members.push_back(decode_member(member));
  require(!component.members.empty(), "a component has no members");
  return component;
}

Schedule decode_schedule(const Json& json) {
  Schedule schedule{static_cast<std::int64_t>(number(json, "cycle", 1, 1e9)), {}};
  for (const Json& entry : list(json, "open")) {
    const auto phase = entry.get<double>();
    require(phase >= (schedule.open.empty() ? 0 : static_cast<double>(schedule.open.back() + 1)) &&
                phase < static_cast<double>(schedule.cycle),
            "\"open\" is not a rising list of phases");
    schedule.open.push_back(static_cast<std::int64_t>(phase));
  }
  require(!schedule.open.empty(), "the schedule is never open");
  return schedule;
}

Forecaster decode_entry(const Json& json) {
  Forecaster forecaster{.id = json.at("unique_id"),
                        .method = json.at("method"),
                        .values = numbers_with_gaps(json, "values"),
                        .first = static_cast<std::int64_t>(number(json, "first", 0, 1e9)),
                        .calendar = Calendar::decode(json.at("calendar").get<std::string>()),
                        .periods = json.at("periods"),
                        .largest = number(json, "largest", 0),
                        .never_negative = json.at("never_negative")};
  require(!forecaster.values.empty() && !std::isnan(forecaster.values.back()), "\"values\" does not end in a value");
  require(forecaster.calendar.even(), "the calendar is uneven");
  require(std::ranges::all_of(forecaster.periods, [](double p) { return p >= 2 && p <= 1e9; }),
          "a period is out of range");
  for (const Json& regressor : list(json, "regressors")) {
    forecaster.regressors.push_back({regressor.at("name"), numbers_with_gaps(regressor, "values")});
  }
  if (json.contains("schedule")) {
    forecaster.schedule = decode_schedule(json["schedule"]);
    require(count_present(while_open(forecaster).values) > 0, "no value is at an open slot");
  }
  if (json.contains("ceiling")) forecaster.ceiling = number(json, "ceiling", 0);
  if (json.contains("settings")) {
    const Json& settings = json["settings"];
    forecaster.settings = {
        settings.at("periods_given"), {.automatic = settings.at("lambda") == "auto"}, settings.at("outliers")};
    if (settings["lambda"] != "auto" && settings["lambda"] != "none")
      forecaster.settings->transform.lambda = number(settings, "lambda", -10, 10);
    require(forecaster.method == "combined" && std::ranges::is_sorted(forecaster.periods),
            "the settings do not fit the method and periods");
    return forecaster;
  }
  double weight = 0;
  for (const Json& component : list(json, "components")) {
    weight += forecaster.components.emplace_back(decode_component(component)).weight();
  }
  require(std::abs(weight - 1) < 1e-6, "the weights do not add up to 1");
  return forecaster;
}

std::vector<Forecaster> decode_entries(const Json& file) {
  std::vector<Forecaster> forecasters;
  std::set<std::string> ids;
  for (const Json& entry : list(file, "series")) {
    require(ids.insert(forecasters.emplace_back(decode_entry(entry)).id).second, "two series have one id");
  }
  require(!forecasters.empty(), "it holds no series");
  return forecasters;
}

[[noreturn]] void refuse_as_damaged(std::string_view reason) {
  if (reason.starts_with("[json.")) reason.remove_prefix(reason.find("] ") + 2);
  throw InputError(
      fmt::format("the model file is damaged: {}; save it again with fit `--save`", reason.substr(0, 200)));
}

}  // namespace

std::string model_entry(Forecaster forecaster) {
  forget_the_distant_past(forecaster);
  Json json{
      {"unique_id", forecaster.id},    {"method", forecaster.method},   {"calendar", forecaster.calendar.encode()},
      {"periods", forecaster.periods}, {"first", forecaster.first},     {"values", forecaster.values},
      {"regressors", Json::array()},   {"largest", forecaster.largest}, {"never_negative", forecaster.never_negative}};
  for (const Regressor& regressor : forecaster.regressors) {
    // A calendar term is saved as its values so far.
    std::vector<double> values(regressor.term ? forecaster.values.size() : regressor.values.size());
    for (std::size_t t = 0; t < values.size(); ++t) values[t] = regressor.at(t, forecaster.first);
    json["regressors"].push_back({{"name", regressor.name}, {"values", values}});
  }
  if (const Schedule& schedule = forecaster.schedule; !schedule.always_open())
    json["schedule"] = {{"cycle", schedule.cycle}, {"open", schedule.open}};
  if (forecaster.ceiling) json["ceiling"] = *forecaster.ceiling;
  if (const auto& settings = forecaster.settings) {
    const auto& [automatic, lambda] = settings->transform;
    json["settings"] = {{"periods_given", settings->periods_given},
                        {"lambda", lambda ? Json(*lambda) : Json(automatic ? "auto" : "none")},
                        {"outliers", settings->clean}};
  }
  for (const Component& component : forecaster.components) json["components"].push_back(encode(component));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string model_file(const std::vector<std::string>& entries) {
  return fmt::format("{{\"format\":\"{}\",\"version\":{},\"series\":[\n{}\n]}}\n", format_name, model_file_version,
                     fmt::join(entries, ",\n"));
}

std::vector<Forecaster> parse_model_file(std::string_view text) {
  Json file;
  try {
    file = Json::parse(text);
  } catch (const Json::exception& error) {
    refuse_as_damaged(error.what());
  }
  if (!file.is_object() || !file.contains("format") || file["format"] != format_name) {
    throw InputError("this is not a nonstat model file; make one with fit `--save` or forecast `--save`");
  }
  if (!file["version"].is_number_unsigned() || file["version"] < 1) refuse_as_damaged("it has no version");
  if (file["version"] > model_file_version) {
    throw InputError(fmt::format("the model file is of version {}, newer than this nonstat reads ({}); upgrade nonstat",
                                 file["version"].dump(), model_file_version));
  }
  try {
    return decode_entries(file);
  } catch (const Json::exception& error) {
    refuse_as_damaged(error.what());
  } catch (const InputError& error) {
    refuse_as_damaged(error.what());
  }
}

}  // namespace nonstat
