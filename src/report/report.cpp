#include "nonstat/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/text.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/fill.hpp"
#include "report/fields.hpp"
#include "report/sections.hpp"
#include "report/series_charts.hpp"

namespace nonstat {
namespace {

constexpr std::size_t most_details = 10;

/// A path of whole pixels in a box of 96 by 24.
std::string small_chart(std::span<const double> values) {
  std::vector<double> xs(values.size());
  std::iota(xs.begin(), xs.end(), 0.0);
  std::vector<double> ys(values.begin(), values.end());
  fill_linearly(ys);
  Axis range;
  for (const double y : ys) range.include(y);
  range.pad(0);
  std::string path;
  for (const std::size_t t : extremes(xs, ys, 16)) {
    path += fmt::format("{}{:.0f} {:.0f}", path.empty() ? 'M' : ' ', 96 * xs[t] / std::max(1.0, xs.back()),
                        24 * (1 - range.share(ys[t])));
  }
  return path;
}

}  // namespace

std::string series_report(const Document& analysis) {
  return render(
      {.title = Part(analysis.evidence).optional("title") ? Part(analysis.evidence)["title"].text() : analysis.id,
       .lead = Part(analysis.evidence)["about"].text(),
       .sections = all_sections(analysis)});
}

OverviewRow overview_row(std::size_t index, const Document& analysis, std::span<const double> values) {
  OverviewRow row{.index = index, .id = analysis.id, .values = count_present(values)};
  if (!analysis.failure.empty()) {
    row.attention = std::numeric_limits<double>::infinity();
    row.concern = "Failed: " + analysis.failure;
    return row;
  }
  const Part fields(analysis.fields);
  std::vector<std::string> concerns;
  const auto concern = [&](double weight, std::string text) {
    row.attention += weight;
    concerns.push_back(std::move(text));
  };
  const Part test = fields["residual_check"].optional("white_noise");
  if (test && !test["white"].truth())
    concern(std::min(8.0, -std::log10(test["p_value"].number())), "residuals not white");
  if (row.values < 8) concern(2, "very short");
  const auto kinds = outliers_of(fields["forecaster"]).texts("kind");
  if (std::ranges::count(kinds, "undecided") > 0) concern(6, "odd last value");
  for (const char* kind : {"level shift", "outlier"}) {
    if (const auto count = std::ranges::count(kinds, kind); count > 0)
      concern(1 + std::log2(count + 1), counted(count, kind));
  }
  if (5 * row.values < 4 * values.size()) concern(2, "many gaps");

  std::vector<std::string> findings;
  for (const Part& finding : fields["findings"].items()) findings.push_back(finding["kind"].text());
  findings.erase(std::ranges::unique(findings).begin(), findings.end());
  row.concern = fmt::format("{}", fmt::join(concerns, ", "));
  row.findings = fmt::format("{}", fmt::join(findings, ", "));
  row.model = fields["model"].text();
  row.shape = small_chart(values);
  return row;
}

std::vector<std::size_t> rank_by_attention(std::vector<OverviewRow>& rows) {
  std::ranges::stable_sort(rows, std::greater(), &OverviewRow::attention);
  std::vector<std::size_t> chosen;
  for (const OverviewRow& row : rows) {
    const bool wanted = row.attention > 0 || rows.size() <= most_details;
    if (wanted && std::isfinite(row.attention) && chosen.size() < most_details) chosen.push_back(row.index);
  }
  return chosen;
}

std::string panel_report(std::vector<OverviewRow> rows, std::span<const Document> details) {
  const auto failed = std::ranges::count_if(rows, [](const OverviewRow& row) { return std::isinf(row.attention); });
  const auto troubled = std::ranges::count_if(rows, [](const OverviewRow& row) { return row.attention > 0; }) - failed;
  Page page{.title = fmt::format("{} series", rows.size()),
            .lead = fmt::format(
                "{} failed, and {} more may need attention; those come first, and {} are shown in detail below. "
                "About one sound series in twenty has residuals that are not white by chance. Click a heading to sort.",
                failed, troubled, details.size()),
            .overview = std::move(rows),
            .links = std::vector<std::string>(failed)};
  for (const Document& analysis : details) {
    page.links.push_back(fmt::format("series-{}", page.sections.size() + 1));
    page.sections.push_back(brief_section(analysis, page.links.back()));
  }
  return render(page);
}

}  // namespace nonstat
