#include "io/grid.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "io/cells.hpp"
#include "io/opening_hours.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

using Ticks = std::span<const std::int64_t>;
using Unit = DateGrid::Unit;

struct Spacing {
  std::int64_t divisor = 0;  ///< Of all the gaps.
  std::int64_t shortest = std::numeric_limits<std::int64_t>::max();
  std::int64_t longest = 0;
  std::size_t gaps = 0;
  std::size_t shortest_gaps = 0;

  explicit Spacing(Ticks ticks) {
    for (std::size_t i = 1; i < ticks.size(); ++i) {
      const std::int64_t gap = ticks[i] - ticks[i - 1];
      if (gap == 0) continue;
      if (gap != divisor && divisor != 1) divisor = std::gcd(divisor, gap);
      if (gap < shortest) std::tie(shortest, shortest_gaps) = std::pair(gap, 0);
      longest = std::max(longest, gap);
      shortest_gaps += gap == shortest ? 1 : 0;
      ++gaps;
    }
  }
};

/// The most common gap, and how often it occurs.
std::pair<std::int64_t, std::size_t> usual_gap(Ticks ticks) {
  std::vector<std::int64_t> gaps(ticks.size());
  std::adjacent_difference(ticks.begin(), ticks.end(), gaps.begin());
  gaps[0] = 0;
  std::ranges::sort(gaps);
  std::pair<std::int64_t, std::size_t> usual{0, 0};
  for (auto run = std::ranges::upper_bound(gaps, 0); run != gaps.end();) {
    const auto end = std::upper_bound(run, gaps.end(), *run);
    if (static_cast<std::size_t>(end - run) > usual.second) usual = {*run, end - run};
    run = end;
  }
  return usual;
}

/// The step of which all gaps are multiples, if it is itself a usual gap. One stray half hour in hourly data is not.
std::optional<std::int64_t> even_step(Ticks ticks, const Spacing& spacing) {
  if (spacing.divisor != spacing.shortest) return std::nullopt;
  const bool usual = 3 * spacing.shortest_gaps >= spacing.gaps || 2 * spacing.shortest_gaps >= usual_gap(ticks).second;
  return usual ? std::optional(spacing.divisor) : std::nullopt;
}

/// Dates on one day of the month or at its end; or within a few days of that, as the last trading day is.
std::optional<Grid> month_grid(Ticks walls, const Spacing& spacing, bool sparse) {
  if (spacing.shortest < 24 * micros_per_day) return std::nullopt;
  std::vector<std::int64_t> months;
  std::vector<int> days;
  int furthest_from_end = 0;
  for (const std::int64_t wall : walls) {
    const Civil date = civil_of(wall);
    months.push_back((date.year - 1970) * 12 + date.month - 1);
    days.push_back(date.day);
    furthest_from_end = std::max(furthest_from_end, days_in_month(date.year, date.month) - date.day);
  }
  const Spacing month_spacing(months);
  if (month_spacing.gaps != spacing.gaps) return std::nullopt;
  const auto [earliest, latest] = std::ranges::minmax(days);
  const bool on_one_day = earliest == latest || furthest_from_end == 0;
  const auto step = sparse && on_one_day ? month_spacing.divisor : even_step(months, month_spacing);
  if (!step) return std::nullopt;
  Grid grid{{Unit::month, months[0], *step, furthest_from_end == 0 ? DateGrid::month_end : latest, clock_of(walls[0])}};
  for (std::size_t i = 0; i < walls.size() && !grid.snapped; ++i) {
    grid.snapped = grid.dates.wall((months[i] - months[0]) / *step) != walls[i];
  }
  if (!grid.snapped) return grid;
  if (spacing.shortest == spacing.longest || (furthest_from_end > 4 && latest - earliest > 6)) return std::nullopt;
  std::ranges::sort(days);
  grid.dates.day = furthest_from_end <= 4 ? DateGrid::month_end : days[days.size() / 2];
  if (spacing.divisor % micros_per_day != 0) grid.dates.clock = 0;
  return grid;
}

/// Numbers that are evenly spaced but for the rounding of their last digit.
std::optional<Grid> rounded_grid(Ticks ticks, const Spacing& spacing) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    const auto gap = static_cast<double>(ticks[i] - ticks[i - 1]);
    if (gap == 0 || gap > 1.5 * static_cast<double>(spacing.shortest)) continue;
    sum += gap;
    ++count;
  }
  if (2 * count < static_cast<double>(spacing.gaps)) return std::nullopt;
  double slots = 0;
  for (std::size_t i = 1; i < ticks.size(); ++i)
    slots += std::round(static_cast<double>(ticks[i] - ticks[i - 1]) * count / sum);
  const double step = static_cast<double>(ticks.back() - ticks.front()) / slots;
  const double tolerance = std::min(0.06 * step, std::max(1.01, 1e-6 * step));
  const auto on_grid = [&](auto tick) {
    return std::abs(std::remainder(static_cast<double>(tick - ticks[0]), step)) <= tolerance;
  };
  if (!std::ranges::all_of(ticks, on_grid)) return std::nullopt;
  return Grid{.dates = {.first = ticks[0]}, .fractional_step = step};
}

/// All that one time can tell.
Grid lone_grid(std::int64_t tick, const TimeColumn& times) {
  if (!times.dated) return {{.first = tick, .step = std::llround(std::min(times.scale, 1e15))}};
  if (clock_of(tick) != 0) return {{.first = tick, .step = micros_per_hour}};
  if (times.precision == Precision::week) return {{.first = tick, .step = 7 * micros_per_day}};
  if (civil_of(tick).day != 1) return {{.first = tick}};
  DateGrid months{.unit = Unit::month, .step = months_in(times.precision)};
  months.first = months.units(tick);
  return {months};
}

std::optional<Grid> own_grid(Ticks ticks, const Spacing& spacing, const TimeColumn& times, bool sparse) {
  if (spacing.gaps == 0) return lone_grid(ticks[0], times);
  if (const auto months = times.dated ? month_grid(ticks, spacing, sparse) : std::nullopt) return months;
  const bool whole_hours = times.dated && spacing.divisor % micros_per_hour == 0;
  const auto step = sparse && whole_hours ? spacing.divisor : even_step(ticks, spacing);
  if (times.dated && spacing.longest > spacing.divisor && (!step || micros_per_day % *step == 0)) {
    // Uneven gaps that repeat every day or week, such as Monday, Wednesday and Friday, are opening hours too.
    const auto open = open_grid(ticks, std::gcd(spacing.divisor, micros_per_day));
    if (open && (step || fill_evenly(ticks, *open))) return Grid{*open};
  }
  if (step) return Grid{{.first = ticks[0], .step = *step}};
  return !times.dated && times.scale > 1 ? rounded_grid(ticks, spacing) : std::nullopt;
}

/// Whether the ticks are too few, or too sparse, to be surer of their own grid than of the hint.
bool is_doubtful(const DateGrid& own, const DateGrid& hint, Ticks ticks, const Spacing& spacing, bool sparse) {
  const bool daily = own.unit == Unit::working_day || own.step == micros_per_day;
  if (spacing.gaps < 2 || (spacing.gaps < 10 && daily)) return true;
  if (sparse && (spacing.gaps < 4 || (own.unit != Unit::month && spacing.longest > spacing.shortest))) return true;
  return hint.unit == Unit::open_time && spacing.divisor == hint.clock &&
         ticks.back() - ticks.front() < 4 * micros_per_week;
}

/// The hint, moved to start at the first tick, if all the ticks lie on it.
std::optional<Grid> fitted(Grid hint, Ticks ticks) {
  hint.dates.first = hint.dates.units(ticks[0]);
  const auto on_grid = [&](auto tick) { return hint.dates.wall(hint.slot(tick)) == tick; };
  return hint.fractional_step == 0 && std::ranges::all_of(ticks, on_grid) ? std::optional(hint) : std::nullopt;
}

}  // namespace

std::int64_t Grid::slot(std::int64_t tick) const {
  if (fractional_step > 0) return std::llround(static_cast<double>(tick - dates.first) / fractional_step);
  return ((dates.unit == Unit::microsecond ? tick : dates.units(tick)) - dates.first) / dates.step;
}

std::optional<Grid> infer_grid(Ticks ticks, const TimeColumn& times, const std::optional<Grid>& hint, bool sparse) {
  const Spacing spacing(ticks);
  const auto own = own_grid(ticks, spacing, times, sparse);
  const bool borrows = hint && (!own || is_doubtful(own->dates, hint->dates, ticks, spacing, sparse));
  const auto borrowed = borrows ? fitted(*hint, ticks) : std::nullopt;
  return borrowed ? borrowed : own;
}

Grid named_grid(std::string_view name, Ticks ticks, const TimeColumn& times) {
  const std::int64_t first = ticks[0];
  if (!times.dated) {
    const double step = plain_number(name).value_or(0) * times.scale;
    if (!(step >= 1 && step < 1e17) || std::abs(step - std::round(step)) > 1e-9 * step) {
      throw InputError(
          fmt::format("`--resample` has {}, but the times are numbers; give a step that is a multiple of {}",
                      quote(name), 1 / times.scale));
    }
    return {{.first = first - floor_modulo(first, std::llround(step)), .step = std::llround(step)}};
  }
  struct Length {
    std::string_view names;
    Unit unit;
    std::int64_t step;
  };
  static constexpr std::array<Length, 9> lengths{{{" s second seconds ", Unit::microsecond, micros_per_second},
                                                  {" min minute minutes ", Unit::microsecond, 60 * micros_per_second},
                                                  {" h hour hours hourly ", Unit::microsecond, micros_per_hour},
                                                  {" d day days daily ", Unit::microsecond, micros_per_day},
                                                  {" b business-daily ", Unit::working_day, 1},
                                                  {" w week weeks weekly ", Unit::microsecond, 7 * micros_per_day},
                                                  {" month months monthly ", Unit::month, 1},
                                                  {" q quarter quarters quarterly ", Unit::month, 3},
                                                  {" y year years yearly annual ", Unit::month, 12}}};
  const std::size_t digits = std::ranges::find_if_not(name, is_digit) - name.begin();
  const auto count = digits == 0 ? 1 : digits > 4 ? 0 : static_cast<int>(*plain_number(name.substr(0, digits)));
  const std::string word = fmt::format(" {} ", to_lower(trim(name.substr(digits))));
  const auto* length =
      std::ranges::find_if(lengths, [&](const Length& l) { return l.names.find(word) != l.names.npos; });
  if (length == lengths.end() || count == 0) {
    throw UsageError(
        fmt::format("`--resample` has {}; give hourly, daily, business-daily, weekly, monthly, quarterly, "
                    "yearly, or a length such as 15min",
                    quote(name)));
  }
  DateGrid grid{length->unit, 0, count * length->step,
                length->unit == Unit::working_day ? DateGrid::monday_to_friday : 1};
  const std::int64_t monday = length->step == 7 * micros_per_day ? 4 * micros_per_day : 0;
  grid.first = grid.units(first) - floor_modulo(grid.units(first) - monday, grid.step);
  if (grid.unit != Unit::microsecond || grid.step >= micros_per_day || micros_per_day % grid.step != 0) return {grid};
  std::vector<std::int64_t> starts(ticks.begin(), ticks.end());
  for (std::int64_t& start : starts) start -= floor_modulo(start, grid.step);
  return {open_grid(starts, grid.step).value_or(grid)};
}

std::size_t first_irregular(Ticks ticks) {
  const std::int64_t usual = usual_gap(ticks).first;
  const bool monthly = usual >= 28 * micros_per_day && usual % (7 * micros_per_day) != 0;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    const std::int64_t gap = ticks[i] - ticks[i - 1];
    if (monthly ? std::abs(gap - usual) > 3 * micros_per_day : gap % usual != 0) return i;
  }
  return 1;
}

std::optional<std::size_t> coarser_block(Ticks slots) {
  for (std::size_t start = 0, end = 1; end < slots.size(); start = end++) {
    const std::int64_t gap = slots[end] - slots[start];
    while (end + 1 < slots.size() && slots[end + 1] - slots[end] == gap) ++end;
    if (gap > 1 && end - start >= 8 && 10 * (slots[end] - slots[start]) > slots.back()) return start;
  }
  return std::nullopt;
}

}  // namespace nonstat::inline io_detail
