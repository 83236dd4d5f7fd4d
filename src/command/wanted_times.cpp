#include "command/wanted_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "io/time_column.hpp"
#include "nonstat/command/file_inputs.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline command_detail {
namespace {

std::vector<std::string> filled_cells(const Column& column) {
  std::vector<std::string> texts;
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    for (const double time : *numbers) texts.push_back(fmt::format("{}", time));
  } else {
    texts = std::get<std::vector<std::string>>(column.cells);
  }
  std::erase_if(texts, [](const std::string& text) { return is_missing(text); });
  return texts;
}

/// Whether only the whole column tells what date it is: 03/04/2020, or a number that is no year.
bool needs_column(const std::string& text) {
  if (const auto number = plain_number(text)) return std::abs(*number) >= 10'000;
  const auto time = scan_time(text);
  return time && (time->order_open || time->short_year);
}

void settle_dates(std::vector<std::string>& texts, Run& run) {
  Words words;
  std::vector<std::uint32_t> codes(texts.size());
  std::ranges::transform(texts, codes.begin(), [&](const std::string& text) { return words.add(text); });
  const Frame frame{.columns = {owned_column("date", std::move(codes), std::move(words))}, .rows = texts.size()};
  Notices assumptions;
  const TimeColumn times = read_times(frame, std::vector<std::size_t>{0},
                                      {.date_order = panel_options(run.arguments).date_order}, assumptions);
  for (Notice& assumption : assumptions) {
    assumption.sentence = "In reading `--at`: " + assumption.sentence + ".";
    run.notify(assumption);
  }
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (!times.dated || times[row] <= TimeColumn::unreadable)
      throw InputError(fmt::format("`--at` has {}, which is not a date; write it like 2020-01-31", quote(texts[row])));
    std::vector<OffsetChange> offsets;
    if (!times.offsets.empty() && times.offsets[times.index(row)] != TimeColumn::no_offset)
      offsets.push_back({0, times.offsets[times.index(row)]});
    texts[row] = Calendar::dates({.first = times[row]}, std::move(offsets)).label(0);
  }
}

}  // namespace

std::vector<std::string> wanted_times(Run& run, bool dated) {
  const Table table = run.inputs.table(run.arguments, "at");
  const std::string name = run.arguments.text("time").value_or("ds");
  const auto named =
      std::ranges::find_if(table.columns, [&](const Column& c) { return equal_in_any_case(c.name, name); });
  auto texts = table.rows() == 0 ? std::vector<std::string>()
                                 : filled_cells(named != table.columns.end() ? *named : table.columns.front());
  if (texts.empty()) throw InputError("the table of `--at` has no times; list one in each row");
  if (dated && std::ranges::any_of(texts, needs_column)) settle_dates(texts, run);
  return texts;
}

}  // namespace nonstat::inline command_detail
