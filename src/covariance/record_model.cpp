#include "covariance/record_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "covariance/kernel.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline covariance_detail {
namespace {

/// Checks the record, and counts its values.
std::size_t count_observations(std::span<const double> times, std::span<const double> values,
                               std::span<const double> sigmas) {
  if (times.size() != values.size() || (!sigmas.empty() && sigmas.size() != values.size())) {
    throw InputError(fmt::format("there are {} values; give as many times, and as many sigmas or none", values.size()));
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i]) || (i > 0 && times[i] < times[i - 1])) {
      throw InputError(fmt::format("the time {} is out of order; sort the record", times[i]), i);
    }
    if (std::isnan(values[i])) continue;
    if (std::isinf(values[i])) throw InputError("the value is infinite; correct it or leave it empty", i);
    if (!sigmas.empty() && !(sigmas[i] >= 0 && std::isfinite(sigmas[i]))) {
      throw InputError(fmt::format("sigma is {}; every value needs a standard deviation of zero or more",
                                   std::isnan(sigmas[i]) ? "missing" : fmt::format("{}", sigmas[i])),
                       i);
    }
    ++count;
  }
  if (count == 0) throw InputError("the series has no values; check the value column");
  return count;
}

/// The median spacing of a sample of the observed times, adjusted to divide the span if it nearly does.
double usual_step(std::span<const double> times, std::span<const double> values) {
  std::vector<double> spacings;
  for (std::size_t i = 0, last = values.size(); i < values.size() && spacings.size() < 20'000; ++i) {
    if (std::isnan(values[i])) continue;
    if (last < i && times[i] > times[last]) spacings.push_back(times[last] - times[i]);
    last = i;
  }
  if (spacings.empty()) return 1;
  const double step = -median(std::move(spacings)), span = times.back() - times.front(),
               steps = std::round(span / step);
  return std::abs(span / step - steps) < 0.01 ? span / steps : step;
}

/// Part of a long record, on which to search for parameters: runs of sites, which show the short scales, spread over
/// the whole, which shows the long ones. Its likelihood is exact, being that of a record with gaps.
struct Sample {
  /// Nothing if the record is short, or if the runs cannot determine the drift. A run begins at each of `changes`.
  static std::optional<Sample> of(const Sites& sites, const Matrix& x, std::span<const std::size_t> changes) {
    constexpr std::size_t runs = 64, length = 256;
    if (x.rows() <= 2 * runs * length) return std::nullopt;
    const auto observed = sites.observed();
    if (observed.size() <= 2 * runs * length) return std::nullopt;
    std::vector<std::size_t> starts{0, observed.size() - length};
    for (const std::size_t i : changes) starts.push_back(std::ranges::lower_bound(observed, i) - observed.begin());
    // Offsets by the golden ratio keep the runs from falling in step with a season.
    for (std::size_t k = 0; k < runs; ++k) {
      starts.push_back(static_cast<std::size_t>((k + std::fmod(k * std::numbers::phi, 1)) * observed.size() / runs));
    }
    std::ranges::sort(starts);
    Sample sample;
    std::size_t i = 0;
    for (const std::size_t start : starts) {
      for (i = std::max(i, start); i < std::min(start + length, observed.size()); ++i)
        sample.rows.push_back(observed[i]);
    }
    sample.x = rows_of(x, sample.rows);
    if (!least_squares(sample.x, sample.x.column(0)).dependent.empty()) return std::nullopt;
    for (const std::size_t row : sample.rows) sample.times.push_back(sites.times[row]);
    return sample;
  }

  std::vector<std::size_t> rows;
  std::vector<double> times;
  Matrix x;
};

DriftFit drift_at(const Covariance& covariance, const Sites& sites, const Matrix& x, std::size_t observations) {
  return {choose_solver(covariance, sites, false, true).gram(covariance, sites, x), observations};
}

LikelihoodOf likelihood_of(const DriftOf& drift) {
  return [&drift](const Covariance& covariance, std::span<const double> further) {
    return drift(covariance, further).likelihood;
  };
}

}  // namespace

RecordModel::RecordModel(std::span<const double> times, std::span<const double> values, const RecordOptions& options,
                         bool relative_sigmas)
    : observations(count_observations(times, values, options.sigmas)),
      step(usual_step(times, values)),
      times_(times),
      values_(values),
      options_(options),
      relative_sigmas_(relative_sigmas),
      noise_(filled(times.size())) {
  const int degree = options.degree.value_or(1), needed = options.covariance ? options.covariance->drift_degree() : -1;
  if (options.covariance) options.covariance->validate();
  if (degree < needed) {
    throw UsageError(
        fmt::format("the covariance {} needs a drift of degree {} or more", options.covariance->text(), needed));
  }
  design = design_drift(times, values, options, degree, step);
  const std::size_t p = design.names.size();
  const bool given = options.covariance && options.covariance->complete();
  if (observations < p + (given ? 0 : 1)) {
    throw InputError(fmt::format(
        "the series has {} value{}, and a drift of {} terms with its errors needs {}; add values or drop terms",
        observations, observations == 1 ? "" : "s", p, p + (given ? 0 : 1)));
  }
  if (given && p == 0) {
    x = as_column(values);
    return;
  }
  const auto observed = Sites{times, values}.observed();
  data = standardise(rows_of(design.columns, observed), rows_of(as_column(values), observed).column(0), design.names);
  x = beside(design.columns, Matrix(times.size(), 1));
  for (std::size_t i = 0; i < observed.size(); ++i) x(observed[i], p) = data.ordinary.residuals[i];
}

template <class Rows>
void RecordModel::fill_noise(double white, std::span<const double> log_ratios, const Rows& rows,
                             std::span<double> noise) const {
  const auto sigmas = options_.sigmas;
  double level = white;
  for (std::size_t epoch = 0, k = 0; k < noise.size(); ++k) {
    const std::size_t i = rows(k);
    while (epoch < changes_.size() && i >= changes_[epoch]) level = white * std::exp(log_ratios[epoch++]);
    const double known = sigmas.empty() ? 0 : std::pow(sigmas[i] / data.unit, 2);
    noise[k] = std::isnan(values_[i]) ? missing : relative_sigmas_ && !sigmas.empty() ? level * known : level + known;
  }
}

void RecordModel::set_noise(double white, std::span<const double> log_ratios) {
  fill_noise(white, log_ratios, std::identity(), noise_);
}

DriftOf RecordModel::on_whole() const {
  return
      [this, noise = std::vector<double>()](const Covariance& covariance, std::span<const double> log_ratios) mutable {
        if (noise.empty()) noise = filled(times_.size());
        fill_noise(covariance.white(), log_ratios, std::identity(), noise);
        return drift_at(covariance, {times_, noise, step}, x, observations);
      };
}

DriftOf RecordModel::on_sample() const {
  auto found = Sample::of({times_, values_}, x, changes_);
  if (!found) return nullptr;
  return [this, sample = std::move(*found)](const Covariance& covariance, std::span<const double> log_ratios) {
    std::vector<double> noise(sample.rows.size());
    fill_noise(covariance.white(), log_ratios, [&](std::size_t k) { return sample.rows[k]; }, noise);
    return drift_at(covariance, {sample.times, noise, step}, sample.x, noise.size());
  };
}

Search RecordModel::search() const {
  return {step, std::max(times_.back() - times_.front(), step), !options_.sigmas.empty() && !relative_sigmas_,
          std::vector<double>(changes_.size())};
}

std::vector<double> RecordModel::log_error_variances() const {
  if (best_.place.empty()) return {};
  const DriftOf part = on_sample();
  try {
    return nonstat::log_error_variances(best_, search(), part ? part : on_whole());
  } catch (const NotPositive&) {
    return {};  // The estimate lies at the edge of what is positive definite, where there is no curvature to take.
  }
}

double RecordModel::choose(const std::vector<Candidate>& candidates) {
  const double freedom = observations - design.names.size(), square = data.unit * data.unit;
  const bool given = changes_.empty() && std::ranges::all_of(candidates, &Covariance::complete, &Candidate::covariance);
  degenerate_ = !given && data.exact && !search().scale_is_known;
  if (degenerate_) return score_ = -INFINITY;
  const DriftOf whole = on_whole(), part = given ? nullptr : on_sample();
  score_ = INFINITY;
  for (const auto& [model, handicap] : candidates) {
    Covariance covariance = model.scaled(1 / square);
    for (Term& term : covariance.terms) {
      if (term.family == Family::white && term.sill && relative_sigmas_ && !options_.sigmas.empty())
        *term.sill *= square;
    }
    Estimate found = given ? Estimate{covariance, {}, 0, 0, true}
                           : estimate_covariance(covariance, search(), likelihood_of(part ? part : whole),
                                                 part ? likelihood_of(whole) : nullptr);
    const double k = found.parameters;
    const double score = found.deviance + 2 * k + 2 * k * (k + 1) / std::max(freedom - k - 1, 0.5) + handicap;
    if (score < score_) score_ = score, best_ = std::move(found);
  }
  if (score_ == INFINITY) throw NotPositive();
  set_noise(best_.covariance.white(), best_.further);
  return score_ + freedom * std::log(square);
}

void RecordModel::divide_into_epochs(const std::vector<Candidate>& candidates) {
  const auto has_free_white = [](const Candidate& candidate) {
    return std::ranges::any_of(candidate.covariance.terms,
                               [](const Term& t) { return t.family == Family::white && !t.sill; });
  };
  std::vector<Candidate> usable;
  std::ranges::copy_if(candidates, std::back_inserter(usable), has_free_white);
  if (usable.empty() && options_.epochs && !options_.epochs->empty()) {
    throw UsageError("epochs need a white term whose sill is left to be estimated; add + white to the covariance");
  }
  const bool noise_is_named = options_.covariance || !options_.sigmas.empty();
  if (usable.empty() || data.exact || (!options_.epochs && noise_is_named)) return;
  const auto observed = sites().observed();
  auto places = options_.epochs ? std::vector<std::size_t>() : find_noise_changes(data.ordinary.residuals);
  auto starts = options_.epochs.value_or(std::vector<double>());
  std::ranges::sort(starts);
  for (const double start : starts) {
    const std::size_t place =
        std::ranges::partition_point(observed, [&](std::size_t i) { return times_[i] < start - 1e-6 * step; }) -
        observed.begin();
    if (place < (places.empty() ? 0 : places.back()) + 3 || place + 3 > observed.size()) {
      throw InputError(fmt::format("the epoch at {:.10g} has under three values on one side; move or drop it", start));
    }
    places.push_back(place);
  }
  if (places.empty()) return;
  for (const std::size_t place : places) changes_.push_back(observed[place]);
  const Estimate constant = best_;
  const double before = score_;
  choose(usable);
  // A change that was searched for must also pay for its place.
  if (options_.epochs || score_ + places.size() * std::log(observations) < before) return;
  changes_.clear();
  best_ = constant;
  set_noise(best_.covariance.white(), {});
}

RecordFit RecordModel::report(const Solver* solver, const DriftFit* drift) const {
  RecordFit fit{.harmonics = design.harmonics, .step = step, .observations = observations};
  if (degenerate_) {
    fit.covariance = {{{.sill = 0}}};
    fit.solver = "least squares";
    fit.log_likelihood = missing;
    fit.notices.push_back({"exact_fit", "The drift fits every value exactly, so the errors are zero."});
    return fit;
  }
  const double square = data.unit * data.unit;
  fit.covariance = best_.covariance.scaled(square);
  for (Term& term : fit.covariance.terms) {
    if (term.family == Family::white && relative_sigmas_ && !options_.sigmas.empty()) *term.sill /= square;
  }
  fit.epochs.push_back({0, fit.covariance.white()});
  for (std::size_t k = 0; k < changes_.size(); ++k) {
    fit.epochs.push_back({changes_[k], fit.covariance.white() * std::exp(best_.further[k])});
  }
  const auto ordinary = Cholesky::of(data.ordinary.unscaled_covariance);
  fit.log_likelihood = -(drift->likelihood.deviance() + drift->likelihood.degrees * std::log(square) +
                         (ordinary ? ordinary->log_determinant() : 0)) /
                       2;
  fit.solver = solver->name;
  fit.parameters = best_.parameters;
  fit.converged = best_.converged;
  if (solver == &window_solver) {
    fit.notices.push_back({"approximate_solver",
                           "The record is too long for a dense solve, so it was solved in overlapping windows.",
                           {{"solver", fit.solver}}});
  } else if (solver == &markov_solver && fit.covariance.has(Family::power_law)) {
    fit.notices.push_back(
        {"approximate_solver",
         "The record is too long for a dense solve, so the power law is a sum of exponentials, good to about 0.1%.",
         {{"solver", fit.solver}}});
  }
  return fit;
}

}  // namespace nonstat::inline covariance_detail
