#include "command/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "command/descriptions.hpp"

namespace nonstat::inline command_detail {
namespace {

constexpr double significance = 0.05;

Record common_fields(std::string test, double statistic, double p_value, std::string null, std::string conclusion,
                     int lags) {
  return {{"test", std::move(test)}, {"statistic", statistic},
          {"p_value", p_value},      {"lags", lags},
          {"null", std::move(null)}, {"conclusion", std::move(conclusion)}};
}

std::string label(const Calendar& calendar, std::size_t slot) {
  return calendar.label(static_cast<std::int64_t>(slot));
}

std::string trend_name(Trend trend) { return std::array{"none", "constant", "linear"}.at(static_cast<int>(trend)); }

std::string break_name(Break kind) { return std::array{"level", "slope", "both"}.at(static_cast<int>(kind)); }

Record drift_fields(const Drift& drift, const Calendar& calendar) {
  Table windows = window_table(drift.windows, calendar);
  windows.columns.push_back(column_of(drift.lag == 0 ? "deviation" : "acf", drift.windows, &LocalValue::value));
  Record fields{{"statistic", drift.statistic},
                {"p_value", drift.p_value},
                {"change_after", label(calendar, drift.slot)},
                {"before", drift.before},
                {"after", drift.after}};
  if (drift.lag > 0) fields.push_back({"lag", drift.lag});
  fields.push_back({"windows", std::move(windows)});
  return fields;
}

Table unit_root_table(const std::vector<UnitRootResult>& tests, const Calendar& calendar) {
  using Row = const UnitRootResult&;
  return {{column_of("test", tests, [](Row r) { return title(r.test); }),
           column_of("trend", tests, [](Row r) { return trend_name(r.trend); }),
           column_of("break", tests, [](Row r) { return r.break_slot ? break_name(r.kind) : ""; }),
           column_of("break_date", tests, [&](Row r) { return r.break_slot ? label(calendar, *r.break_slot) : ""; }),
           column_of("null", tests, [](Row r) { return r.test == UnitRootTest::kpss ? "stationary" : "unit root"; }),
           column_of("lags", tests, &UnitRootResult::lags), column_of("statistic", tests, &UnitRootResult::statistic),
           column_of("critical_5", tests, [](Row r) { return r.critical_values[1]; }),
           column_of("p_value", tests, &UnitRootResult::p_value)}};
}

/// The conclusion and what to do next.
std::pair<std::string, std::string> verdict_words(const UnitRootVerdict& result, const Calendar& calendar) {
  switch (result.verdict) {
    case Persistence::stationary:
      return {"The series is stationary about a constant mean.", "Model it as it is, without differences."};
    case Persistence::trend_stationary:
      return {fmt::format("The series is stationary about a line of slope {:.4g} a step.", result.mean->slope),
              "Remove the line (transform `--detrend 1`) or estimate it (trend); do not take differences."};
    case Persistence::broken_trend:
      return {"The series is stationary about a broken trend. " + describe_break(*result.mean, calendar),
              "Model the break with a regressor, or use only the values after it; do not take differences."};
    case Persistence::unit_root:
      return {"The series has a unit root: the tests together do not reject it, and KPSS rejects stationarity.",
              "Take a difference (transform `--difference 1`), and test again."};
    case Persistence::undecided:
      break;
  }
  return {"Neither a unit root nor stationarity is rejected: the series is too short or too persistent to tell.",
          "Get a longer series, or compare forecasts with and without a difference (backtest)."};
}

Record power_test_fields(const PowerTest& test) { return {{"statistic", test.statistic}, {"p_value", test.p_value}}; }

}  // namespace

std::vector<int> seasonal_lags(const Arguments& arguments, const Calendar& calendar) {
  return whole_periods(arguments.has("period") ? arguments.periods() : calendar.natural_periods());
}

std::string white_noise_conclusion(const WhiteNoiseResult& result, const Calendar& calendar) {
  if (result.white) return "Consistent with white noise: no correlation shows, overall or in any stretch.";
  const auto& worst = *std::ranges::min_element(result.windows, {}, &WhiteNoiseWindow::p_value);
  if (result.windows.size() == 1) {
    return fmt::format("Not white noise: the correlation at lag {} is {:.2f}.", worst.lag, worst.correlation);
  }
  return fmt::format(
      "Not white noise in {} of {} windows. It is worst from {} to {}, where the correlation at lag {} is "
      "{:.2f}.",
      std::ranges::count_if(result.windows, &WhiteNoiseWindow::fails), result.windows.size(),
      label(calendar, worst.window.begin), label(calendar, worst.window.end - 1), worst.lag, worst.correlation);
}

Record test_fields(const WhiteNoiseResult& result, const Calendar& calendar) {
  using Row = WhiteNoiseWindow;
  const auto& rows = result.windows;
  Table windows = window_table(rows, calendar);
  windows.columns.insert(windows.columns.end(),
                         {column_of("statistic", rows, &Row::statistic), column_of("p_value", rows, &Row::p_value),
                          column_of("lag", rows, &Row::lag), column_of("acf", rows, &Row::correlation),
                          column_of("fails", rows, [](const Row& row) { return row.fails ? "yes" : "no"; })});
  Record fields =
      common_fields("white noise", result.statistic, result.p_value, "The series is uncorrelated at all times.",
                    white_noise_conclusion(result, calendar), result.lags);
  fields.insert(fields.end(), {{"white", result.white}, {"worst_lag", result.lag}, {"windows", std::move(windows)}});
  return fields;
}

Record test_fields(const PortmanteauResult& result, const std::string& title, const Calendar& calendar) {
  Table windows = window_table(result.windows, calendar);
  windows.columns.push_back(column_of("statistic", result.windows, &WindowStatistic::statistic));
  windows.columns.push_back(column_of("p_value", result.windows, &WindowStatistic::p_value));
  Record fields =
      common_fields(title, result.statistic, result.p_value, "The series is independent noise.",
                    result.p_value < significance ? "Rejected: the series is correlated, or its variance changes."
                                                  : "Not rejected: no correlation shows on average.",
                    result.lags);
  fields.insert(fields.begin() + 2, {"df", result.df});
  fields.push_back({"windows", std::move(windows)});
  return fields;
}

Record test_fields(const StationarityResult& result, const Calendar& calendar) {
  std::string conclusion = "No change shows in variance or autocorrelation.";
  if (result.p_value < significance) {
    const bool correlation_moves = result.correlation.p_value < significance;
    conclusion = correlation_moves ? "Not stationary." : "The variance is not constant.";
    for (const Drift* drift : {&result.variance, &result.correlation}) {
      if (drift->p_value < significance) conclusion += " " + describe_drift(*drift, calendar);
    }
    if (!correlation_moves)
      conclusion +=
          " That may be a lasting change, or long spells of calm and unrest in a stationary series, as under GARCH.";
  }
  Record fields = common_fields("stationarity", result.statistic, result.p_value,
                                "Variance and autocorrelation are the same in all stretches of the series.", conclusion,
                                result.lags);
  fields.push_back({"variance", drift_fields(result.variance, calendar)});
  fields.push_back({"correlation", drift_fields(result.correlation, calendar)});
  return fields;
}

Record test_fields(const UnitRootResult& result, const Calendar& calendar) {
  std::string about = std::array{"zero", "a constant", "a trend"}.at(static_cast<int>(result.trend));
  if (result.break_slot) about += " that may break after " + label(calendar, *result.break_slot);
  const bool rejected = result.p_value < significance, kpss = result.test == UnitRootTest::kpss;
  const std::string stationary = fmt::format("is stationary about {}.", about);
  const std::string conclusion = !rejected ? (kpss ? "Stationarity is not rejected." : "A unit root is not rejected.")
                                 : kpss    ? fmt::format("Rejected: the series is not stationary about {}.", about)
                                           : "A unit root is rejected: the series " + stationary;
  Record fields =
      common_fields(std::string(title(result.test)), result.statistic, result.p_value,
                    kpss ? "The series " + stationary : "The series has a unit root.", conclusion, result.lags);
  const auto [one, five, ten] = result.critical_values;
  fields.insert(fields.end(), {{"trend", trend_name(result.trend)},
                               {"observations", result.observations},
                               {"critical_values", Record{{"1%", one}, {"5%", five}, {"10%", ten}}}});
  if (result.coefficient_statistic) fields.push_back({"coefficient_statistic", *result.coefficient_statistic});
  if (result.break_slot) {
    fields.push_back({"break", break_name(result.kind)});
    fields.push_back({"break_date", label(calendar, *result.break_slot)});
  }
  return fields;
}

Record test_fields(const UnitRootVerdict& result, const Calendar& calendar) {
  auto [conclusion, advice] = verdict_words(result, calendar);
  Record fields = common_fields("unit root", result.statistic, result.p_value, "The series has a unit root.",
                                std::move(conclusion), result.tests.front().lags);
  const bool broken = result.verdict == Persistence::broken_trend;
  fields.insert(fields.end(), {{"verdict", std::string(name(result.verdict))},
                               {"break_date", broken ? Value(label(calendar, result.mean->change->slot)) : Value()},
                               {"advice", std::move(advice)},
                               {"tests", unit_root_table(result.tests, calendar)}});
  return fields;
}

void spell_advice(Record& fields, Spelling spell) {
  const auto advice = std::ranges::find(fields, "advice", &Field::name);
  if (advice != fields.end()) advice->value = spell(*advice->value.as<std::string>());
}

Record box_cox_fields(const BoxCoxEstimate& estimate) {
  return {{"lambda", estimate.lambda},
          {"std_error", estimate.std_error},
          {"lo_95", estimate.lower},
          {"hi_95", estimate.upper},
          {"rounded", estimate.rounded},
          {"log", power_test_fields(estimate.log)},
          {"none", power_test_fields(estimate.none)}};
}

Table box_cox_profile_table(std::span<const double> values) {
  std::vector<double> lambdas;
  for (int tenths = -20; tenths <= 20; ++tenths) lambdas.push_back(tenths / 10.0);
  return {{{"lambda", lambdas}, {"log_likelihood", box_cox_profile(values, lambdas)}}};
}

List finding_records(std::span<const Finding> findings, const Calendar& calendar) {
  List records;
  for (const Finding& finding : findings) {
    records.emplace_back(Record{{"kind", std::string(name(finding.kind))},
                                {"sentence", finding.sentence},
                                {"test", finding.test},
                                {"statistic", finding.statistic},
                                {"p_value", finding.p_value},
                                {"where", finding.slot ? Value(label(calendar, *finding.slot)) : Value()}});
  }
  return records;
}

Record diagnosis_evidence(const Diagnosis& diagnosis, const Series& series) {
  Table adjusted = series_table(diagnosis.adjusted, series.calendar);
  const auto& verdict = diagnosis.unit_root;
  if (verdict && verdict->mean) adjusted.columns.push_back({"mean", verdict->mean->values});
  Record evidence{{"adjusted", std::move(adjusted)}};
  if (verdict) {
    Record tests = test_fields(*verdict, series.calendar);
    spell_advice(tests, spell_as_flags);
    evidence.push_back({"unit_root", std::move(tests)});
  }
  if (diagnosis.stationarity)
    evidence.push_back({"stationarity", test_fields(*diagnosis.stationarity, series.calendar)});
  // The diagnosis may have seen the series with a negative outlier mended.
  if (diagnosis.level_spread && std::ranges::none_of(series.values, [](double y) { return y <= 0; })) {
    evidence.push_back({"box_cox", box_cox_fields(estimate_box_cox(series.values))});
    evidence.push_back({"box_cox_profile", box_cox_profile_table(series.values)});
  }
  return evidence;
}

}  // namespace nonstat::inline command_detail
