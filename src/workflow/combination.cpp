#include "workflow/combination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/drift.hpp"
#include "workflow/events.hpp"
#include "workflow/evidence.hpp"
#include "workflow/members.hpp"
#include "workflow/views.hpp"

namespace nonstat::inline workflow_detail {
namespace {

constexpr double halved_drift_prior = 3;
constexpr double drift_prior = 10;  ///< As much as all the others, for a member that has passed a test to get in.
constexpr double log_prior = 0.7;   ///< A factor on the priors of all log members.

/// A set of differences to search under, and its weight before the evidence.
struct Plan {
  ArimaOrder frame;
  double prior;
};

/// The rival accounts of a series: it returns to a mean, or wanders; its season is fixed, fades, or wanders too.
/// A frame without a period stands for the series with its seasonal profiles taken out.
std::vector<Plan> plans_for(const Forecaster& forecaster, const ArimaOrder& tested) {
  const int period = tested.period;
  const int longest =
      arima_period(std::vector(forecaster.periods.rbegin(), forecaster.periods.rend()), longest_differenced_period);
  std::vector<Plan> plans;
  const auto add = [&](int d, int seasonal_d, int own_period, double prior) {
    const ArimaOrder frame{.d = d, .seasonal_d = seasonal_d, .period = own_period, .constant = d + seasonal_d < 2};
    const auto same = std::ranges::find(plans, frame, &Plan::frame);
    (same == plans.end() ? plans.emplace_back(frame, 0) : *same).prior += prior;
  };
  add(0, 0, 1, 2);
  add(1, 0, 1, 1);
  add(1, 0, period, 2);
  add(period > 1 ? 0 : 1, period > 1 ? 1 : 0, period, 2);
  add(tested.d, tested.seasonal_d, period, 1);
  // With gaps, a step of the filter costs the square of the period.
  const std::size_t n = forecaster.values.size();
  const bool affordable = count_present(forecaster.values) == n || static_cast<double>(n) * longest * longest < 1e7;
  if (longest > period && affordable) add(0, 1, longest, 2);
  return plans;
}

/// The scales to mix over, the one that the data favour first.
std::vector<Transform> scales_for(const Forecaster& forecaster, const TransformChoice& choice,
                                  const Transform& favoured) {
  // Regressors add on one scale or multiply on the other, and beyond their past range the wrong one goes far astray.
  if (!choice.automatic || !forecaster.regressors.empty()) return {favoured};
  if (std::ranges::any_of(forecaster.values, [](double y) { return y <= 0; })) return {Transform{}};
  if (favoured.lambda) return {Transform{0.0}, Transform{}};
  return {Transform{}, Transform{0.0}};
}

/// The two simplest accounts, for a series too short to tell others apart.
std::vector<Proposal> fallback(const Forecaster& forecaster, const Transform& transform) {
  const Seen seen(forecaster, {.transform = transform});
  const History values{seen.values, {}, forecaster.first};
  std::vector<Proposal> proposals{{{seen.view, {{fit_pilot(values, {.constant = true})}}}, 1}};
  if (count_present(seen.values) > 1) proposals.push_back({{seen.view, {{fit_pilot(values, {.d = 1})}}}, 1});
  return proposals;
}

std::vector<Proposal> propose(const Forecaster& forecaster, const std::vector<Transform>& scales,
                              const ArimaOrder& tested) {
  const auto plans = plans_for(forecaster, tested);
  std::vector<SharedSearch> searches;
  searches.reserve(plans.size());
  for (const Plan& plan : plans) {
    // Second seasonal terms cost twice the time, and pay only under the differences that the tests chose.
    const bool thorough = plan.frame == tested && tested.period <= 12;
    searches.emplace_back(plan.frame, SearchRules{.most_seasonal = thorough ? 2 : 1, .any_seasonal_roots = true});
  }
  std::vector<Proposal> proposals;
  for (const Transform& scale : scales) {
    const auto add = [&](const Seen& seen, std::vector<Member> members, double prior) {
      if (!members.empty())
        proposals.push_back(
            {{seen.view, std::move(members)}, prior * (scale.lambda ? log_prior : 1), seen.seasonal_terms});
    };
    const Seen adjusted = see(forecaster, scale, forecaster.periods);
    add(adjusted, halved_drift(adjusted.history), halved_drift_prior);
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const auto& [frame, prior] = plans[i];
      // On a log scale a second ordinary difference would compound a passing growth rate.
      if (frame.d == 2 && scale.lambda && scales.size() > 1) continue;
      if (frame.period == 1) {
        add(adjusted, searches[i].members(adjusted.history), prior);
        continue;
      }
      const Seen seen = see(forecaster, scale, periods_beyond(forecaster.periods, frame.period));
      add(seen, searches[i].members(seen.history), prior);
    }
  }
  return proposals;
}

/// Adds long-memory and locally stationary members, on the scale of the lead, if the evidence calls for any.
/// They have no seasonal terms, so they are not tried where the lead needs a seasonal difference.
bool propose_drift(std::vector<Proposal>& proposals, const Forecaster& forecaster) {
  const Component& lead = forecaster.components.front();
  if (forecaster.values.size() < least_values_for_drift || forecaster.lead().order().seasonal_d > 0) return false;
  const Seen seen = see(forecaster, lead.view.transform, forecaster.periods);
  const std::size_t before = proposals.size();
  const auto add = [&](const ModelPointer& model) {
    proposals.push_back({{seen.view, {{model}}}, drift_prior, seen.seasonal_terms});
  };
  if (const auto model = long_memory_model(seen.history)) add(model);
  if (correlation_drifts(forecaster.residuals(lead), forecaster.lead().summary().correlation_parameters)) {
    if (const auto model = drifting_model(seen.history); model && dynamics_vary(model->process())) add(model);
  }
  return proposals.size() > before;
}

void mix(Forecaster& forecaster, const TransformChoice& choice, bool mend) {
  const int period = arima_period(forecaster.periods);
  Transform transform = choose_transform(forecaster.history(), period, choice).choice;
  if (mend) mend_outliers(forecaster, transform);
  if (!forecaster.outliers.empty()) transform = choose_transform(forecaster.history(), period, choice).choice;

  const auto values = transform.apply(forecaster.values);
  const ArimaOrder tested = choose_differences({values, forecaster.regressors, forecaster.first}, period).choice;
  auto proposals = propose(forecaster, scales_for(forecaster, choice, transform), tested);
  if (proposals.empty()) {
    proposals = fallback(forecaster, transform);
    forecaster.notices.push_back(
        {"too_few_values", fmt::format("Fallback: the values are too few to choose a model from{}, so the forecast "
                                       "rests on their mean and on the last one.",
                                       forecaster.regressors.empty() ? "" : " or to use the regressors")});
  }
  forecaster.components = weigh(proposals, forecaster);
  if (propose_drift(proposals, forecaster)) forecaster.components = weigh(proposals, forecaster);
  if (mend) hedge_the_ending(forecaster);
}

}  // namespace

std::size_t longest_combined(std::span<const double> periods) {
  return static_cast<std::size_t>(std::clamp(periods.empty() ? 0 : 6 * periods.back(), 2e4, 1e15));
}

void combine(Forecaster& forecaster, const TransformChoice& choice, bool mend) {
  const Schedule& schedule = forecaster.schedule = find_schedule(forecaster.history(), forecaster.periods);
  Forecaster open = while_open(forecaster);
  mix(open, choice, mend);
  schedule.scatter(open.values, forecaster.values, forecaster.first);
  for (Outlier& outlier : open.outliers) outlier.slot = schedule.slot_of(outlier.slot);
  forecaster.outliers = std::move(open.outliers);
  forecaster.components = std::move(open.components);
  forecaster.notices = event_notices(forecaster);
  forecaster.notices.insert(forecaster.notices.end(), open.notices.begin(), open.notices.end());
}

}  // namespace nonstat::inline workflow_detail
