#include "nonstat/describe/seasonal_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/describe/seasonality.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/fill.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {
namespace {

/// Where a slot falls among a profile's values.
double position(const SeasonalProfile& profile, std::int64_t slot) {
  const auto size = static_cast<std::int64_t>(profile.values.size());
  if (profile.period == static_cast<double>(size)) return static_cast<double>((slot % size + size) % size);
  const double cycles = static_cast<double>(slot) / profile.period;
  return (cycles - std::floor(cycles)) * static_cast<double>(size);
}

std::size_t nearest_phase(const SeasonalProfile& profile, std::int64_t slot) {
  return std::lround(position(profile, slot)) % profile.values.size();
}

void add(std::vector<double>& series, const SeasonalProfile& profile, double factor, std::int64_t first) {
  for (std::size_t t = 0; t < series.size(); ++t)
    series[t] += factor * profile.at(first + static_cast<std::int64_t>(t));
}

/// Sets the profile to the weighted means by phase, and gives the number of values that they are worth in all.
double average_by_phase(SeasonalProfile& profile, std::span<const double> detrended, const ProfileOptions& options) {
  const std::size_t size = profile.values.size();
  std::vector<double> weights(size);
  std::ranges::fill(profile.values, 0);
  const double decay = std::pow(options.discount, 1 / profile.period);
  double weight = 1;
  double total = 0;
  double squares = 0;
  for (std::size_t t = detrended.size(); t-- > 0 && weight > 1e-30; weight *= decay) {
    if (std::isnan(detrended[t])) continue;
    const std::size_t phase = nearest_phase(profile, options.first + static_cast<std::int64_t>(t));
    profile.values[phase] += weight * detrended[t];
    weights[phase] += weight;
    total += weight;
    squares += weight * weight;
  }
  for (std::size_t phase = 0; phase < size; ++phase) profile.values[phase] /= weights[phase];
  fill_linearly(profile.values);
  return total * total / squares;
}

/// Replaces each value by the median of its phase.
void take_medians(const SeasonalProfile& profile, std::span<double> detrended, std::int64_t first) {
  std::vector<std::vector<double>> phases(profile.values.size());
  const auto phase_of = [&](std::size_t t) -> auto& {
    return phases[nearest_phase(profile, first + static_cast<std::int64_t>(t))];
  };
  for (std::size_t t = 0; t < detrended.size(); ++t) {
    if (!std::isnan(detrended[t])) phase_of(t).push_back(detrended[t]);
  }
  for (auto& phase : phases) std::ranges::sort(phase);
  for (std::size_t t = 0; t < detrended.size(); ++t) {
    const auto& phase = phase_of(t);
    if (!std::isnan(detrended[t])) detrended[t] = (phase[phase.size() / 2] + phase[(phase.size() - 1) / 2]) / 2;
  }
}

/// The lag-1 correlation of what the phase means leave, from signs alone, so that outliers do not move it.
double persistence(SeasonalProfile profile, std::vector<double> rest, const ProfileOptions& options) {
  if (options.robust) {
    auto medians = rest;
    take_medians(profile, medians, options.first);
    std::ranges::transform(rest, medians, rest.begin(), std::minus());
  } else {
    average_by_phase(profile, rest, options);
    add(rest, profile, -1, options.first);
  }
  double agreement = 0;
  double pairs = 0;
  for (std::size_t t = 1; t < rest.size(); ++t) {
    const double product = rest[t] * rest[t - 1];
    if (!(std::abs(product) > 0)) continue;
    agreement += product > 0 ? 1 : -1;
    ++pairs;
  }
  return pairs > 0 ? std::max(0.0, std::sin(std::numbers::pi / 2 * agreement / pairs)) : 0;
}

SeasonalProfile fit_profile(std::vector<double> detrended, double period, const ProfileOptions& options) {
  const auto size = static_cast<std::size_t>(period);
  SeasonalProfile profile{period, std::vector<double>(size)};
  // Over a few long cycles, means of persistent noise would jump at the phase where the series ends. So the noise is
  // whitened first, and that filter is undone on the Fourier terms.
  const double rho = period > 24 ? persistence(profile, detrended, options) : 0;
  for (std::size_t t = detrended.size(); rho > 0 && t-- > 0;) detrended[t] -= t > 0 ? rho * detrended[t - 1] : missing;
  if (options.robust) take_medians(profile, detrended, options.first);
  const double worth = average_by_phase(profile, detrended, options);
  add(detrended, profile, -1, options.first);
  const Autoregression noise = fit_autoregression(detrended, 3);
  const auto n = static_cast<double>(count_present(detrended));
  const double variance = noise.innovation_variance * n / std::max(1.0, n - period) / worth * size * size;

  // Where there are many terms most are noise, so each must stand higher.
  const double hurdle = std::max(1.0, std::log(period) / 2);
  RealFft fft(size);
  const auto terms = fft.forward(profile.values);
  terms[0] = 0;
  for (std::size_t j = 1; j < terms.size(); ++j) {
    const Complex turn = std::polar(1.0, 2 * std::numbers::pi * j / period);
    Complex filter = 0;
    for (std::size_t k = noise.coefficients.size(); k-- > 0;) filter = (filter + noise.coefficients[k]) * turn;
    const double share = hurdle * variance / std::norm(1.0 - filter) / std::norm(terms[j]);
    terms[j] *= share < 1 ? 1 - share : 0;
    if (rho > 0) terms[j] /= 1.0 - rho * std::conj(turn);
    if (share < 1) profile.terms += 2 * j == size ? 1 : 2;
  }
  std::ranges::copy(fft.inverse(), profile.values.begin());
  return profile;
}

}  // namespace

double SeasonalProfile::at(std::int64_t slot) const {
  const double where = position(*this, slot);
  const auto below = static_cast<std::size_t>(where);
  const double share = where - static_cast<double>(below);
  if (share == 0 && below < values.size()) return values[below];
  return (1 - share) * values[below % values.size()] + share * values[(below + 1) % values.size()];
}

std::vector<SeasonalProfile> seasonal_profiles(std::span<const double> series, std::span<const double> periods,
                                               const ProfileOptions& options) {
  std::vector<SeasonalProfile> profiles;
  const auto n = static_cast<double>(count_present(series));
  for (const double period : periods) {
    if (period >= 2 && n >= 1.5 * period + 2) profiles.push_back({period, {0}});
  }
  if (profiles.empty()) return profiles;
  std::ranges::sort(profiles, {}, &SeasonalProfile::period);

  // The second round takes the trend, and each profile, from a series that the others are out of.
  const Deviations centred = deviations(series);
  std::vector<double> rest = Deviations(centred).with_gaps(series);
  for (int round = 0; round < 2; ++round) {
    for (SeasonalProfile& profile : profiles) {
      std::vector<double> detrended = moving_trend(rest, static_cast<int>(std::lround(profile.period)));
      add(rest, profile, 1, options.first);
      for (std::size_t t = 0; t < rest.size(); ++t) detrended[t] = rest[t] - detrended[t];
      // The discount is for a cycle of the longest period, so that all profiles remember as far.
      profile = fit_profile(
          std::move(detrended), profile.period,
          {std::pow(options.discount, profile.period / profiles.back().period), options.first, options.robust});
      add(rest, profile, -1, options.first);
    }
  }
  for (SeasonalProfile& profile : profiles) {
    for (double& value : profile.values) value *= centred.unit;
  }
  return profiles;
}

}  // namespace nonstat
