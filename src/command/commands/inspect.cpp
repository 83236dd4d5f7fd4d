#include <algorithm>
#include <cmath>

#include "command/each_series.hpp"
#include "nonstat/workflow/periods.hpp"

namespace nonstat {
namespace {

void inspect(Run& run) {
  const auto periods = run.arguments.periods();
  const Panel panel = run.inputs.panel(run.arguments, {.uneven_times = true});
  for_each_series(run, panel, [&](const Series& series, std::size_t index) {
    const auto gaps = std::ranges::count_if(series.values, [](double x) { return std::isnan(x); });
    const auto slots = std::ssize(series.values);
    const bool search = periods.empty() && series.calendar.even();
    Document document{.fields = {{"observations", slots - gaps},
                                 {"missing", gaps},
                                 {"first", series.calendar.label(0)},
                                 {"last", series.calendar.label(slots - 1)},
                                 {"frequency", series.calendar.frequency()},
                                 {"periods", search ? find_periods(series) : periods}}};
    // It concerns the whole input, so it is said once.
    if (index == 0) {
      List reading;
      for (const Notice& notice : panel.reading) reading.emplace_back(run.spell(notice.sentence));
      document.fields.push_back({"reading", std::move(reading)});
    }
    return document;
  });
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "Show how a file is read: its series, dates, gaps and periods, and all that was skipped",
          .examples = {"nonstat inspect examples/co2.csv", "nonstat inspect sales.csv --id store --value units"},
          .run = inspect};
}

}  // namespace nonstat
