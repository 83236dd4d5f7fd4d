#include "io/stray_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "nonstat/numeric/error.hpp"

namespace nonstat::inline io_detail {
namespace {

using Ticks = std::span<const std::int64_t>;

/// Fewer rows are in order but for one by chance.
constexpr std::size_t least_rows = 6;
constexpr std::size_t rows_per_stray = 50;

struct Order {
  std::vector<std::int64_t> kept;  ///< Times `sign`, so that they ascend.
  std::vector<std::size_t> strays;
};

/// Nothing if too many rows would have to go.
std::optional<Order> order_of(Ticks ticks, std::int64_t sign, std::int64_t slack) {
  Order order;
  auto& [kept, strays] = order;
  const auto follows = [&](std::size_t i, std::int64_t before) { return sign * ticks[i] + slack >= before; };
  for (std::size_t i = 0, last_kept = 0; i < ticks.size(); ++i) {
    if (!kept.empty() && !follows(i, kept.back())) {
      if (strays.size() > ticks.size() / rows_per_stray) return std::nullopt;
      const bool next_follows = i + 1 < ticks.size() && follows(i + 1, kept.back());
      if (next_follows || (kept.size() > 1 && !follows(i, kept[kept.size() - 2]))) {
        strays.push_back(i);
        continue;
      }
      strays.push_back(last_kept);
      kept.pop_back();
    }
    kept.push_back(sign * ticks[i]);
    last_kept = i;
  }
  return order;
}

/// A row that was only added late lies next to the others, and has left no hole where it stands.
std::optional<std::size_t> outside_the_rest(Ticks ticks, const Order& order, std::int64_t sign) {
  std::vector<std::int64_t> gaps;
  for (std::size_t k = 1; k < order.kept.size(); ++k) {
    if (order.kept[k] > order.kept[k - 1]) gaps.push_back(order.kept[k] - order.kept[k - 1]);
  }
  if (gaps.empty()) return std::nullopt;
  std::ranges::sort(gaps);
  const std::int64_t usual = gaps[gaps.size() / 2];
  const std::int64_t near = std::max(2 * usual, gaps[9 * gaps.size() / 10]);
  for (const std::size_t i : order.strays) {
    const std::int64_t distance = std::max(order.kept.front() - sign * ticks[i], sign * ticks[i] - order.kept.back());
    const bool hole = i >= 2 && i + 2 < ticks.size() && std::abs(ticks[i + 1] - ticks[i - 1]) > usual + usual / 2;
    if (distance > (hole ? 0 : near)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> misplaced_time(Ticks ticks, std::int64_t slack) {
  if (ticks.size() < least_rows) return std::nullopt;
  for (const std::int64_t sign : {1, -1}) {
    const auto order = order_of(ticks, sign, slack);
    if (!order || order->strays.empty()) continue;
    if (const auto stray = outside_the_rest(ticks, *order, sign)) return stray;
  }
  return std::nullopt;
}

void refuse_misplaced_time(const std::string& place, const std::string& time, const std::string& beside) {
  throw InputError(fmt::format(
      "{}: the time {} is out of order, next to {}, and lies outside all the others; correct it, or if it is right, "
      "sort the rows by time",
      place, time, beside));
}

std::optional<std::size_t> lone_end(Ticks ticks) {
  constexpr std::int64_t mean_gaps = 5;
  const std::size_t n = ticks.size();
  if (n < least_rows + 2) return std::nullopt;
  const std::int64_t last_gap = ticks[n - 1] - ticks[n - 2];
  const std::int64_t gap = std::max(last_gap, ticks[1] - ticks[0]);
  if (gap / mean_gaps < std::max<std::int64_t>((ticks[n - 2] - ticks[1]) / static_cast<std::int64_t>(n - 3), 1))
    return std::nullopt;
  for (std::size_t i = 2; i + 1 < n; ++i) {
    if (2 * (ticks[i] - ticks[i - 1]) >= gap) return std::nullopt;
  }
  return gap == last_gap ? n - 1 : 0;
}

}  // namespace nonstat::inline io_detail
