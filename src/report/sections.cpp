#include "report/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/series_charts.hpp"

namespace nonstat::inline report_detail {
namespace {

Bullets bullets(Part list) {
  Bullets texts;
  for (const Part& item : list.items()) texts.push_back(item.text());
  return texts;
}

/// The named columns of a table, in its first rows.
Table some(Part table, std::initializer_list<const char*> names, std::size_t rows) {
  Table kept;
  for (const char* name : names) {
    std::visit(
        [&]<class Cells>(Cells& cells) {
          if constexpr (!std::is_same_v<Cells, Times>) cells.resize(std::min(rows, cells.size()));
        },
        kept.columns.emplace_back(table.column(name)).cells);
  }
  return kept;
}

class Author {
 public:
  explicit Author(const Document& analysis)
      : analysis_(analysis), fields_(analysis.fields), evidence_(analysis.evidence) {}

  [[nodiscard]] Section summary() const {
    Bullets points = bullets(evidence_["summary"]);
    for (const Notice& notice : analysis_.notices) points.push_back(notice.sentence);
    Chart fan = fan_chart("Forecast", evidence_["series"], fields_["forecast"]);
    mark_outliers(fan, outliers_of(fields_["forecaster"]));
    return {"findings",
            "What was found",
            {points, Figure{"forecast", {fan}, evidence_["outlook"].text() + " The darker band is the likelier one."},
             Listing{"The forecast in numbers", fields_["forecast"].table(), true}}};
  }

  [[nodiscard]] Section series() const {
    Chart chart = series_chart("The whole series", evidence_["series"]);
    chart.height = 220;
    mark_outliers(chart, outliers_of(fields_["forecaster"]));
    for (const double time : evidence_["breaks"].positions()) chart.mark(time, time, "other", "break");
    Section section{"series",
                    "The series",
                    {Figure{"series",
                            {chart},
                            "Look for a trend, a season, and swings that grow with the level. Any gaps, "
                            "outliers, level shifts and breaks are marked."}}};
    if (const Part profile = evidence_.optional("box_cox_profile"))
      section.blocks.emplace_back(transform_figure(profile));
    return section;
  }

  [[nodiscard]] Section correlation() const {
    Section section{"correlation", "Correlation and cycles"};
    const auto add = [&](const char* name, Part part, const char* title, std::string caption) {
      if (!part.optional("acf")) return;
      Chart series = series_chart(title, part["series"]);
      series.height = 110;
      section.blocks.emplace_back(Figure{name,
                                         {series, correlation_chart("Autocorrelation", part["acf"], "acf"),
                                          correlation_chart("Partial autocorrelation", part["acf"], "pacf")},
                                         std::move(caption)});
    };
    add("levels", evidence_.optional("modelled"), "The series, on the model's scale",
        "Bars outside the band are real correlation. If they fade only slowly the level wanders, and bumps at regular "
        "lags are a season.");
    add("differences", evidence_.optional("differenced"), "After the differences",
        "What is left for the model to explain. Autocorrelations that stop after a few lags call for MA terms, and "
        "partial ones that stop for AR terms.");
    if (const Part spectrum = evidence_.optional("spectrum")) {
      section.blocks.emplace_back(Figure{"spectrum",
                                         {spectrum_chart(spectrum)},
                                         "How the variance is spread over frequencies. A peak at f is a cycle of 1/f "
                                         "steps; a rise towards zero is a trend or long memory."});
    }
    return section;
  }

  [[nodiscard]] Section unit_roots() const {
    Section section{"unit-root", "Does the level return?"};
    if (const Part tests = evidence_.optional("unit_root")) {
      section.blocks = {tests["conclusion"].text() + " " + tests["advice"].text(),
                        Listing{"A small p-value speaks against a unit root, except for KPSS, where it speaks for one.",
                                tests["tests"].table()}};
    }
    return section;
  }

  [[nodiscard]] Section model() const {
    Section section{"model", "The model", {evidence_["model"].text(), bullets(fields_["fit"].optional("reasons"))}};
    const auto add = [&](const char* caption, Table table, bool folded) {
      if (table.rows() > 0) section.blocks.emplace_back(Listing{caption, std::move(table), folded});
    };
    add("Coefficients", evidence_["coefficients"].table(), false);
    add("The best ARIMA models; lower is better", some(evidence_["candidates"], {"model", "aicc"}, 5), false);
    add("The predictors that weigh most in the forecast", evidence_.optional("components").table(), false);
    add("All members of the forecast", fields_["forecaster"].optional("members").table(), true);
    return section;
  }

  /// The signature picture, for the ARIMA model if a better one replaced it, and what that one makes of it.
  [[nodiscard]] Section drift() const {
    Section section{"drift", "Is the noise white at all times?"};
    const bool mended = static_cast<bool>(fields_.optional("before"));
    const Part residuals = evidence_.optional(mended ? "residuals_before" : "residuals");
    const Part test = (mended ? fields_["before"] : fields_)["residual_check"].optional("white_noise");
    if (!residuals.optional("local_acf") || !test) return section;
    const std::string model = (mended ? fields_["before"] : fields_)["fit"]["model"].text();
    section.blocks.emplace_back(
        map_figure("local-acf", residuals, test,
                   "The residuals of " + model +
                       ". "
                       "The map shows their autocorrelation in each stretch of time. The ordinary one is the average "
                       "of each row, so red and blue in one row cancel in it. "));
    if (const auto charts = curve_charts(evidence_.optional("curves")); !charts.empty()) {
      section.blocks.emplace_back(Figure{
          "curves", charts,
          "The parameters of the local model. A level line that stays within a band would do as well as that curve."});
    }
    if (mended && evidence_.optional("residuals").optional("local_acf")) {
      section.blocks.emplace_back(map_figure("local-acf-after", evidence_["residuals"],
                                             fields_["residual_check"]["white_noise"],
                                             "The same for " + fields_["model"].text() + ". "));
    }
    return section;
  }

  [[nodiscard]] Section residuals() const {
    Section section{"residuals", "The residuals", {evidence_["check"].text()}};
    const Part part = evidence_.optional("residuals");
    if (!part.optional("acf")) return section;
    Chart series = series_chart("One-step errors", part["series"], "residual");
    series.height = 130;
    section.blocks.emplace_back(
        Figure{"residuals",
               {series, quantile_chart(part["series"]), correlation_chart("Autocorrelation", part["acf"], "acf")},
               "The errors should show no pattern. Dots that leave the line at its ends mean heavy tails, and about "
               "one bar in twenty leaves the band by chance."});
    return section;
  }

  [[nodiscard]] Section backtest() const {
    Section section{"backtest", "How it would have done"};
    if (const Part test = evidence_.optional("backtest")) {
      section.blocks = {
          Figure{
              "backtest",
              {backtest_chart("Forecasts from earlier dates", evidence_["series"], test["forecasts"])},
              "Each blue line was made from the values before it alone. The closer to the actual series, the better."},
          Listing{"Lower errors are better, and each coverage should be near its level.", test["scores"].table()}};
    }
    return section;
  }

 private:
  static Figure map_figure(const char* name, Part residuals, Part test, const std::string& opening) {
    const char* verdict = test["white"].truth() ? "Here the colours are pale and scattered, as for noise."
                                                : "Here the noise is not white in the framed stretches: look for the "
                                                  "strong colours, mostly in the lowest rows.";
    return {name,
            {correlation_chart("Ordinary autocorrelation", residuals["acf"], "acf"),
             correlation_map(residuals["local_acf"], test["windows"])},
            opening + verdict};
  }

  [[nodiscard]] Figure transform_figure(Part profile) const {
    const auto likelihoods = profile.numbers("log_likelihood");
    const std::vector<double> best(likelihoods.size(), std::ranges::max(likelihoods));
    Chart chart("Likelihood of each Box-Cox power", AxisKind::plain, "power");
    chart.height = 130;
    chart.mark(std::clamp(evidence_["box_cox"]["lo_95"].number(), -2.0, 2.0),
               std::clamp(evidence_["box_cox"]["hi_95"].number(), -2.0, 2.0), "model area", "95%");
    chart.line(profile.numbers("lambda"), plus(likelihoods, -1, best), "data", "log-likelihood, from its best");
    const double used = fields_["fit"]["lambda"].number();
    chart.mark(std::isnan(used) ? 1 : used, std::isnan(used) ? 1 : used, "alert", "used");
    return {"transform",
            {chart},
            "The power at the peak makes the values most nearly Gaussian: 1 is no transform and 0 is the logarithm. "
            "This curve takes the values as independent; the power used is chosen with a model of their correlation."};
  }

  const Document& analysis_;
  Part fields_;
  Part evidence_;
};

}  // namespace

std::vector<Section> all_sections(const Document& analysis) {
  const Author author(analysis);
  std::vector<Section> sections{author.summary(), author.series(),    author.correlation(), author.unit_roots(),
                                author.model(),   author.residuals(), author.backtest()};
  // A drift that was found is the main evidence.
  sections.insert(Part(analysis.fields).optional("before") ? sections.begin() + 1 : sections.end() - 1, author.drift());
  std::erase_if(sections, [](const Section& section) { return section.blocks.empty(); });
  return sections;
}

Section brief_section(const Document& analysis, const std::string& id) {
  const Author author(analysis);
  Section section{id, analysis.id, author.summary().blocks};
  section.blocks.insert(section.blocks.begin(), Part(analysis.evidence)["about"].text());
  if (!Part(analysis.fields)["residuals_white"].truth())
    std::ranges::move(author.drift().blocks, std::back_inserter(section.blocks));
  return section;
}

}  // namespace nonstat::inline report_detail
