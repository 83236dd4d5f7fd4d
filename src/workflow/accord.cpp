#include "workflow/accord.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nonstat/workflow/periods.hpp"
#include "workflow/views.hpp"

namespace nonstat::inline workflow_detail {
namespace {

using enum FindingKind;

bool settles(const Diagnosis& diagnosis) {
  return (diagnosis.unit_root && diagnosis.unit_root->mean) || diagnosis.has(deterministic_trend);
}

}  // namespace

std::vector<Regressor> path_terms(const Diagnosis& diagnosis) {
  std::vector<Regressor> terms;
  const auto add = [&](std::string name, CalendarTerm term) {
    terms.push_back({std::move(name), {}, std::move(term)});
  };
  const bool trend = diagnosis.has(deterministic_trend);
  if (trend) add("trend_slope", [](double t) { return t; });
  if (diagnosis.has(structural_break) && diagnosis.unit_root && diagnosis.unit_root->mean &&
      diagnosis.unit_root->mean->change && diagnosis.path_lambda == diagnosis.lambda) {
    const PathBreak& change = *diagnosis.unit_root->mean->change;
    const auto last = static_cast<double>(change.slot);
    if (change.kind != Break::slope) add("break_step", [last](double t) { return t > last ? 1 : 0; });
    if (change.kind != Break::level) add("break_bend", [last](double t) { return std::max(0.0, t - last); });
  }
  return terms;
}

bool contradicts(const Diagnosis& diagnosis, int ordinary, int seasonal) {
  return diagnosis.has(stochastic_trend) ? ordinary + seasonal == 0 : ordinary > 0 && settles(diagnosis);
}

void bring_into_accord(Forecaster& fitted, const Diagnosis& diagnosis, bool keep_scale) {
  if (!fitted.regressors.empty() || !diagnosis.unit_root) return;
  const ArimaOrder old = fitted.lead().order();
  auto terms = path_terms(diagnosis);
  if (!contradicts(diagnosis, old.d, old.seasonal_d) && terms.empty()) return;

  const bool wanders = diagnosis.has(stochastic_trend);
  const int period = arima_period(fitted.periods, longest_differenced_period);
  const ArimaOrder frame{.d = wanders ? 1 : 0, .seasonal_d = old.seasonal_d, .period = period, .constant = true};
  const std::string reason = fmt::format("{}, as the tests for a unit root find: the level {}.",
                                         wanders                ? "One ordinary difference"
                                         : frame.seasonal_d > 0 ? "One seasonal difference and no ordinary one"
                                                                : "No differences",
                                         wanders         ? "wanders"
                                         : terms.empty() ? "returns to its mean"
                                                         : "returns to its path");
  Transform transform = fitted.components.front().view.transform;
  if (!keep_scale && !terms.empty() && transform.lambda != diagnosis.path_lambda) {
    transform = Transform::for_values(fitted.values, diagnosis.path_lambda);
    fitted.reasons.front() = fmt::format("The transform is that under which the path was found: {}.", transform.name());
  }
  // After a seasonal difference the drift is the slope.
  if (frame.seasonal_d > 0 && diagnosis.has(deterministic_trend)) terms.erase(terms.begin());
  fitted.regressors = std::move(terms);

  Seen seen = see(fitted, transform, periods_beyond(fitted.periods, period));
  Selection selection = select_arima(seen.history, {.period = period, .differences = {{frame, reason}}});
  std::ranges::move(selection.reasons, fitted.reasons.end() - std::ssize(selection.reasons));
  fitted.candidates = std::move(selection.candidates);
  fitted.notices = selection.model->summary().notices;
  fitted.components = {{std::move(seen.view), {{std::move(selection.model)}}}};
}

}  // namespace nonstat::inline workflow_detail
