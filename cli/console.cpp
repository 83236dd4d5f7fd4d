#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "nonstat/command/spelling.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat::cli {

Console::Console() : terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::say(std::string_view kind, std::string_view message) {
  clear_progress();
  std::fputs(fmt::format("{}: {}\n", kind, printable(spell_as_flags(message))).c_str(), stderr);
}

void Console::progress(std::size_t done, std::size_t total) {
  if (!terminal_ || done == 0) return;
  const auto now = Clock::now();
  // The pace is measured from the first report, since reading came before it.
  if (first_done_ == 0 || done < first_done_) std::tie(start_, first_done_) = std::pair(now, done);
  if (now < next_ || done == first_done_ || now - start_ < std::chrono::milliseconds(200)) return;
  next_ = now + std::chrono::milliseconds(200);
  const double each = std::chrono::duration<double>(now - start_).count() / static_cast<double>(done - first_done_);
  const double left = each * static_cast<double>(total - done);
  std::fputs(fmt::format("\r{} of {} done, about {:.0f} s left\033[K", done, total, left).c_str(), stderr);
  showing_ = true;
}

void Console::clear_progress() {
  if (showing_) std::fputs("\r\033[K", stderr);
  showing_ = false;
}

std::size_t prose_width() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? std::clamp<std::size_t>(size.ws_col, 40, 100) : 100;
}

}  // namespace nonstat::cli
