#pragma once
#include <cstddef>
#include <functional>
#include <optional>

namespace nonstat {

/// How a long run uses the machine, and how it reports back. Results never depend on it.
struct Execution {
  std::optional<int> threads = std::nullopt;  ///< Unset: every core that the process may use.
  /// Called on the calling thread as tasks finish. It may throw, say Cancelled, to stop the run.
  std::function<void(std::size_t done, std::size_t total)> progress = nullptr;
};

[[nodiscard]] int available_cores();

/// Runs task(0) to task(count - 1) on the calling thread and on helpers that live for this call alone, which keeps
/// it safe after a fork. Of the tasks that throw, the lowest one's exception is passed on.
void parallel_for(std::size_t count, const Execution& execution, const std::function<void(std::size_t)>& task);

/// The same, for results too many to hold: `deliver(i)` runs on the calling thread, in order, after `task(i)`.
/// Task i starts only once i - window is delivered, so results can sit in a ring of `window` slots.
void parallel_for_ordered(std::size_t count, std::size_t window, const Execution& execution,
                          const std::function<void(std::size_t)>& task,
                          const std::function<void(std::size_t)>& deliver);

}  // namespace nonstat
