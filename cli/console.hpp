#pragma once
#include <chrono>
#include <cstddef>
#include <string_view>

namespace nonstat::cli {

/// Standard error: messages, and on a terminal a line of progress once a run has lasted a second.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  void say(std::string_view kind, std::string_view message);
  void progress(std::size_t done, std::size_t total);
  void clear_progress();

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  std::size_t first_done_ = 0;
  bool showing_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::seconds(1);
};

/// The columns that prose may fill on standard output.
[[nodiscard]] std::size_t prose_width();

}  // namespace nonstat::cli
