#include <fmt/core.h>

#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/fitting.hpp"

namespace nonstat::inline command_detail {
namespace {

Table member_table(const std::vector<Composition::Entry>& members) {
  return {{column_of("model", members, &Composition::Entry::model),
           column_of("view", members, &Composition::Entry::view),
           column_of("weight", members, &Composition::Entry::weight)}};
}

Table outlier_table(const std::vector<Outlier>& outliers, const Calendar& calendar) {
  Times times{calendar};
  for (const Outlier& outlier : outliers) times.slots.push_back(outlier.slot);
  const auto kind = [](const Outlier& outlier) {
    if (outlier.kind == OutlierKind::undecided) return "undecided";
    if (outlier.kind == OutlierKind::recurring) return "recurring";
    return outlier.kind == OutlierKind::spike ? "outlier" : "level shift";
  };
  return {{{"ds", std::move(times)},
           column_of("kind", outliers, kind),
           column_of("y", outliers, &Outlier::value),
           column_of("expected", outliers, &Outlier::expected),
           column_of("score", outliers, &Outlier::score)}};
}

}  // namespace

Record summary_fields(const FitSummary& fit) {
  Record coefficients;
  for (const auto& [name, estimate, std_error] : fit.coefficients) {
    coefficients.push_back({name, Record{{"estimate", estimate}, {"std_error", std_error}}});
  }
  return {{"model", fit.model},        {"coefficients", std::move(coefficients)},
          {"sigma2", fit.sigma2},      {"log_likelihood", fit.log_likelihood},
          {"aic", fit.aic()},          {"aicc", fit.aicc()},
          {"bic", fit.bic()},          {"observations", fit.observations},
          {"converged", fit.converged}};
}

Record forecaster_fields(const Forecaster& forecaster, const Composition& composition) {
  Record fields;
  if (forecaster.method == "combined") {
    fields.push_back({"model", fmt::format("a mixture of {} {}", composition.members.size(),
                                           forecaster.settings ? "predictors" : "models")});
    fields.push_back({"members", member_table(composition.members)});
    fields.push_back({"outliers", outlier_table(composition.outliers, forecaster.calendar)});
  } else {
    const Transform& transform = forecaster.components.front().view.transform;
    fields = summary_fields(forecaster.lead().summary());
    fields.push_back({"transform", transform.name()});
    fields.push_back({"lambda", transform.lambda.value_or(missing)});
    ModelDetails details = forecaster.lead().details();
    for (const auto& [name, numbers] : details.groups) {
      Record group;
      for (const auto& [key, number] : numbers)
        group.push_back({key, std::visit([](auto x) { return Value(x); }, number)});
      fields.push_back({name, std::move(group)});
    }
    for (auto& [name, table] : details.tables)
      fields.push_back({name, table_of(std::move(table), forecaster.calendar)});
  }
  fields.push_back({"method", forecaster.method});
  fields.push_back({"periods", forecaster.periods});
  if (!forecaster.reasons.empty())
    fields.push_back({"reasons", List(forecaster.reasons.begin(), forecaster.reasons.end())});
  return fields;
}

Table table_of(ModelTable table, const Calendar& calendar) {
  Table shown;
  for (auto& [name, cells] : table.columns) {
    if (auto* numbers = std::get_if<std::vector<double>>(&cells)) shown.columns.push_back({name, std::move(*numbers)});
    if (auto* texts = std::get_if<std::vector<std::string>>(&cells)) shown.columns.push_back({name, std::move(*texts)});
    if (auto* slots = std::get_if<ModelTable::Slots>(&cells))
      shown.columns.push_back({name, Times{calendar, std::move(*slots)}});
  }
  return shown;
}

Table candidate_table(const Forecaster& forecaster) {
  return {{column_of("model", forecaster.candidates, &CandidateSummary::model),
           column_of("aicc", forecaster.candidates, &CandidateSummary::aicc),
           column_of("remark", forecaster.candidates, &CandidateSummary::remark)}};
}

Record check_fields(const ResidualCheck& check, const Calendar& calendar) {
  Record fields{{"white", check.white()}};
  if (check.white_noise) fields.push_back({"white_noise", test_fields(*check.white_noise, calendar)});
  if (check.ljung_box) fields.push_back({"ljung_box", test_fields(*check.ljung_box, "Ljung-Box", calendar)});
  if (check.windowed_ljung_box) {
    fields.push_back({"windowed_ljung_box", test_fields(*check.windowed_ljung_box, "Ljung-Box", calendar)});
  }
  return fields;
}

void add_outlook(Table& table, const Outlook& outlook) {
  table.columns.push_back({"forecast", outlook.point});
  for (const Band& band : outlook.bands) {
    table.columns.push_back({fmt::format("lo_{}", band.level), band.low});
    table.columns.push_back({fmt::format("hi_{}", band.level), band.high});
  }
}

void add_quantiles(Table& table, const Outlook& outlook) {
  for (const auto& [wanted, values] : outlook.quantiles)
    table.columns.push_back(
        {"q_" + (wanted.spelling.empty() ? fmt::format("{}", wanted.probability) : wanted.spelling), values});
}

Table forecast_table(const Forecast& forecast, const Calendar& calendar) {
  Table table{{{"ds", Times{calendar, forecast.slots}}}};
  add_outlook(table, forecast.steps);
  for (std::size_t i = 0; i < forecast.paths.columns(); ++i) {
    const auto path = forecast.paths.column(i);
    table.columns.push_back({fmt::format("path_{}", i + 1), std::vector(path.begin(), path.end())});
  }
  add_quantiles(table, forecast.steps);
  return table;
}

}  // namespace nonstat::inline command_detail
