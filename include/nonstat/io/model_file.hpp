#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/workflow/forecaster.hpp"

/// Forecasters as JSON. docs/model-file.md describes the format.
namespace nonstat {

inline constexpr int model_file_version = 3;

/// One series' entry, on one line. It holds no more of the history than the models remember.
[[nodiscard]] std::string model_entry(Forecaster forecaster);

/// The text of a file with these entries.
[[nodiscard]] std::string model_file(const std::vector<std::string>& entries);

/// Throws InputError, with the reason, for a file that is damaged or of a newer version.
[[nodiscard]] std::vector<Forecaster> parse_model_file(std::string_view text);

}  // namespace nonstat
