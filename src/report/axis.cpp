#include "report/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace nonstat::inline report_detail {
namespace {

namespace chrono = std::chrono;

constexpr std::array month_names{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
constexpr double seconds_a_day = 86'400;

struct Civil {
  int year;
  unsigned month;
  unsigned day;
  double second;  ///< Of the day.

  explicit Civil(double days) {
    const double whole = std::floor(days + 1e-9);
    const chrono::year_month_day date(chrono::sys_days(chrono::days(static_cast<long>(whole))));
    year = static_cast<int>(date.year());
    month = static_cast<unsigned>(date.month());
    day = static_cast<unsigned>(date.day());
    second = std::max(0.0, std::round((days - whole) * seconds_a_day * 1000) / 1000);
  }

  [[nodiscard]] std::string short_date() const { return fmt::format("{} {}", day, month_names.at(month - 1)); }
  [[nodiscard]] std::string clock() const {
    const auto minutes = static_cast<int>(second / 60);
    const double rest = second - 60.0 * minutes;
    const std::string text = fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
    return rest == 0 ? text : fmt::format("{}:{}{:.5g}", text, rest < 10 ? "0" : "", rest);
  }
};

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

std::string to_precision(double value, double resolution) {
  if (std::abs(value) < resolution / 2) return "0";
  const int digits = std::clamp(
      static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9) - std::floor(std::log10(resolution) + 1e-9)) + 1,
      1, 16);
  if (std::abs(value) < (digits < 5 ? 1e7 : 1e15) && resolution >= 1e-5) {
    return fmt::format("{:.{}f}", value, std::max(0, static_cast<int>(-std::floor(std::log10(resolution) + 1e-9))));
  }
  return fmt::format("{:.{}g}", value, digits);
}

template <class Label>
std::vector<Tick> every(const Axis& axis, double step, Label label) {
  std::vector<Tick> ticks;
  const double first = std::ceil(axis.low / step);
  for (int i = 0; i < 50 && (first + i) * step <= axis.high; ++i)
    ticks.push_back({(first + i) * step, label((first + i) * step)});
  return ticks;
}

std::vector<Tick> month_ticks(const Axis& axis, int step) {
  std::vector<Tick> ticks;
  const Civil start(axis.low);
  for (auto count = static_cast<int>(std::floor(start.year * 12.0 / step)) * step;; count += step) {
    const auto year = static_cast<int>(std::floor(count / 12.0));
    const auto month = static_cast<unsigned>(count - 12 * year);
    const auto days = chrono::sys_days(chrono::year(year) / chrono::month(month + 1) / 1).time_since_epoch().count();
    const auto position = static_cast<double>(days);
    if (position > axis.high || year > 32'000) return ticks;
    if (position < axis.low) continue;
    ticks.push_back({position, step >= 12 ? std::to_string(year) : fmt::format("{} {}", month_names.at(month), year)});
  }
}

std::vector<Tick> time_ticks(const Axis& axis, int most) {
  const double least = (axis.high - axis.low) / most;
  if (least > 183) return month_ticks(axis, 12 * static_cast<int>(round_step(std::max(1.0, least / 365.25))));
  if (least > 14) return month_ticks(axis, least > 92 ? 6 : least > 61 ? 3 : least > 31 ? 2 : 1);
  if (least > 0.5) {
    // Weeks begin on Mondays, and 1970-01-05 was one.
    auto ticks = every({axis.kind, axis.low - 4, axis.high - 4},
                       least > 7   ? 14
                       : least > 3 ? 7
                                   : std::ceil(least),
                       [](double days) { return Civil(days + 4).short_date(); });
    for (Tick& tick : ticks) tick.position += 4;
    return ticks;
  }
  const double seconds = least * seconds_a_day;
  constexpr std::array steps{1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200};
  const double step = seconds < 1 ? round_step(seconds) : *std::ranges::lower_bound(steps, seconds);
  return every(axis, step / seconds_a_day, [](double days) {
    const Civil time(days);
    return time.second == 0 ? time.short_date() : time.clock();
  });
}

}  // namespace

void Axis::include(double position) {
  if (!std::isfinite(position)) return;
  low = std::min(low, position);
  high = std::max(high, position);
}

void Axis::pad(double share) {
  if (low > high) low = high = 0;
  const double size = std::max(std::abs(low), std::abs(high));
  const double margin = high - low > 1e-13 * size             ? share * (high - low)
                        : kind == AxisKind::plain && size > 0 ? size / 10
                                                              : 1;
  low -= margin;
  high += margin;
}

std::vector<Tick> Axis::ticks(int most) const {
  if (kind == AxisKind::none) return {};
  if (kind == AxisKind::lag)
    return every(*this, 1, [](double x) { return fmt::format("{}{}", x == 1 ? "lag " : "", x); });
  if (kind == AxisKind::time) return time_ticks(*this, most);
  const double step = round_step((high - low) / most);
  if (kind == AxisKind::log) {
    if (high - low > 2)
      return every(*this, std::max(1.0, step), [](double x) { return fmt::format("{:g}", std::pow(10, x)); });
    auto ticks = Axis{AxisKind::plain, std::pow(10, low), std::pow(10, high)}.ticks(most - 1);
    for (Tick& tick : ticks) tick.position = std::log10(tick.position);
    return ticks;
  }
  const double used = kind == AxisKind::whole ? std::max(1.0, step) : step;
  return every(*this, used, [&](double x) { return to_precision(x, used); });
}

std::string Axis::describe(double position) const {
  if (kind == AxisKind::log) return fmt::format("{:.3g}", std::pow(10, position));
  if (kind != AxisKind::time) {
    return to_precision(position, position == std::round(position) && high - low > 2 ? std::max(1.0, (high - low) / 1e7)
                                                                                     : (high - low) / 1000);
  }
  const Civil time(position);
  return fmt::format("{}-{:02}-{:02}{}", time.year, time.month, time.day, time.second == 0 ? "" : " " + time.clock());
}

}  // namespace nonstat::inline report_detail
