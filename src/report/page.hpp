#pragma once
#include <string>
#include <variant>
#include <vector>

#include "nonstat/io/document.hpp"
#include "nonstat/report/report.hpp"
#include "report/chart.hpp"

/// A report's content, all of it plain text, and its rendering as HTML.
namespace nonstat::inline report_detail {

struct Figure {
  std::string name;
  std::vector<Chart> charts;
  std::string caption;  ///< What to see in it.
};

struct Listing {
  std::string caption;
  Table table;
  bool folded = false;
};

using Bullets = std::vector<std::string>;
using Block = std::variant<std::string, Bullets, Figure, Listing>;

struct Section {
  std::string id;
  std::string heading;
  std::vector<Block> blocks;
};

struct Page {
  std::string title;
  std::string lead;
  std::vector<OverviewRow> overview;
  std::vector<std::string> links;  ///< The sections of the first rows of the overview. Empty where there is none.
  std::vector<Section> sections;
};

[[nodiscard]] std::string render(const Page& page);

/// The style sheet of the charts.
[[nodiscard]] std::string_view chart_styles();

}  // namespace nonstat::inline report_detail
