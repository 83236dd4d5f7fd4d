#pragma once
#include <vector>

#include "nonstat/command/command.hpp"
#include "nonstat/model/local_process.hpp"
#include "nonstat/model/theory.hpp"

namespace nonstat::inline command_detail {

/// The options that spell out a model, followed by `others`.
[[nodiscard]] std::vector<Option> with_process_options(const std::vector<Option>& others);

/// The model that they give; with none of them, standard white noise.
[[nodiscard]] ArimaProcess process_of(const Arguments& arguments);

/// The same with --d and --curves, and without the mean.
[[nodiscard]] LocalProcess local_process_of(const Arguments& arguments);

/// The columns of numbers in the table that `option` names, without those of times and ids.
[[nodiscard]] std::vector<Column> number_columns(Run& run, const std::string& option);

}  // namespace nonstat::inline command_detail
