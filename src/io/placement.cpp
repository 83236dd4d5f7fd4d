#include "io/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/columns.hpp"
#include "io/opening_hours.hpp"
#include "io/stray_times.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::array<std::string_view, 6> block_names{"yearly",  "half-yearly", "quarterly",
                                                      "monthly", "weekly",      "daily"};

}  // namespace

std::string Placer::shown(std::size_t row) const {
  std::string text;
  for (const std::size_t column : columns_) text += (text.empty() ? "" : " ") + frame_.text(row, column);
  return quote(text);
}

void Placer::keep_one_block(std::vector<std::uint32_t>& rows, const std::string& id) {
  const auto block_of = [&](std::uint32_t row) {
    return static_cast<std::size_t>(times_.precisions[times_.index(row)]);
  };
  std::array<std::size_t, block_names.size()> counts{};
  for (const auto row : rows) ++counts[block_of(row)];
  std::size_t kept = std::ranges::max_element(counts) - counts.begin();
  if (options_.block_months) {
    const int months = *options_.block_months;
    kept = static_cast<std::size_t>(months == 12  ? Precision::year
                                    : months == 3 ? Precision::quarter
                                                  : Precision::month);
  }
  if (counts[kept] == 0)
    throw InputError(fmt::format("there are no {} rows; give another `--block`", block_names[kept]));
  if (counts[kept] == rows.size()) return;
  remarks_.add(
      id, {"other_blocks", fmt::format("read the {} {} rows and skipped {} of other frequencies (`--block` chooses)",
                                       counts[kept], block_names[kept], rows.size() - counts[kept])});
  std::erase_if(rows, [&](auto row) { return block_of(row) != kept; });
}

/// Sorts the rows and their ticks together.
void Placer::sort_by_time(std::vector<std::uint32_t>& rows) {
  std::vector<std::pair<std::int64_t, std::uint32_t>> pairs(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) pairs[i] = {ticks_[i], rows[i]};
  std::ranges::sort(pairs);
  for (std::size_t i = 0; i < rows.size(); ++i) std::tie(ticks_[i], rows[i]) = pairs[i];
}

void Placer::refuse_misplaced(std::span<const std::uint32_t> rows) const {
  const auto stray = misplaced_time(ticks_, times_.dated ? micros_per_hour : 0);
  if (!stray) return;
  const auto beside = rows[*stray > 0 ? *stray - 1 : 1];
  refuse_misplaced_time(frame_.place(rows[*stray]), shown(rows[*stray]), shown(beside));
}

void Placer::refuse_duplicates(std::span<const std::uint32_t> rows, const LocalClock& clock, const std::string& id) {
  const auto offset_of = [&](std::size_t i) {
    return times_.offsets.empty() ? TimeColumn::no_offset : times_.offsets[times_.index(rows[i])];
  };
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (ticks_[i] != ticks_[i - 1]) continue;
    const bool twice = i < 2 || ticks_[i - 2] != ticks_[i];
    const bool zone_unknown = times_.dated && times_.zone.empty() && offset_of(i) == TimeColumn::no_offset;
    const bool within_day = zone_unknown && i >= 2 && twice && ticks_[i] - ticks_[i - 2] <= micros_per_hour;
    bool clocks_went_back = within_day && could_be_repeated_hour(ticks_[i]);
    if (offset_of(i) != TimeColumn::no_offset) {
      clocks_went_back = offset_of(i) != offset_of(i - 1) && times_[rows[i]] == times_[rows[i - 1]];
    } else if (times_.dated && !zone_unknown) {
      clocks_went_back = !clock.utc && clock.repeats(ticks_[i]);
    }
    if (!twice || !clocks_went_back) {
      throw InputError(
          fmt::format("{}: the time {} is a duplicate of {}; remove one, name the column that tells the series apart "
                      "with `--id`, or "
                      "combine rows with `--resample`{}",
                      frame_.place(rows[i]), shown(rows[i]), frame_.place(rows[i - 1]),
                      within_day ? ". If the clocks went back then, give `--time-zone`" : ""));
    }
    remarks_.add(id, {"repeated_hour", fmt::format("kept the local clock, and averaged the hour that it repeats at {}",
                                                   shown(rows[i]))});
  }
}

/// Why the slots, though on a grid, should not be trusted; or empty.
std::string Placer::objection(const Placement& placement) const {
  const auto& [rows, slots, calendar, grid, sparse] = placement;
  const auto count = static_cast<std::int64_t>(rows.size());
  if (slots.back() < count) return "";
  for (const std::int64_t i : {std::int64_t{1}, std::int64_t{2}, count - 2, count - 1}) {
    if (count < 8) break;
    const std::int64_t gap = slots[i] - slots[i - 1];
    // A notice names a lone end, unless it would make the series nearly all gap.
    const bool noticed = !options_.uneven_times && (i == 1 || i == count - 1 || sparse);
    if ((gap - 1) / (noticed ? 20 : 2) < slots.back() - gap || gap <= 100) continue;
    const auto stray = rows[i <= 2 ? i - 1 : i];
    return fmt::format("{}: the time {} lies {} steps from the others; correct it, or remove the row",
                       frame_.place(stray), shown(stray), gap);
  }
  const auto block = options_.resample || sparse ? std::nullopt : coarser_block(slots);
  if (!block) return "";
  return fmt::format(
      "{}: from {} the rows are {} times further apart than elsewhere, and blocks of different frequency "
      "are not joined; keep one, or put both on one grid with `--resample`",
      frame_.place(rows[*block]), shown(rows[*block]), slots[*block + 1] - slots[*block]);
}

void Placer::spend_absent_slots(std::int64_t count, std::size_t columns) {
  const auto each = static_cast<std::int64_t>(columns);
  if (count > (most_absent_slots - absent_slots_) / each) {
    throw InputError(
        fmt::format("the times leave {} slots without a row, past the limit of {} for one input; look for a "
                    "mistyped time, or give a coarser `--resample`",
                    count, most_absent_slots));
  }
  absent_slots_ += std::max<std::int64_t>(count, 0) * each;
}

Calendar Placer::calendar_of(Grid grid, LocalClock clock) const {
  grid.dates.utc = clock.utc;
  if (times_.dated) return Calendar::dates(grid.dates, std::move(clock.changes));
  const double step = grid.fractional_step > 0 ? grid.fractional_step : static_cast<double>(grid.dates.step);
  return Calendar::steps(static_cast<double>(grid.dates.first) / times_.scale, step / times_.scale, times_.years);
}

void Placer::place_unevenly(Placement& placement, LocalClock clock) {
  if (clock.utc) {
    std::ranges::transform(placement.rows, ticks_.begin(), [&](auto row) { return times_[row]; });
    sort_by_time(placement.rows);
  }
  placement.grid.reset();
  std::vector<std::int64_t> distinct;
  placement.slots.clear();
  for (const std::int64_t tick : ticks_) {
    if (distinct.empty() || tick != distinct.back()) distinct.push_back(tick);
    placement.slots.push_back(static_cast<std::int64_t>(distinct.size()) - 1);
  }
  if (times_.dated) {
    placement.calendar = Calendar::uneven_dates(std::move(distinct), std::move(clock.changes));
    return;
  }
  std::vector<double> numbers(distinct.begin(), distinct.end());
  for (double& number : numbers) number /= times_.scale;
  placement.calendar = Calendar::uneven_numbers(std::move(numbers));
}

void Placer::remark_on_lone_end(std::span<const std::uint32_t> rows, std::span<const std::int64_t> times,
                                const std::string& id) {
  const auto lone = lone_end(times);
  if (!lone) return;
  const auto row = rows[*lone];
  remarks_.add(id,
               {"far_time", fmt::format("kept the time {} of {}, though it lies far from the {}, {} (is it mistyped?)",
                                        shown(row), frame_.place(row), *lone == 0 ? "next" : "one before",
                                        shown(rows[*lone == 0 ? 1 : *lone - 1]))});
}

void Placer::remark_on_grid(const Placement& placement, const std::string& id) {
  const auto& [dates, fractional_step, snapped] = *placement.grid;
  if (snapped) remarks_.add(id, {"moved_dates", "moved dates by a few days to one day of the month"});
  const bool odd_week = dates.unit == DateGrid::Unit::working_day && dates.day != DateGrid::monday_to_friday;
  if (odd_week || dates.unit == DateGrid::Unit::open_time) {
    remarks_.add(id, {"opening_hours", fmt::format("counted only the times of the week that have rows ({})",
                                                   opening_hours_text(dates))});
  }
  if (options_.resample && std::ranges::adjacent_find(placement.slots) != placement.slots.end()) {
    constexpr std::array<std::string_view, 3> names{"mean", "sum", "last value"};
    remarks_.add(id, {"combined_rows", fmt::format("took the {} of the rows in each step (`--aggregate` chooses)",
                                                   names[static_cast<int>(options_.aggregate)])});
  }
}

/// Of `ticks_`, if they lie on a grid.
void Placer::find_slots(Placement& placement) {
  auto& [rows, slots, calendar, grid, sparse] = placement;
  if (ticks_ == last_.ticks && sparse == last_.sparse) {
    slots = last_.slots;
    grid = last_.grid;
    return;
  }
  grid = options_.resample ? named_grid(*options_.resample, ticks_, times_) : infer_grid(ticks_, times_, hint_, sparse);
  if (!grid) return;
  slots.resize(ticks_.size());
  std::ranges::transform(ticks_, slots.begin(), [&found = *grid](auto tick) { return found.slot(tick); });
  if (hint_) last_ = {ticks_, slots, grid, sparse};
}

void Placer::place(Placement& placement, const std::string& id) {
  auto& rows = placement.rows;
  if (columns_.empty() && !options_.resample && rows.size() == frame_.rows) {
    placement.slots.resize(rows.size());
    std::iota(placement.slots.begin(), placement.slots.end(), 0);
    placement.calendar = Calendar::steps(1, 1, false);
    placement.grid.reset();
    return;
  }
  for (const auto row : rows) {
    if (times_[row] > TimeColumn::unreadable) continue;
    throw InputError(cell_refusal(frame_, row, columns_[0], shown(row),
                                  "is not a time; correct it, or choose the time column with `--time`"));
  }
  if (!times_.precisions.empty()) keep_one_block(rows, id);
  ticks_.resize(rows.size());
  std::ranges::transform(rows, ticks_.begin(), [&](auto row) { return times_[row]; });
  if (!std::ranges::is_sorted(ticks_)) {
    refuse_misplaced(rows);
    sort_by_time(rows);
  }
  LocalClock clock = settle_clock(ticks_, rows, times_, !options_.resample);
  if (!clock.changes.empty() && !std::ranges::is_sorted(ticks_)) sort_by_time(rows);
  if (!options_.resample) refuse_duplicates(rows, clock, id);

  find_slots(placement);
  const auto& grid = placement.grid;
  if (const std::string objected = grid ? objection(placement) : ""; !grid || !objected.empty()) {
    if (options_.uneven_times && !options_.resample) {
      remark_on_lone_end(rows, ticks_, id);
      return place_unevenly(placement, std::move(clock));
    }
    if (grid) throw InputError(objected);
    const std::size_t i = first_irregular(ticks_);
    throw InputError(fmt::format(
        "{}: the times are uneven, with {} after {}; correct them, or put them on a grid with `--resample`, "
        "such as `--resample {}`",
        frame_.place(rows[i]), shown(rows[i]), shown(rows[i - 1]), times_.dated ? "daily" : "1"));
  }
  remark_on_lone_end(rows, placement.slots, id);
  remark_on_grid(placement, id);
  if (!hint_) hint_ = grid;
  placement.calendar = calendar_of(*grid, std::move(clock));
}

}  // namespace nonstat::inline io_detail
