#pragma once
#include <functional>

#include "nonstat/command/command.hpp"

namespace nonstat::inline command_detail {

/// Describes the result for the series at `index` of its panel. Called from several threads at once.
using SeriesJob = std::function<Document(const Series& series, std::size_t index)>;

/// The one place that runs many series: spreads them over threads and emits their documents in order.
/// A series whose job throws becomes a document with a failure; if it is the only one, the exception is passed on.
/// A UsageError or Cancelled ends the whole run.
void for_each_series(Run& run, const Panel& panel, const SeriesJob& job);

/// The same for the series of the main input.
void for_each_series(Run& run, const SeriesJob& job, const PanelNeeds& needs = {});

}  // namespace nonstat::inline command_detail
