#pragma once
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace nonstat {

/// Input that cannot be used. The message names the value, the rule and the remedy. It puts an option between
/// backticks, as in "use `--method arima`", for each front end to spell its own way.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& message, std::optional<std::size_t> position = std::nullopt)
      : std::invalid_argument(message), position_(position) {}

  /// Index of the offending value in its series. The commands turn it into a line and a date.
  [[nodiscard]] std::optional<std::size_t> position() const { return position_; }

 private:
  std::optional<std::size_t> position_;
};

/// An option that is wrong whatever the data.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

/// The caller asked a long run to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace nonstat
