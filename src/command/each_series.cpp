#include "command/each_series.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"

namespace nonstat::inline command_detail {
namespace {

/// The error's message, led by the line and time of the value that it is about.
std::string locate(const InputError& error, const Series& series) {
  const auto slot = error.position();
  if (!slot) return error.what();
  const std::string time = series.calendar.label(static_cast<std::int64_t>(*slot));
  if (*slot < series.lines.size() && series.lines[*slot] > 0) {
    return fmt::format("line {} ({}): {}", series.lines[*slot], time, error.what());
  }
  return fmt::format("at {}: {}", time, error.what());
}

/// Drops the rows of the hour that a clock skips, whose times would repeat those of the next.
void drop_skipped_times(Table& table) {
  const Column* column = table.find("ds");
  const Times* times = column != nullptr ? std::get_if<Times>(&column->cells) : nullptr;
  if (times == nullptr || times->slots.empty() || !times->calendar.dated() ||
      !times->calendar.instant(times->slots[0]).offset)
    return;
  std::vector<bool> skipped;
  skipped.reserve(times->slots.size());
  for (const std::int64_t slot : times->slots) skipped.push_back(skipped_by_the_clock(times->calendar, slot));
  const auto drop = [&](auto& cells) {
    std::erase_if(cells, [&](const auto& cell) { return skipped[&cell - cells.data()]; });
  };
  for (auto& [name, cells] : table.columns) {
    if (auto* numbers = std::get_if<std::vector<double>>(&cells)) drop(*numbers);
    if (auto* texts = std::get_if<std::vector<std::string>>(&cells)) drop(*texts);
    if (auto* others = std::get_if<Times>(&cells)) drop(others->slots);
  }
}

/// The exception in hand, which is not about the input.
std::string describe_fault() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory; shorten this series or ask for less";
  } catch (const std::exception& error) {
    return fmt::format("an internal error ({}); please report it with this series", error.what());
  } catch (...) {
    return "an internal error; please report it with this series";
  }
}

/// What goes wrong in one series stays with it, unless it is the only one or the whole run is at fault.
Document attempt(const Panel& panel, std::size_t index, const SeriesJob& job) {
  const Series& series = panel.series[index];
  Document document{.failure = series.problem};
  if (document.failure.empty()) {
    try {
      document = job(series, index);
      for (Field& field : document.fields) {
        if (auto* table = std::get_if<Table>(&field.value.held)) drop_skipped_times(*table);
      }
    } catch (const UsageError&) {
      throw;
    } catch (const Cancelled&) {
      throw;
    } catch (const InputError& error) {
      document = {.failure = locate(error, series)};
    } catch (...) {
      if (panel.series.size() == 1) throw;
      document = {.failure = describe_fault()};
    }
  }
  document.id = series.id;
  return document;
}

}  // namespace

void for_each_series(Run& run, const Panel& panel, const SeriesJob& job) {
  for (const auto& notice : panel.notices) run.notify(notice);
  const std::size_t count = panel.series.size();
  constexpr std::size_t window = 1024;
  std::vector<Document> ring(std::min(window, count));
  parallel_for_ordered(
      count, window, run.execution, [&](std::size_t i) { ring[i % window] = attempt(panel, i, job); },
      [&](std::size_t i) {
        Document document = std::move(ring[i % window]);
        if (count == 1 && !document.failure.empty()) throw InputError(document.failure);
        emit_result(run, std::move(document));
      });
}

void for_each_series(Run& run, const SeriesJob& job, const PanelNeeds& needs) {
  for_each_series(run, run.inputs.panel(run.arguments, needs), job);
}

}  // namespace nonstat::inline command_detail
