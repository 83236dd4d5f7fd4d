#include "nonstat/workflow/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

constexpr double least_zeros = 3;
constexpr double recent_cycles = 8;

/// The values present at one phase, counted from the latest back.
struct Tally {
  double count = 0;
  double zeros = 0;
  double run = 0;  ///< The zeros since the last other value.
  double recent_zeros = 0;

  void add(double value) {
    if (value == 0 && run == count) ++run;
    if (value == 0 && count < recent_cycles) ++recent_zeros;
    if (value == 0) ++zeros;
    ++count;
  }

  /// Of a zero, overall or of late.
  [[nodiscard]] double chance() const {
    return std::max((zeros + 0.25) / (count + 0.5), (recent_zeros + 0.25) / (std::min(count, recent_cycles) + 0.5));
  }

  /// How many zeros in a row the evidence for a closure is worth. Unless regressors may explain the exceptions, it may
  /// have begun lately, or be lifted one time in ten.
  [[nodiscard]] double evidence(bool strict) const {
    if (zeros == count) return zeros;
    if (strict) return 0;
    const double exceptions = count - zeros;
    return std::max(run >= recent_cycles ? run : 0, run > 0 && 10 * exceptions <= count ? zeros - 5 * exceptions : 0);
  }
};

/// The least run of zeros that is rarer than `level` at a phase like the open ones, which have these chances of a zero.
/// Above `most` if there is none up to that.
double telling_zeros(std::span<const double> chances, double level, double most) {
  std::vector<double> runs(chances.size(), 1.0 / static_cast<double>(chances.size()));
  int length = 1;
  for (; length <= most; ++length) {
    std::ranges::transform(runs, chances, runs.begin(), std::multiplies());
    if (length >= least_zeros && std::reduce(runs.begin(), runs.end()) < level) break;
  }
  return length;
}

/// The schedule on a longer cycle, with the further phases that are closed on that.
Schedule refined(const Schedule& known, std::int64_t cycle, const History& history) {
  std::vector<Tally> tallies(cycle);
  for (std::size_t t = history.values.size(); t-- > 0;) {
    if (!std::isnan(history.values[t])) tallies[(history.first + t) % cycle].add(history.values[t]);
  }
  const bool strict = !history.regressors.empty();
  std::vector<double> chances;
  double most = 0;
  for (const Tally& tally : tallies) {
    most = std::max(most, tally.evidence(strict));
    if (tally.evidence(strict) < least_zeros && tally.count > 0) chances.push_back(tally.chance());
  }
  if (chances.empty()) return known;
  const double needed = telling_zeros(chances, 0.01 / static_cast<double>(cycle), most);
  Schedule schedule{cycle, {}};
  for (std::int64_t phase = 0; phase < cycle; ++phase) {
    if (known.open_at(phase) && tallies[phase].evidence(strict) < needed) schedule.open.push_back(phase);
  }
  const bool closes_more = std::ssize(schedule.open) < known.steps_before(cycle);
  return closes_more && count_present(schedule.gather(history.values, history.first)) > 1 ? schedule : known;
}

}  // namespace

bool Schedule::open_at(std::int64_t slot) const { return std::ranges::binary_search(open, slot % cycle); }

std::int64_t Schedule::steps_before(std::int64_t slot) const {
  return slot / cycle * std::ssize(open) + (std::ranges::lower_bound(open, slot % cycle) - open.begin());
}

std::int64_t Schedule::slot_of(std::int64_t step) const {
  return step / std::ssize(open) * cycle + open[step % std::ssize(open)];
}

std::vector<double> Schedule::gather(std::span<const double> values, std::int64_t first) const {
  std::vector<double> steps;
  for (std::int64_t t = 0; t < std::ssize(values); ++t) {
    if (open_at(first + t)) steps.push_back(values[t]);
  }
  return steps;
}

void Schedule::scatter(std::span<const double> steps, std::span<double> values, std::int64_t first) const {
  for (std::int64_t step = steps_before(first); const double value : steps) values[slot_of(step++) - first] = value;
}

std::vector<double> Schedule::periods_in_steps(std::span<const double> periods) const {
  std::vector<double> converted;
  for (const double period : periods) {
    if (period >= static_cast<double>(cycle)) {
      converted.push_back(period * static_cast<double>(open.size()) / static_cast<double>(cycle));
    } else if (std::fmod(cycle, period) == 0 && period == std::floor(period)) {
      std::vector<double> counts(static_cast<std::size_t>(static_cast<double>(cycle) / period));
      for (const std::int64_t phase : open) ++counts[phase / static_cast<std::int64_t>(period)];
      std::erase(counts, 0.0);
      if (std::ranges::count(counts, counts[0]) == std::ssize(counts)) converted.push_back(counts[0]);
    }
  }
  std::erase_if(converted, [](double period) { return period < 2; });
  converted.erase(std::ranges::unique(converted).begin(), converted.end());
  return converted;
}

Schedule find_schedule(const History& history, std::span<const double> periods) {
  Schedule schedule;
  if (std::ranges::count(history.values, 0.0) == 0) return schedule;
  for (const double period : periods) {
    const bool seen_enough = (least_zeros - 1) * period < static_cast<double>(history.values.size());
    if (seen_enough && std::fmod(period, schedule.cycle) == 0)
      schedule = refined(schedule, static_cast<std::int64_t>(period), history);
  }
  return schedule;
}

}  // namespace nonstat
