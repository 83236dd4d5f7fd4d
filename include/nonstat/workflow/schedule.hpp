#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "nonstat/model/fitted_model.hpp"

namespace nonstat {

/// When a series is open. At other slots it is zero by schedule, as a shop's sales are on Sundays. Models see only the
/// open slots, closed up and numbered from 0: those numbers are called steps here. The default is always open.
struct Schedule {
  std::int64_t cycle = 1;
  std::vector<std::int64_t> open = {0};  ///< Phases from slot 0, rising. There is at least one.

  [[nodiscard]] bool always_open() const { return std::ssize(open) == cycle; }
  [[nodiscard]] bool open_at(std::int64_t slot) const;
  /// The number of open slots before this one, which is its step if it is open.
  [[nodiscard]] std::int64_t steps_before(std::int64_t slot) const;
  [[nodiscard]] std::int64_t slot_of(std::int64_t step) const;

  /// The values at the open slots. `first` is the slot of values[0].
  [[nodiscard]] std::vector<double> gather(std::span<const double> values, std::int64_t first) const;
  /// The reverse: overwrites the open slots of `values`.
  void scatter(std::span<const double> steps, std::span<double> values, std::int64_t first) const;
  /// The periods in steps. One is left out if its cycles have unequal numbers of open slots.
  [[nodiscard]] std::vector<double> periods_in_steps(std::span<const double> periods) const;
};

/// Finds the phases of the whole periods at which a series is zero, where the zeros at its other phases are too few for
/// that to be chance at the 1% level. It takes three cycles. O(n) for each period.
[[nodiscard]] Schedule find_schedule(const History& history, std::span<const double> periods);

}  // namespace nonstat
