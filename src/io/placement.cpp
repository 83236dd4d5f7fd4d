#include "io/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

constexpr std::array<std::string_view, 6> block_names{"yearly",  "half-yearly", "quarterly",
                                                      "monthly", "weekly",      "daily"};

/// The small hours of a Sunday in the months when clocks go back, north or south of the equator.
bool could_be_repeated_hour(std::int64_t wall) {
  const int month = civil_of(wall).month;
  return weekday_of(wall) == 6 && clock_of(wall) >= micros_per_hour && clock_of(wall) < 4 * micros_per_hour &&
         (month == 3 || month == 4 || (month >= 9 && month <= 11));
}

}  // namespace

void Remarks::add(Kind kind, const std::string& id, const std::string& remark) {
  auto& said = remarks_[kind];
  if (said.empty() || said.back().first != id) said.emplace_back(id, remark);
}

void Remarks::report(bool with_ids, Notices& assumptions, Notices& details) const {
  for (const auto& [kind, said] : remarks_) {
    const auto& [first_id, first_remark] = said.front();
    const std::string others = said.size() > 1 ? fmt::format(" and {} more", said.size() - 1) : "";
    assumptions.push_back(with_ids ? fmt::format("in series {}{} {}", quote(first_id), others, first_remark)
                                   : first_remark);
    for (const auto& [id, remark] : std::span(said).subspan(1))
      details.push_back(fmt::format("in series {} {}", quote(id), remark));
  }
}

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
  if (counts[kept] == 0) throw InputError(fmt::format("there are no {} rows; give another --block", block_names[kept]));
  if (counts[kept] == rows.size()) return;
  remarks_.add(Remarks::block, id,
               fmt::format("read the {} {} rows and skipped {} of other frequencies (--block chooses)", counts[kept],
                           block_names[kept], rows.size() - counts[kept]));
  std::erase_if(rows, [&](auto row) { return block_of(row) != kept; });
}

/// Sorts the rows and their ticks together.
void Placer::sort_by_time(std::vector<std::uint32_t>& rows) {
  if (std::ranges::is_sorted(ticks_)) return;
  std::vector<std::pair<std::int64_t, std::uint32_t>> pairs(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) pairs[i] = {ticks_[i], rows[i]};
  std::ranges::sort(pairs);
  for (std::size_t i = 0; i < rows.size(); ++i) std::tie(ticks_[i], rows[i]) = pairs[i];
}

/// Keeps the wall clock where the offsets change as daylight saving does, so that the daily pattern stays in place.
/// Otherwise the offsets are only ways to write an instant, and all times move to the last one.
std::vector<OffsetChange> Placer::settle_offsets(std::vector<std::uint32_t>& rows) {
  if (!times_.dated || (times_.offsets.empty() && times_.zone.empty())) return {};
  if (!times_.zone.empty()) return zone_offsets(times_.zone, ticks_.front() - micros_per_day, ticks_.back());
  std::vector<OffsetChange> changes;
  bool seasonal = true;
  std::int64_t wall_divisor = 0;
  std::int64_t utc_divisor = 0;
  const auto offset_of = [&](std::size_t i) { return times_.offsets[times_.index(rows[i])]; };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int offset = offset_of(i);
    if (offset == TimeColumn::no_offset) continue;
    if (changes.empty()) changes.push_back({ticks_[i], offset});
    const OffsetChange last = changes.back();
    wall_divisor = std::gcd(wall_divisor, ticks_[i] - changes[0].wall);
    utc_divisor = std::gcd(utc_divisor, ticks_[i] - changes[0].wall - (offset - changes[0].offset) * micros_per_second);
    // Within the repeated hour the two offsets alternate.
    const bool repeated = (i > 0 && ticks_[i] == ticks_[i - 1]) || (i + 1 < rows.size() && ticks_[i] == ticks_[i + 1]);
    if (offset == last.offset || (repeated && changes.size() > 1 && ticks_[i] - last.wall < micros_per_hour)) continue;
    seasonal &=
        std::abs(offset - last.offset) <= 3600 && (changes.size() == 1 || ticks_[i] - last.wall > 7 * micros_per_day);
    changes.push_back({ticks_[i], offset});
  }
  if (seasonal && wall_divisor >= utc_divisor) return changes;
  const int last = changes.back().offset;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (offset_of(i) != TimeColumn::no_offset) ticks_[i] += (last - offset_of(i)) * micros_per_second;
  }
  sort_by_time(rows);
  return {{changes[0].wall, last}};
}

void Placer::refuse_duplicates(std::span<const std::uint32_t> rows, const std::string& id) {
  const auto offset_of = [&](std::size_t i) {
    return times_.offsets.empty() ? TimeColumn::no_offset : times_.offsets[times_.index(rows[i])];
  };
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (ticks_[i] != ticks_[i - 1]) continue;
    const bool twice = i < 2 || ticks_[i - 2] != ticks_[i];
    const bool within_day = i >= 2 && ticks_[i] - ticks_[i - 2] <= micros_per_hour;
    const bool clocks_went_back = offset_of(i) == TimeColumn::no_offset
                                      ? times_.dated && within_day && could_be_repeated_hour(ticks_[i])
                                      : offset_of(i) != offset_of(i - 1) && times_[rows[i]] == times_[rows[i - 1]];
    if (!twice || !clocks_went_back) {
      throw InputError(fmt::format(
          "{}: the time {} is a duplicate of {}; remove one, name the column that tells the series apart with --id, or "
          "combine rows with --resample",
          frame_.place(rows[i]), shown(rows[i]), frame_.place(rows[i - 1])));
    }
    remarks_.add(Remarks::repeated_hour, id,
                 fmt::format("kept the local clock, and averaged the hour that it repeats at {}", shown(rows[i])));
  }
}

/// Why the slots, though on a grid, should not be trusted; or empty.
std::string Placer::objection(const Placement& placement) const {
  const auto& [rows, slots, calendar] = placement;
  const auto count = static_cast<std::int64_t>(rows.size());
  if (slots.back() < count) return "";
  for (const std::int64_t i : {std::int64_t{1}, std::int64_t{2}, count - 2, count - 1}) {
    if (count < 8) break;
    const std::int64_t gap = slots[i] - slots[i - 1];
    if (gap <= 2 * (slots.back() - gap) || gap <= 100) continue;
    const auto stray = rows[i <= 2 ? i - 1 : i];
    return fmt::format("{}: the time {} lies {} steps from the others; correct it, or remove the row",
                       frame_.place(stray), shown(stray), gap);
  }
  const auto block = options_.resample ? std::nullopt : coarser_block(slots);
  if (!block) return "";
  return fmt::format(
      "{}: from {} the rows are {} times further apart than elsewhere, and blocks of different frequency "
      "are not joined; keep one, or put both on one grid with --resample",
      frame_.place(rows[*block]), shown(rows[*block]), slots[*block + 1] - slots[*block]);
}

void Placer::spend_absent_slots(std::int64_t count, std::size_t columns) {
  const auto each = static_cast<std::int64_t>(columns);
  if (count > (most_absent_slots - absent_slots_) / each) {
    throw InputError(
        fmt::format("the times leave {} slots without a row, past the limit of {} for one input; look for a "
                    "mistyped time, or give a coarser --resample",
                    count, most_absent_slots));
  }
  absent_slots_ += std::max<std::int64_t>(count, 0) * each;
}

Calendar Placer::calendar_of(const Grid& grid, std::vector<OffsetChange> offsets) const {
  if (times_.dated) return Calendar::dates(grid.dates, std::move(offsets));
  const double step = grid.fractional_step > 0 ? grid.fractional_step : static_cast<double>(grid.dates.step);
  return Calendar::steps(static_cast<double>(grid.dates.first) / times_.scale, step / times_.scale, times_.years);
}

void Placer::place_unevenly(Placement& placement, std::vector<OffsetChange> offsets) {
  std::vector<std::int64_t> distinct;
  placement.slots.clear();
  for (const std::int64_t tick : ticks_) {
    if (distinct.empty() || tick != distinct.back()) distinct.push_back(tick);
    placement.slots.push_back(static_cast<std::int64_t>(distinct.size()) - 1);
  }
  if (times_.dated) {
    placement.calendar = Calendar::uneven_dates(std::move(distinct), std::move(offsets));
    return;
  }
  std::vector<double> numbers(distinct.begin(), distinct.end());
  for (double& number : numbers) number /= times_.scale;
  placement.calendar = Calendar::uneven_numbers(std::move(numbers));
}

void Placer::remark_on_resampling(const Placement& placement, const std::string& id) {
  const auto& slots = placement.slots;
  std::vector<std::size_t> counts;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (i == 0 || slots[i] != slots[i - 1]) counts.push_back(0);
    ++counts.back();
  }
  if (counts.size() == slots.size()) return;
  constexpr std::array<std::string_view, 3> names{"mean", "sum", "last value"};
  remarks_.add(Remarks::combined, id,
               fmt::format("took the {} of the rows in each step (--aggregate chooses)",
                           names[static_cast<int>(options_.aggregate)]));
  if (options_.aggregate != Aggregate::sum || counts.size() < 3) return;
  const std::size_t least = *std::min_element(counts.begin() + 1, counts.end() - 1);
  const bool last_is_short = counts.back() < least;
  if (!last_is_short && counts.front() >= least) return;
  remarks_.add(Remarks::partial, id,
               fmt::format("summed only {} for {}, which may be incomplete",
                           counted(last_is_short ? counts.back() : counts.front(), "row"),
                           placement.calendar.label(last_is_short ? slots.back() : slots.front())));
}

/// Of `ticks_`, if they lie on a grid.
std::optional<Grid> Placer::find_slots(std::vector<std::int64_t>& slots) {
  if (ticks_ == last_.ticks) {
    slots = last_.slots;
    return last_.grid;
  }
  const auto grid =
      options_.resample ? named_grid(*options_.resample, ticks_[0], times_) : infer_grid(ticks_, times_, hint_);
  if (!grid) return grid;
  slots.resize(ticks_.size());
  std::ranges::transform(ticks_, slots.begin(), [&](auto tick) { return grid->slot(tick); });
  if (hint_) last_ = {ticks_, slots, grid};
  return grid;
}

void Placer::place(Placement& placement, const std::string& id) {
  auto& rows = placement.rows;
  if (columns_.empty() && !options_.resample && rows.size() == frame_.rows) {
    placement.slots.resize(rows.size());
    std::iota(placement.slots.begin(), placement.slots.end(), 0);
    placement.calendar = Calendar::steps(1, 1, false);
    return;
  }
  for (const auto row : rows) {
    if (times_[row] > TimeColumn::unreadable) continue;
    throw InputError(fmt::format("{}, column {}: {} is not a time; correct it, or choose the time column with --time",
                                 frame_.place(row), frame_.title(columns_[0]), shown(row)));
  }
  if (!times_.precisions.empty()) keep_one_block(rows, id);
  ticks_.resize(rows.size());
  std::ranges::transform(rows, ticks_.begin(), [&](auto row) { return times_[row]; });
  sort_by_time(rows);
  auto offsets = settle_offsets(rows);
  if (!options_.resample) refuse_duplicates(rows, id);

  const auto grid = find_slots(placement.slots);
  if (const std::string objected = grid ? objection(placement) : ""; !grid || !objected.empty()) {
    if (options_.uneven_times && !options_.resample) return place_unevenly(placement, std::move(offsets));
    if (grid) throw InputError(objected);
    const std::size_t i = first_irregular(ticks_);
    throw InputError(
        fmt::format("{}: the times are uneven, with {} after {}; correct them, or put them on a grid with --resample, "
                    "such as --resample {}",
                    frame_.place(rows[i]), shown(rows[i]), shown(rows[i - 1]), times_.dated ? "daily" : "1"));
  }
  if (grid->snapped) remarks_.add(Remarks::snapped, id, "moved dates by a few days to one day of the month");
  if (!hint_) hint_ = grid;
  placement.calendar = calendar_of(*grid, std::move(offsets));
  if (options_.resample) remark_on_resampling(placement, id);
}

}  // namespace nonstat
