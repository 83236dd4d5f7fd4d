#include <algorithm>

#include "nonstat/command/file_inputs.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat {
namespace {

const Choices<char> decimal_marks{{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}};
const Choices<DateOrder> date_orders{{"day-first", DateOrder::day_first},
                                     {"month-first", DateOrder::month_first},
                                     {"year-first", DateOrder::year_first}};
const Choices<Absent> absences{{"missing", Absent::gap}, {"zero", Absent::zero}};
const Choices<int> block_months{{"yearly", 12}, {"quarterly", 3}, {"monthly", 1}};
const Choices<Aggregate> aggregates{{"mean", Aggregate::mean}, {"sum", Aggregate::sum}, {"last", Aggregate::last}};

/// Options that go together, and the commands that have them.
struct OptionGroup {
  bool (*applies)(const Command& command);
  std::vector<Option> options;
};

const std::vector<OptionGroup>& option_groups() {
  const auto reads = [](const Command& command) { return command.input != InputKind::none; };
  const auto reads_series = [](const Command& command) { return command.input == InputKind::series; };
  static const std::vector<OptionGroup> groups{
      {reads,
       {Option::column("time", "The times, by name or number from 1; year,month joins columns; none counts rows")
            .list(),
        Option::column("value", "The values; a list gives a series for each").list()}},
      {reads_series,
       {Option::column("id", "What tells the series of a long table apart; a list is joined").list(),
        Option::column("regressors", "Columns that explain the values; their future rows have an empty value").list()}},
      {[](const Command& command) { return command.input != InputKind::table; },
       {Option::number("period", "Seasonal periods in steps; 1 means none. Default: from the dates and the data")
            .list()
            .shown_as("N[,N]")}},
      {reads_series,
       {Option::of(OptionKind::label, "resample",
                   "Put the rows on a grid: hourly, daily, weekly, monthly, 15min, ..., or a number")
            .shown_as("STEP"),
        Option::choice("aggregate", aggregates, "How `--resample` combines the rows of one step").by_default("mean"),
        Option::choice("absent", absences, "What a time without a row means. Default: zero for small counts never 0"),
        Option::choice("dates", date_orders, "The order in dates such as 01/02/03"),
        Option::text("time-zone", "NAME", "The local clock of the series, such as Europe/Berlin"),
        Option::choice("block", block_months, "Which rows to read, where one column mixes frequencies")}},
      {reads,
       {Option::of(OptionKind::label, "missing", "Further markers of a missing value; none keeps numbers such as -999")
            .list()
            .shown_as("TEXT"),
        Option::choice("decimal", decimal_marks, "The decimal mark. Default: from the numbers").shown_as("point|comma"),
        Option::text("delimiter", "CHARACTER",
                     "What separates cells: a character, tab or space. Default: from the file"),
        Option::integer("header", 0, 10'000, "The line that names the columns. Default: from the file")
            .or_words({"none"}),
        Option::of(OptionKind::label, "sheet", "A workbook's sheet, by name or number from 1").shown_as("NAME"),
        Option::text("encoding", "NAME", "The text's encoding, as iconv names it. Default: UTF-8")}},
      {[](const Command& command) { return can_plot(command.name); },
       {Option::output("plot", "FILE.svg", "Also draw the result")}},
      {[](const Command&) { return true; },
       {Option::integer("threads", 1, most_threads, "Default: all cores. Results do not depend on it"),
        Option::integer("seed", 0, Option::unbounded, "For whatever is random. Default: a fixed seed")}}};
  return groups;
}

/// A command's own option takes the place of a common one of the same name.
bool overrides(const Command& command, const Option& common) {
  return std::ranges::count(command.options, common.name, &Option::name) > 0;
}

/// The whole text is a marker too, since one such as -99,9 holds a comma.
std::vector<std::string> missing_markers(const Arguments& arguments) {
  auto markers = arguments.texts("missing");
  if (arguments.given_as_list("missing")) return markers;
  const bool decimal_comma =
      markers.size() == 2 && markers[0].starts_with('-') && markers[1].find_first_not_of("09") == std::string::npos;
  if (decimal_comma) markers.clear();
  if (markers.size() != 1 && arguments.has("missing")) markers.push_back(*arguments.text("missing"));
  return markers;
}

}  // namespace

std::vector<Option> common_options(const Command& command) {
  std::vector<Option> options;
  for (const OptionGroup& group : option_groups()) {
    if (!group.applies(command)) continue;
    std::ranges::copy_if(group.options, std::back_inserter(options),
                         [&](const Option& option) { return !overrides(command, option); });
  }
  return options;
}

void check_arguments(const Command& command, Arguments& arguments) {
  if (command.subject) arguments.check(*command.subject);
  for (const Option& option : command.options) arguments.check(option);
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      if ((option.fallback || arguments.has(option.name)) && group.applies(command) && !overrides(command, option))
        arguments.check(option);
    }
  }
}

PanelOptions panel_options(const Arguments& arguments, const PanelNeeds& needs) {
  PanelOptions options{.time = arguments.texts("time"),
                       .value = arguments.texts("value"),
                       .id = arguments.texts("id"),
                       .regressors = arguments.texts("regressors"),
                       .missing = missing_markers(arguments),
                       .decimal = arguments.choice("decimal", decimal_marks),
                       .date_order = arguments.choice("dates", date_orders),
                       .time_zone = arguments.text("time-zone"),
                       .block_months = arguments.choice("block", block_months),
                       .resample = arguments.text("resample"),
                       .aggregate = arguments.choice("aggregate", aggregates).value_or(Aggregate::mean),
                       .uneven_times = needs.uneven_times,
                       .rows_as_given = needs.rows_as_given,
                       .absent = arguments.choice("absent", absences)};
  if (arguments.has("aggregate") && !options.resample) throw UsageError("`--aggregate` needs `--resample`");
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
    options.header_line = arguments.text("header") == "none" ? 0 : *arguments.integer("header");
  return options;
}

}  // namespace nonstat
