#include <algorithm>

#include "nonstat/command/file_inputs.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat {
namespace {

/// The whole text is a marker too, since one such as -99,9 holds a comma.
std::vector<std::string> missing_markers(const Arguments& arguments) {
  auto markers = arguments.texts("missing");
  const bool decimal_comma =
      markers.size() == 2 && markers[0].starts_with('-') && markers[1].find_first_not_of("09") == std::string::npos;
  if (decimal_comma) markers.clear();
  if (markers.size() != 1 && arguments.has("missing")) markers.push_back(*arguments.text("missing"));
  return markers;
}

}  // namespace

std::vector<Option> common_options(const Command& command) {
  std::vector<Option> options;
  const auto add = [&](bool applies, std::initializer_list<Option> more) {
    for (const auto& option : more) {
      if (applies && std::ranges::count(command.options, option.name, &Option::name) == 0) options.push_back(option);
    }
  };
  const bool reads = command.input != InputKind::none;
  const bool series = command.input == InputKind::series;
  add(reads, {{"time", "COLUMN", "The times, by name or number from 1; year,month joins columns; none counts rows"},
              {"value", "COLUMN", "The values; a list gives a series for each"}});
  add(series, {{"id", "COLUMN", "What tells the series of a long table apart; a list is joined"},
               {"regressors", "A,B", "Columns that explain the values; their future rows have an empty value"}});
  add(command.input != InputKind::table,
      {{"period", "N[,N]", "Seasonal periods in steps; 1 means none. Default: from the dates and the data"}});
  add(series, {{"resample", "STEP", "Put the rows on a grid: hourly, daily, weekly, monthly, 15min, ..., or a number"},
               {"aggregate", "mean|sum|last", "How --resample combines the rows of one step. Default: mean"},
               {"dates", "ORDER", "day-first, month-first or year-first, for dates such as 01/02/03"},
               {"time-zone", "NAME", "The local clock of the series, such as Europe/Berlin"},
               {"block", "FREQUENCY", "yearly, quarterly or monthly, where one column mixes them"}});
  add(reads, {{"missing", "TEXT", "Further markers of a missing value; none keeps numbers such as -999"},
              {"decimal", "point|comma", "The decimal mark. Default: from the numbers"},
              {"delimiter", "CHARACTER", "What separates cells: a character, tab or space. Default: from the file"},
              {"header", "LINE|none", "The line that names the columns. Default: from the file"},
              {"sheet", "NAME", "A workbook's sheet, by name or number from 1"},
              {"encoding", "NAME", "The text's encoding, as iconv names it. Default: UTF-8"}});
  add(can_plot(command.name), {{"plot", "FILE.svg", "Also draw the result"}});
  add(true, {{"threads", "N", "Default: all cores. Results do not depend on it"},
             {"seed", "N", "For whatever is random. Default: a fixed seed"}});
  return options;
}

PanelOptions panel_options(const Arguments& arguments, const PanelNeeds& needs) {
  using enum Aggregate;
  PanelOptions options{
      .time = arguments.texts("time"),
      .value = arguments.texts("value"),
      .id = arguments.texts("id"),
      .regressors = arguments.texts("regressors"),
      .missing = missing_markers(arguments),
      .decimal = arguments.choice<char>("decimal", {{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}}),
      .date_order = arguments.choice<DateOrder>("dates", {{"day-first", DateOrder::day_first},
                                                          {"month-first", DateOrder::month_first},
                                                          {"year-first", DateOrder::year_first}}),
      .time_zone = arguments.text("time-zone"),
      .block_months = arguments.choice<int>("block", {{"yearly", 12}, {"quarterly", 3}, {"monthly", 1}}),
      .resample = arguments.text("resample"),
      .aggregate =
          arguments.choice<Aggregate>("aggregate", {{"mean", mean}, {"sum", sum}, {"last", last}}).value_or(mean),
      .uneven_times = needs.uneven_times,
      .rows_as_given = needs.rows_as_given};
  if (arguments.has("aggregate") && !options.resample) throw UsageError("--aggregate needs --resample");
  options.regressors.insert(options.regressors.end(), needs.columns.begin(), needs.columns.end());
  return options;
}

ReadOptions read_options(const Arguments& arguments) {
  ReadOptions options{.encoding = arguments.text("encoding"),
                      .sheet = arguments.text("sheet"),
                      .missing = missing_markers(arguments),
                      .text_columns = arguments.texts("id")};
  if (const auto text = arguments.text("delimiter")) {
    options.delimiter = text->size() == 1
                            ? text->front()
                            : arguments.choice<char>("delimiter", {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}});
  }
  if (arguments.has("header"))
    options.header_line = arguments.text("header") == "none" ? 0 : *arguments.integer("header", 0, 10'000);
  return options;
}

}  // namespace nonstat
