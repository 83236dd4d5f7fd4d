#include "workflow/members.hpp"

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "nonstat/describe/seasonal_profile.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat::inline workflow_detail {
namespace {

/// Weights fall by e for every this much AICc. Akaike's own 2 trusts the search's winner too much.
constexpr double aicc_temperature = 5;

std::vector<const Candidate*> leaders(const ArimaSearch& search, std::size_t most = 8) {
  std::vector<const Candidate*> found;
  for (const Candidate& candidate : search.candidates()) {
    const bool close =
        std::isfinite(search.best().aicc) && candidate.aicc < search.best().aicc + 2.5 * aicc_temperature;
    if (&candidate == &search.best() || (close && candidate.verdict != Verdict::near_unit_root))
      found.push_back(&candidate);
  }
  std::ranges::stable_sort(found, {}, &Candidate::aicc);
  found.resize(std::min(found.size(), most));
  return found;
}

/// A stand-in that is quick to search and ranks the orders much as the history would: its recent values, less the
/// regression, with the gaps filled from the season and the neighbours.
std::vector<double> stand_in(const History& history, int period, std::size_t length) {
  auto values = without_regressors(history);
  values.erase(values.begin(), values.end() - static_cast<std::ptrdiff_t>(std::min(length, values.size())));
  const View view{.seasons = seasonal_profiles(values, std::vector<double>{static_cast<double>(period)})};
  values = view.apply(values);
  fill_linearly(values);
  for (std::size_t t = 0; t < values.size(); ++t) values[t] += view.season(static_cast<std::int64_t>(t));
  return values;
}

/// Whether the differences leave enough to estimate from, in every season.
bool leaves_enough(const History& history, const ArimaOrder& frame) {
  const std::size_t needed = frame.start_up() + history.regressors.size() + 4 + frame.seasonal_d * frame.period / 2;
  return count_present(history.values) >= needed &&
         (frame.seasonal_d == 0 || seen_in_every_season(history.values, frame.period));
}

}  // namespace

std::vector<Member> SharedSearch::members(const History& history) {
  if (!leaves_enough(history, frame_)) return {};
  const std::size_t n = history.values.size();
  const std::size_t enough = std::max(2000, 8 * frame_.period);
  const bool seasonal_gaps = frame_.period > 4 && count_present(history.values) < n;
  const bool slow = n > 2 * enough || history.regressors.size() > 4 || seasonal_gaps;
  if (!scout_ && slow) scout_.emplace(History{stand_in(history, frame_.period, enough)}, frame_, rules_).stepwise();

  // With seasonal gaps a pass costs the square of the period, so fewer orders are fitted, and less closely.
  SearchRules rules = rules_;
  if (seasonal_gaps) rules.tolerance = 0.3;
  ArimaSearch search(history, frame_, rules);
  if (scout_) {
    const std::size_t most = !seasonal_gaps ? 8 : frame_.period > 12 ? 3 : 4;
    for (const Candidate* candidate : leaders(*scout_, most)) search.consider(candidate->order, candidate);
  } else {
    search.stepwise();
  }
  std::vector<Member> members;
  double total = 0;
  for (const Candidate* candidate : leaders(search)) {
    const double gap = candidate == &search.best() ? 0 : candidate->aicc - search.best().aicc;
    members.push_back({search.model(*candidate, StandardErrors::regression_only), std::exp(-gap / aicc_temperature)});
    total += members.back().weight;
  }
  for (Member& member : members) member.weight /= total;
  if (!scout_ || seasonal_gaps) scout_.emplace(std::move(search));
  return members;
}

std::vector<Member> halved_drift(const History& history) {
  ArimaOrder order{.d = 1, .q = 1};
  if (!leaves_enough(history, order)) return {};
  const double drift = deviations(without_regressors(history), Trend::linear).slope / 2;
  std::vector<double> rest(history.values.begin(), history.values.end());
  for (std::size_t t = 0; t < rest.size(); ++t) rest[t] -= drift * static_cast<double>(t);
  const auto smoother = fit_pilot({rest, history.regressors, history.first}, order);

  FitSummary summary = smoother->summary();
  Regression regression = smoother->regression();
  const Matrix others = regression.covariance;
  regression.constant_degree = 1;
  regression.coefficients.insert(regression.coefficients.begin(), drift);
  regression.covariance = Matrix(regression.terms(), regression.terms());
  for (std::size_t j = 0; j < others.columns(); ++j) {
    std::ranges::copy(others.column(j), regression.covariance.column(j + 1).begin() + 1);
  }
  // The error of a mean of n changes whose long-run variance is that of the model.
  const double gain = 1 + smoother->arma().ma[0];
  regression.covariance(0, 0) = summary.sigma2 * gain * gain / static_cast<double>(summary.observations);
  summary.model = order.name() + " with halved drift";
  summary.coefficients.insert(summary.coefficients.begin() + 1,
                              {"drift", drift, std::sqrt(regression.covariance(0, 0))});
  ++summary.parameters;
  order.constant = true;
  return {{std::make_shared<ArimaModel>(std::move(summary), order, smoother->arma(), std::move(regression))}};
}

}  // namespace nonstat::inline workflow_detail
