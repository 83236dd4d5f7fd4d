#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nonstat {

/// Maps the slots of a series (0, 1, 2, ...) to times. An even calendar continues past both ends.
/// The default one counts steps 1, 2, 3, ... Copies are cheap.
class Calendar {
 public:
  [[nodiscard]] bool dated() const { return false; }
  /// False when the times follow no grid: slot i is then the i-th time, and there are no later slots.
  [[nodiscard]] bool even() const { return true; }
  /// "monthly", "hourly", "steps", ...
  [[nodiscard]] std::string frequency() const { return "steps"; }
  /// The seasonal periods that this frequency makes plausible, in slots, shortest first.
  [[nodiscard]] std::vector<double> natural_periods() const { return {}; }

  /// The slot's time as users read it: an ISO date or a number.
  [[nodiscard]] std::string label(std::int64_t slot) const { return std::to_string(first_ + slot); }
  /// The slot's time as a number: a decimal year for dates, else in the unit of the time column.
  [[nodiscard]] double time(std::int64_t slot) const { return static_cast<double>(first_ + slot); }

  /// The calendar whose slot 0 is this one's `slot`.
  [[nodiscard]] Calendar from(std::int64_t slot) const {
    Calendar shifted = *this;
    shifted.first_ += slot;
    return shifted;
  }

 private:
  std::int64_t first_ = 1;
};

}  // namespace nonstat
