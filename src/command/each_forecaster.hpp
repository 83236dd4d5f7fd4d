#pragma once
#include <functional>
#include <vector>

#include "nonstat/command/command.hpp"
#include "nonstat/workflow/fit.hpp"

/// Runs a job on the forecaster of each series. Both functions then write the forecasters to the file of --save.
namespace nonstat::inline command_detail {

/// `series` is the input that the forecaster was fitted to or updated with, if any.
using ForecasterJob = std::function<Document(const Forecaster& forecaster, const Series& series)>;

void for_each_fitted(Run& run, const FitOptions& options, const ForecasterJob& job);

enum class OldRows { refuse, skip };

/// For those in the file of --from, each updated with its rows of the main input. One whose rows are refused is
/// saved as it was.
void for_each_saved(Run& run, OldRows old_rows, const ForecasterJob& job);

/// The forecasters in the file of --from.
[[nodiscard]] std::vector<Forecaster> read_forecasters(const Run& run);

}  // namespace nonstat::inline command_detail
