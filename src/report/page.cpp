#include "report/page.hpp"

#include <kainjow/mustache.hpp>

#include "io/text.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat::inline report_detail {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using Items = kainjow::mustache::list;

constexpr std::string_view page_template =
#include "page.html.inc"
    ;
constexpr std::string_view page_styles =
#include "page.css.inc"
    ;
constexpr std::string_view page_script =
#include "page.js.inc"
    ;
constexpr std::size_t rows_at_first = 50;  ///< As in page.css.
constexpr std::size_t most_table_rows = 400;

template <class Range, class Convert>
Data list_of(const Range& range, Convert convert) {
  Items items;
  for (const auto& item : range) items.emplace_back(convert(item));
  return items;
}

/// The template leaves out what is false, but not what is an empty text.
Data unless_empty(const std::string& text) { return text.empty() ? Data(false) : Data(text); }

Object data_of(const Drawing& drawing) {
  const auto key_data = [](const Key& key) {
    const auto symbol = [&](const std::string& style) { return Object{{"style", style}, {"symbol", key.symbol}}; };
    return Object{{"before", key.before}, {"symbols", list_of(key.styles, symbol)}, {"meaning", key.meaning}};
  };
  return {{"label", drawing.title},
          {"keys", list_of(drawing.keys, key_data)},
          {"body", drawing.body},
          {"wide", drawing.wide},
          {"height", std::to_string(drawing.height)},
          {"left", std::to_string(drawing.left)},
          {"bottom", std::to_string(drawing.bottom)}};
}

Object data_of(const std::string& text) { return {{"text", text}}; }

Object data_of(const Bullets& bullets) { return {{"list", Object{{"items", list_of(bullets, std::identity())}}}}; }

Object data_of(const Figure& figure) {
  const Data charts = list_of(figure.charts, [](const Chart& chart) { return data_of(chart.draw()); });
  return {{"figure", Object{{"name", figure.name}, {"charts", charts}, {"caption", figure.caption}}}};
}

Object data_of(const Listing& listing) {
  Items head;
  std::vector<Items> lines(std::min(listing.table.rows(), most_table_rows));
  for (const Column& column : listing.table.columns) {
    const bool number = std::holds_alternative<std::vector<double>>(column.cells);
    head.emplace_back(Object{{"cell", column.name}, {"number", number}});
    const auto cells = readable_cells(column);
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i].emplace_back(Object{{"cell", cells[i]}, {"number", number}});
  }
  const std::string cut =
      lines.size() < listing.table.rows() ? " (the first " + counted(lines.size(), "row") + ")" : "";
  return {{"table", Object{{"caption", listing.caption + cut},
                           {"folded", listing.folded},
                           {"head", head},
                           {"lines", list_of(lines, [](const Items& cells) { return Object{{"cells", cells}}; })}}}};
}

Object data_of(const Section& section) {
  const auto block_data = [](const Block& block) {
    return std::visit([](const auto& held) { return data_of(held); }, block);
  };
  return {{"id", section.id}, {"heading", section.heading}, {"blocks", list_of(section.blocks, block_data)}};
}

Data overview_of(const Page& page) {
  if (page.overview.empty()) return false;
  std::size_t place = 0;
  const auto row_data = [&](const OverviewRow& row) {
    const std::string link = place < page.links.size() ? page.links[place] : "";
    ++place;
    return Object{{"id", row.id},           {"link", unless_empty(link)},           {"shape", unless_empty(row.shape)},
                  {"concern", row.concern}, {"values", std::to_string(row.values)}, {"findings", row.findings},
                  {"model", row.model}};
  };
  const std::size_t count = page.overview.size();
  return Object{{"rows", list_of(page.overview, row_data)},
                {"hidden", unless_empty(count > rows_at_first ? std::to_string(count - rows_at_first) : "")}};
}

}  // namespace

std::string_view chart_styles() {
  return
#include "chart.css.inc"
      ;
}

std::string render(const Page& page) {
  Data data;
  data.set("title", page.title);
  data.set("lead", page.lead);
  data.set("styles", std::string(page_styles).append(chart_styles()));
  data.set("script", std::string(page_script));
  data.set("overview", overview_of(page));
  data.set("sections", list_of(page.sections, [](const Section& section) { return data_of(section); }));
  kainjow::mustache::mustache compiled{std::string(page_template)};
  compiled.set_custom_escape([](const std::string& text) { return escaped(text); });
  return compiled.render(data);
}

}  // namespace nonstat::inline report_detail
