#include "nonstat/numeric/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace nonstat {
namespace {

/// Hands out task numbers in order and records which have finished.
class TaskQueue {
 public:
  TaskQueue(std::size_t count, std::size_t window, const std::function<void(std::size_t)>& task)
      : count_(count), slots_(window), task_(task) {}

  void help() {
    std::unique_lock lock(mutex_);
    while (next_ < count_) {
      if (!run_one(lock)) changed_.wait(lock);
    }
  }

  /// Works, or waits, until task i has finished; the earlier ones must have been delivered.
  void finish(std::size_t i) {
    std::unique_lock lock(mutex_);
    delivered_ = i;
    changed_.notify_all();
    Slot& slot = slots_[i % slots_.size()];
    while (!slot.done) {
      if (!run_one(lock)) changed_.wait(lock);
    }
    slot.done = false;
    if (slot.error) std::rethrow_exception(slot.error);
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    next_ = count_;
    changed_.notify_all();
  }

 private:
  struct Slot {
    bool done = false;
    std::exception_ptr error;
  };

  bool run_one(std::unique_lock<std::mutex>& lock) {
    if (next_ >= count_ || next_ >= delivered_ + slots_.size()) return false;
    const std::size_t i = next_++;
    lock.unlock();
    Slot slot{.done = true};
    try {
      task_(i);
    } catch (...) {
      slot.error = std::current_exception();
    }
    lock.lock();
    slots_[i % slots_.size()] = std::move(slot);
    changed_.notify_all();
    return true;
  }

  std::size_t count_;
  std::vector<Slot> slots_;
  const std::function<void(std::size_t)>& task_;
  std::size_t next_ = 0;
  std::size_t delivered_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

int available_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallel_for(std::size_t count, const Execution& execution, const std::function<void(std::size_t)>& task) {
  constexpr std::size_t window = 1 << 16;
  parallel_for_ordered(count, window, execution, task, [](std::size_t) {});
}

void parallel_for_ordered(std::size_t count, std::size_t window, const Execution& execution,
                          const std::function<void(std::size_t)>& task,
                          const std::function<void(std::size_t)>& deliver) {
  if (count == 0) return;
  const std::size_t threads =
      count == 1 ? 1 : std::clamp<std::size_t>(execution.threads ? *execution.threads : available_cores(), 1, count);
  TaskQueue queue(count, std::min(window, count), task);
  std::vector<std::jthread> helpers;
  try {
    try {
      while (helpers.size() + 1 < threads) helpers.emplace_back([&] { queue.help(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that the system grants will do.
    }
    for (std::size_t i = 0; i < count; ++i) {
      queue.finish(i);
      deliver(i);
      if (execution.progress) execution.progress(i + 1, count);
    }
  } catch (...) {
    queue.stop();
    throw;
  }
}

}  // namespace nonstat
