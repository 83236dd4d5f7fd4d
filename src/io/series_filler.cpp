#include "io/series_filler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"

namespace nonstat::inline io_detail {
namespace {

bool is_present(double x) { return !std::isnan(x); }

/// Leaving out a partial sum, or running on to the end of a log, may have put gaps at an end.
void trim_gaps(Series& series) {
  auto& values = series.values;
  while (!values.empty() && !is_present(values.back())) values.pop_back();
  if (values.empty()) throw InputError("no step of `--resample` is wholly covered by rows; give a shorter step");
  const auto lead = std::ranges::find_if(values, is_present) - values.begin();
  if (lead == 0) return;
  const auto drop = [&](auto& cells) { cells.erase(cells.begin(), cells.begin() + std::min(lead, std::ssize(cells))); };
  drop(values);
  drop(series.lines);
  for (auto& regressor : series.regressors) drop(regressor.values);
  series.calendar = series.calendar.from(lead);
}

}  // namespace

SeriesFiller::Log& SeriesFiller::log_of(const NumberColumn& column) {
  const auto [entry, is_new] = logs_.try_emplace(column.column());
  Log& log = entry->second;
  if (is_new) log.omits_zeros = omits_zeros(column);
  if (is_new) log.small = log.omits_zeros && are_small_counts(column, {}, frame_.rows);
  return log;
}

const std::vector<std::int64_t>& SeriesFiller::times_of(const NumberColumn& column) {
  auto& times = log_of(column).times;
  if (!times) times = times_with_values(column, placer_.times(), frame_.rows);
  return *times;
}

bool SeriesFiller::absent_is_zero(const NumberColumn& column, std::span<const std::uint32_t> rows) {
  if (roles_.time.empty()) return false;
  if (options_.absent) return options_.absent == Absent::zero;
  if (options_.resample && options_.aggregate != Aggregate::sum) return false;
  if (options_.resample && are_events(column, rows, placer_.times())) return true;
  const Log& log = log_of(column);
  return log.small || (log.omits_zeros && are_small_counts(column, rows, rows.size()));
}

void SeriesFiller::gather(const NumberColumn& column, const Placement& placement, const std::string& id) {
  cells_.resize(placement.rows.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    cells_[i] = column[placement.rows[i]];
    if (std::isinf(cells_[i])) throw InputError(column.refusal(placement.rows[i]));
  }
  if (auto remark = remove_stand_ins(cells_, options_)) remarks_.add(id, std::move(*remark));
}

/// `cells_` on the slots of the span.
std::vector<double> SeriesFiller::spread(std::span<const std::int64_t> slots, Span span) const {
  const auto [first, last] = span;
  std::int64_t strays = 0;
  for (std::int64_t i = 0; i < std::ssize(slots); ++i) strays |= slots[i] ^ i;
  if (strays == 0 && last < std::ssize(slots)) return {cells_.begin() + first, cells_.begin() + last + 1};
  std::vector<double> values(last - first + 1, missing);
  double count = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i] < first || slots[i] > last || std::isnan(cells_[i])) continue;
    double& value = values[slots[i] - first];
    count = std::isnan(value) ? 1 : count + 1;
    if (count == 1 || options_.aggregate == Aggregate::last) {
      value = cells_[i];
    } else {
      value += options_.aggregate == Aggregate::sum ? cells_[i] : (cells_[i] - value) / count;
    }
  }
  return values;
}

/// A quarterly column in a monthly table is a quarterly series. False if this column is no such thing.
bool SeriesFiller::fill_coarser(Series& series, const NumberColumn& column, const Placement& placement) {
  constexpr std::size_t least_rows = 8;
  if (!roles_.regressors.empty() || options_.resample || !placement.calendar.dated()) return false;
  Placement coarser;
  std::int64_t divisor = 0;
  for (std::size_t i = 0, first = 0; i < cells_.size() && divisor != 1; ++i) {
    if (std::isnan(cells_[i])) continue;
    if (coarser.rows.empty()) first = i;
    divisor = std::gcd(divisor, placement.slots[i] - placement.slots[first]);
    coarser.rows.push_back(placement.rows[i]);
  }
  if (divisor <= 1 || coarser.rows.size() < least_rows || coarser.rows.size() == cells_.size()) return false;
  try {
    placer_.place(coarser, series.id);
  } catch (const InputError&) {
    return false;
  }
  fill(series, column, coarser);
  return true;
}

/// A log is judged by the rows of all its series, since one item may sell nothing for long.
SeriesFiller::Span SeriesFiller::without_partial_sums(Span span, const NumberColumn& column, const Placement& placement,
                                                      bool runs_on, const std::string& id) {
  const Grid& grid = *placement.grid;
  PartialEnds partial;
  if (runs_on) {
    const auto& times = times_of(column);
    auto& known = log_of(column).partial;
    if (!known)
      known = partial_ends(times, named_grid(*options_.resample, times, placer_.times()), placer_.times(), true);
    partial = {known->first && times.front() >= grid.dates.wall(span.first),
               known->last && grid.slot(times.back()) == span.last};
  } else {
    std::vector<std::int64_t> ticks;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (is_present(cells_[i])) ticks.push_back(placer_.ticks()[i]);
    }
    partial = partial_ends(ticks, grid, placer_.times(), false);
  }
  const Span whole{span.first + (partial.first ? 1 : 0), span.last - (partial.last ? 1 : 0)};
  if (!partial.first && !partial.last) return span;
  std::string steps = placement.calendar.label(partial.first ? span.first : span.last);
  if (partial.first && partial.last) steps += " and " + placement.calendar.label(span.last);
  const bool leaves_none = whole.first > whole.last;
  remarks_.add(id, {"partial_sum", fmt::format("{} the {} for {}, which the rows cover only in part",
                                               leaves_none ? "kept" : "left out",
                                               partial.first && partial.last ? "sums" : "sum", steps)});
  return leaves_none ? span : whole;
}

/// Zeros where there is no row. A regressor keeps its last value there.
void SeriesFiller::fill_absent(Series& series, std::span<const std::int64_t> slots, std::int64_t first) {
  std::size_t count = 0;
  auto next = slots.begin();
  for (std::int64_t k = 0; k < std::ssize(series.values); ++k) {
    while (next != slots.end() && *next < first + k) ++next;
    if ((next != slots.end() && *next == first + k) || skipped_by_the_clock(series.calendar, k)) continue;
    series.values[k] = 0;
    for (auto& regressor : series.regressors) regressor.values[k] = k > 0 ? regressor.values[k - 1] : missing;
    ++count;
  }
  if (count == 0) return;
  remarks_.add(
      series.id,
      {"absent_as_zero",
       fmt::format(
           "took {} without a row as zero{}{}", counted(count, "time"),
           series.regressors.empty() ? "" : ", with the regressors as in the row before",
           options_.absent ? "" : ", since no row holds a 0, as in a log of sales (`--absent missing` leaves gaps)")});
}

void SeriesFiller::fill(Series& series, const NumberColumn& column, const Placement& placement) {
  const auto& [rows, slots, calendar, grid, sparse] = placement;
  gather(column, placement, series.id);
  if (fill_coarser(series, column, placement)) return;
  const std::size_t begin = options_.rows_as_given ? 0 : std::ranges::find_if(cells_, is_present) - cells_.begin();
  if (begin == cells_.size())
    throw InputError(fmt::format("there are no values in column {}", frame_.title(column.column())));
  const std::size_t end = cells_.rend() - std::find_if(cells_.rbegin(), cells_.rend(), is_present);
  Span span{slots[begin], end > 0 ? slots[end - 1] : slots[begin] - 1};
  const bool zeros = sparse && grid && end > 0 && absent_is_zero(column, rows);
  // An item that often has no row sold nothing until the log ends.
  const bool runs_on =
      zeros && grid->fractional_step == 0 &&
      (options_.absent || roles_.id.empty() || are_intermittent(options_.resample ? placer_.ticks() : slots));
  if (runs_on && !roles_.id.empty()) span.last = std::max(span.last, grid->slot(times_of(column).back()));
  if (options_.resample && options_.aggregate == Aggregate::sum && end > 0)
    span = without_partial_sums(span, column, placement, runs_on, series.id);
  const Span all{span.first, roles_.regressors.empty() ? span.last : std::max(span.last, slots.back())};
  const std::int64_t length = all.last - all.first + 1;
  placer_.spend_absent_slots(length - std::ssize(rows), 1 + roles_.regressors.size());

  series.values = spread(slots, span);
  series.timed = !roles_.time.empty();
  series.calendar = calendar.from(span.first);
  series.lines.resize(frame_.lines.empty() ? 0 : length);
  for (std::size_t i = begin; i < rows.size() && slots[i] <= all.last && !series.lines.empty(); ++i) {
    if (slots[i] >= all.first) series.lines[slots[i] - all.first] = frame_.lines[rows[i]];
  }
  for (const auto& regressor : roles_.regressors) {
    gather(regressor, placement, series.id);
    if (!options_.rows_as_given && std::ranges::none_of(cells_, is_present))
      throw InputError(fmt::format("there are no values in column {}", frame_.title(regressor.column())));
    series.regressors.push_back({name_of(frame_, regressor.column()), spread(slots, all)});
  }
  if (zeros) fill_absent(series, slots, span.first);
  if (!options_.rows_as_given) trim_gaps(series);
}

}  // namespace nonstat::inline io_detail
