#pragma once
#include <optional>
#include <string>

#include "nonstat/command/command.hpp"

namespace nonstat::cli {

struct Request {
  const Command* command;
  Arguments arguments;
  std::optional<std::string> file;
};

/// What the user asked for, or nothing if it was the help or the version, which it prints. Throws UsageError.
[[nodiscard]] std::optional<Request> parse_command_line(int argc, const char* const* argv);

}  // namespace nonstat::cli
