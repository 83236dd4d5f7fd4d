#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "nonstat/io/document.hpp"

/// Self-contained HTML pages, from the documents of `analyze` with their evidence.
namespace nonstat {

[[nodiscard]] std::string series_report(const Document& analysis);

/// One line of a panel's overview.
struct OverviewRow {
  std::size_t index;  ///< In the panel.
  std::string id;
  double attention;  ///< Zero if all is well; infinite if the series failed.
  std::string concern;
  std::size_t values;
  std::string findings;
  std::string model;
  std::string shape;  ///< The path of a small chart.
};

/// The document needs no evidence.
[[nodiscard]] OverviewRow overview_row(std::size_t index, const Document& analysis, std::span<const double> values);

/// Sorts the rows by their need of attention, and gives the indices of the series to show in detail.
[[nodiscard]] std::vector<std::size_t> rank_by_attention(std::vector<OverviewRow>& rows);

/// `details` are the documents of those series, in that order.
[[nodiscard]] std::string panel_report(std::vector<OverviewRow> rows, std::span<const Document> details);

}  // namespace nonstat
