#include "nonstat/report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/matrix_charts.hpp"
#include "report/page.hpp"
#include "report/series_charts.hpp"

namespace nonstat {
namespace {

using Charts = std::vector<Chart>;

Charts plot_forecast(const Document& document) {
  const Part fields(document.fields);
  Chart chart = fan_chart(document.id, Part(document.evidence)["series"], fields["forecast"]);
  mark_outliers(chart, outliers_of(fields.optional("forecaster") ? fields["forecaster"] : fields));
  return {chart};
}

Charts plot_backtest(const Document& document) {
  return {backtest_chart(document.id, Part(document.evidence)["series"], Part(document.fields)["forecasts"])};
}

Charts plot_description(const Document& document) {
  const Part fields(document.fields);
  return {series_chart(document.id, Part(document.evidence)["series"]),
          correlation_chart("Autocorrelation", fields["acf"], "acf"),
          correlation_chart("Partial autocorrelation", fields["acf"], "pacf"),
          correlation_map(fields["local_acf"], Part()), spectrum_chart(fields["spectrum"])};
}

Charts plot_test(const Document& document) {
  const Part fields(document.fields);
  const Record made = document.later_evidence ? document.later_evidence() : document.evidence;
  const Part evidence(made);
  Charts charts{series_chart(
      fmt::format("{}: {} test, p = {:.2g}", document.id, fields["test"].text(), fields["p_value"].number()),
      evidence["series"])};
  if (evidence.optional("acf")) charts.push_back(correlation_chart("Ordinary autocorrelation", evidence["acf"], "acf"));
  if (evidence.optional("local_acf"))
    charts.push_back(correlation_map(evidence["local_acf"], fields.optional("white") ? fields["windows"] : Part()));
  return charts;
}

Chart observed_chart(const Document& document) {
  const Part series = Part(document.evidence)["series"];
  Chart chart(document.id, series.axis_kind());
  chart.wide = true;
  chart.height = 280;
  chart.dots(series.positions(), series.numbers("y"), "faint", "observed");
  return chart;
}

/// Times that the user listed stay as written, so the evidence places each as a share of the series' span.
std::vector<double> smoothed_positions(const Document& document) {
  const Part evidence(document.evidence);
  const Part shares = evidence.optional("shares_of_span");
  if (!shares) return Part(document.fields)["smoothed"].positions();
  const auto own = evidence["series"].positions();
  return plus(std::vector(shares.numbers().size(), own.front()), own.back() - own.front(), shares.numbers());
}

Charts plot_smooth(const Document& document) {
  const Part smoothed = Part(document.fields)["smoothed"];
  const auto xs = smoothed_positions(document);
  const auto estimates = smoothed.numbers("estimate");
  const auto errors = smoothed.numbers("std_error");
  Chart chart = observed_chart(document);
  if (std::ranges::is_sorted(xs)) {
    chart.band(xs, plus(estimates, -1.96, errors), plus(estimates, 1.96, errors), "model", "95%")
        .line(xs, estimates, "model", "estimate");
  } else {
    chart.dots(xs, estimates, "model", "estimate");
  }
  return {chart};
}

Charts plot_trend(const Document& document) {
  const Part series = Part(document.evidence)["series"];
  Chart rest("What the fit leaves", series.axis_kind());
  rest.wide = true;
  rest.line(series.positions(), plus(series.numbers("y"), -1, series.numbers("fitted")), "data", "residual");
  return {observed_chart(document).line(series.positions(), series.numbers("fitted"), "model", "fit"), rest};
}

Charts plot_matrices(const Document& document) {
  const Part fields(document.fields);
  Charts charts{matrix_chart("In the basis", fields["matrix"].matrix())};
  if (fields["basis"].text() == "fourier")
    charts.push_back(matrix_chart("Its imaginary part", fields["imaginary"].matrix()));
  charts.push_back(matrix_chart("The covariance", Part(document.evidence)["covariance"].matrix()));
  return charts;
}

const std::map<std::string_view, Charts (*)(const Document&)> plotters{
    {"analyze", plot_forecast},     {"forecast", plot_forecast},  {"backtest", plot_backtest},
    {"describe", plot_description}, {"test", plot_test},          {"smooth", plot_smooth},
    {"trend", plot_trend},          {"krige", kriging_charts},    {"eof", mode_charts},
    {"ssa", mode_charts},           {"covariance", plot_matrices}};

std::string legend_of(const Drawing& drawing) {
  std::string text;
  for (const Key& key : drawing.keys) {
    text += escaped(key.before);
    for (const std::string& style : key.styles) {
      text += fmt::format(R"(<tspan class="key {}"{}>{}</tspan>)", style.substr(0, style.find(' ')),
                          style.ends_with("inner area") ? R"( fill-opacity="0.45")"
                          : style.ends_with("area")     ? R"( fill-opacity="0.25")"
                                                        : "",
                          key.symbol);
    }
    text += " " + escaped(key.meaning) + "&#8195;";
  }
  return text;
}

}  // namespace

bool can_plot(std::string_view command) { return plotters.contains(command); }

std::string plot_svg(std::string_view command, std::span<const Document> documents) {
  std::vector<Drawing> drawings;
  int left = 0;
  for (const Document& document : documents.first(std::min(documents.size(), most_plotted_series))) {
    for (const Chart& chart : plotters.at(command)(document))
      left = std::max(left, drawings.emplace_back(chart.draw()).left + 8);
  }
  std::string body;
  int top = 4;
  for (const Drawing& drawing : drawings) {
    body += fmt::format(R"(<text class="title" x="{}" y="{}">{}</text>)", left, top += 20, escaped(drawing.title));
    if (!drawing.keys.empty())
      body += fmt::format(R"(<text x="{}" y="{}">{}</text>)", left, top += 18, legend_of(drawing));
    body += fmt::format(R"(<svg x="{}" y="{}" width="{}" height="{}" overflow="visible">{}</svg>)", left, top += 10,
                        Chart::width, drawing.height, drawing.body);
    top += drawing.height + drawing.bottom + 4;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="nonstat" width="{0}" height="{1}" viewBox="0 0 {0} {1}"><style>{2}</style><rect class="paper" width="{0}" height="{1}"/>{3}</svg>)"
      "\n",
      left + Chart::width + 32, top, chart_styles(), body);
}

}  // namespace nonstat
