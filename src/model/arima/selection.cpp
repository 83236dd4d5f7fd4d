#include "nonstat/model/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "model/arima/search.hpp"
#include "nonstat/describe/seasonality.hpp"
#include "nonstat/hypothesis/kpss.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat {
namespace {

constexpr double kpss_five_percent = 0.463;

/// The KPSS statistic with the few lags that Hyndman and Khandakar (2008) found best for choosing differences.
double level_statistic(std::span<const double> x) {
  const std::size_t n = count_present(x);
  if (n < 6 || deviations(x).negligible) return 0;
  return kpss_statistic(x, {.lags = static_cast<int>(std::min(3 * std::sqrt(n) / 13, n / 2.0))});
}

std::string remark_on(Verdict verdict) {
  if (verdict == Verdict::near_unit_root) return "root too near the unit circle";
  return verdict == Verdict::given_up ? "stopped early: could not win" : "";
}

}  // namespace

Decision<Transform> choose_transform(const History& history, int period, const TransformChoice& choice) {
  const auto values = history.values;
  if (!choice.automatic) {
    const auto transform = Transform::for_values(values, choice.lambda);
    return {transform, fmt::format("The transform is as given: {}.", transform.name())};
  }
  if (std::ranges::any_of(values, [](double y) { return y <= 0; })) {
    return {{}, "No transform: some values are not positive."};
  }
  if (count_present(values) < 12 + history.regressors.size()) return {{}, "No transform: too few values to tell."};

  const ArimaOrder order = pilot_order(values, period);
  const double plain = pilot_deviance(history, order, {});
  const auto logarithm = Transform::for_values(values, 0.0);
  const auto root = Transform::for_values(values, 0.5);
  const double log_gain = plain - pilot_deviance(history, order, logarithm);
  const double root_gain = plain - pilot_deviance(history, order, root);
  constexpr double needed = 4;
  if (!(std::max(log_gain, root_gain) > needed)) {
    return {{}, "No transform: the variation does not clearly grow with the level."};
  }
  const bool take_log = !(root_gain > log_gain + needed / 2);
  const double gain = (take_log ? log_gain : root_gain) / 2;
  return {take_log ? logarithm : root,
          fmt::format("{}: the variation grows with the level, and a pilot model {}.",
                      take_log ? "Logarithms" : "Square roots",
                      std::isinf(gain) ? "then fits exactly" : fmt::format("gains {:.1f} in log-likelihood", gain))};
}

Decision<ArimaOrder> choose_differences(const History& history, int period) {
  auto x = without_regressors(history);
  ArimaOrder order{.period = period};
  std::string reason;
  if (period > 1) {
    constexpr double strong = 0.55;
    const double strength = seasonal_strength(x, period);
    const bool differ = strength > strong && seen_in_every_season(x, period) &&
                        count_present(difference(x, period)) > history.regressors.size() + 2;
    if (differ) x = difference(x, period);
    order.seasonal_d = differ ? 1 : 0;
    reason = fmt::format("{} seasonal difference: the season's strength is {:.2f}, where {} calls for one. ",
                         differ ? "One" : "No", strength, strong);
  }
  const double first = level_statistic(x);
  double statistic = first;
  for (; order.differences() < 2 && statistic > kpss_five_percent; statistic = level_statistic(x)) {
    x = difference(x);
    ++order.d;
  }
  order.constant = order.differences() < 2;
  if (count_present(x) < 6 && order.d == 0) return {order, "No differences: too few values to tell."};
  reason += order.d == 0 ? fmt::format("No ordinary difference: the level is {}steady (KPSS {:.2f}, limit {}).",
                                       order.seasonal_d > 0 ? "then " : "", first, kpss_five_percent)
                         : fmt::format("{}: the level wanders (KPSS {:.2f} before and {:.2f} after, limit {}).",
                                       order.d == 1 ? "One ordinary difference" : "Two ordinary differences", first,
                                       statistic, kpss_five_percent);
  return {order, reason};
}

Selection select_arima(const History& history, const SelectionOptions& options) {
  require_a_value(history);
  auto [frame, difference_reason] =
      options.differences ? *options.differences : choose_differences(history, options.period);
  if (frame.d == 2 && options.one_difference_at_most) {
    frame.d = 1;
    frame.constant = true;
    difference_reason += " Only one is taken: after a transform, the second would compound a passing growth rate.";
  }
  frame.constant = options.constant.value_or(frame.constant);

  ArimaSearch search(history, frame, {.try_drift = !options.constant});
  options.exhaustive ? search.exhaustive() : search.stepwise();
  search.polish();

  Selection selection{search.model(search.best(), StandardErrors::from_hessian)};
  for (const Candidate& candidate : search.candidates()) {
    selection.candidates.push_back({candidate.order.name(), candidate.aicc, remark_on(candidate.verdict)});
  }
  std::ranges::stable_sort(selection.candidates, {},
                           [](const auto& c) { return std::pair(!c.remark.empty(), c.aicc); });
  const FitSummary& fit = selection.model->summary();
  selection.reasons = {std::move(difference_reason),
                       fit.sigma2 == 0 ? fmt::format("{} fits exactly.", fit.model)
                                       : fmt::format("{} has the least AICc ({:.1f}) of the {} models tried.",
                                                     fit.model, fit.aicc(), selection.candidates.size())};
  return selection;
}

}  // namespace nonstat
