#pragma once
#include <string>
#include <vector>

#include "nonstat/command/command.hpp"

/// The files that one run of a command writes.
namespace nonstat {

struct Output {
  std::string option;  ///< Empty for standard output, where no option names it.
  std::string path;
};

/// Those that the command's own options name: a model, a plot or a report.
[[nodiscard]] std::vector<Output> side_outputs(const Command& command, const Arguments& arguments);

/// Throws UsageError if two of them are one file.
void refuse_shared_outputs(const std::vector<Output>& outputs);

/// Whether the path's extension promises a format that nonstat never writes, such as .parquet or .gz.
[[nodiscard]] bool names_foreign_format(const std::string& path);

}  // namespace nonstat
