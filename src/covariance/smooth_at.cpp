#include <algorithm>
#include <cmath>

#include "nonstat/covariance/record.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// A record's times together with others, in order.
class MergedTimes {
 public:
  MergedTimes(std::span<const double> own, std::span<const double> others) : own_(own), all_(own.begin(), own.end()) {
    all_.insert(all_.end(), others.begin(), others.end());
    std::ranges::sort(all_);
    all_.erase(std::ranges::unique(all_).begin(), all_.end());
  }

  [[nodiscard]] std::span<const double> all() const { return all_; }

  /// The index of the first of the record's own times from the merged time at `place` on.
  [[nodiscard]] std::size_t own_index(std::size_t place) const {
    return std::ranges::lower_bound(own_, all_[place]) - own_.begin();
  }

  /// Values at the record's own times, with gaps at the others.
  [[nodiscard]] std::vector<double> spread(std::span<const double> values) const {
    std::vector<double> merged(values.empty() ? 0 : all_.size(), missing);
    for (std::size_t i = 0; i < values.size(); ++i) merged[place_of(own_[i])] = values[i];
    return merged;
  }

  /// The entries of a merged column at `times`.
  [[nodiscard]] std::vector<double> pick(std::span<const double> merged, std::span<const double> times) const {
    std::vector<double> picked(merged.empty() ? 0 : times.size());
    for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = merged[place_of(times[i])];
    return picked;
  }

 private:
  [[nodiscard]] std::size_t place_of(double time) const { return std::ranges::lower_bound(all_, time) - all_.begin(); }

  std::span<const double> own_;
  std::vector<double> all_;
};

void check(std::span<const double> times, std::size_t values, std::span<const double> wanted,
           const RecordOptions& options) {
  if (!options.regressors.empty())
    throw UsageError("regressors are unknown at other times; add those times to the record, without a value");
  if (values != times.size() || (!options.sigmas.empty() && options.sigmas.size() != times.size()))
    throw InputError("give a value for each time, and a sigma for each if there are any");
  const auto finite = [](double time) { return std::isfinite(time); };
  if (!std::ranges::all_of(times, finite) || !std::ranges::all_of(wanted, finite))
    throw InputError("a time is missing or infinite; leave it out");
  if (const auto odd = std::ranges::adjacent_find(times, std::greater_equal()); odd != times.end())
    throw InputError("the times do not increase; sort them, and keep one value for each", odd + 1 - times.begin());
}

}  // namespace

SmoothedAt smooth_at(std::span<const double> times, std::span<const double> values, std::span<const double> wanted,
                     SmoothOptions options) {
  check(times, values.size(), wanted, options.record);
  const MergedTimes merged(times, wanted);
  const auto all_values = merged.spread(values), sigmas = merged.spread(options.record.sigmas);
  options.record.sigmas = sigmas;
  try {
    SmoothedAt result{smooth(merged.all(), all_values, options), merged.pick(all_values, wanted)};
    result.estimates = merged.pick(result.estimates, wanted);
    result.std_errors = merged.pick(result.std_errors, wanted);
    for (Epoch& epoch : result.fit.epochs) epoch.first = merged.own_index(epoch.first);
    return result;
  } catch (const InputError& error) {
    if (!error.position()) throw;
    throw InputError(error.what(), merged.own_index(*error.position()));
  }
}

}  // namespace nonstat
