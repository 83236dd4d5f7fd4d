#include <algorithm>

#include "model/local/estimates.hpp"
#include "model/local/search.hpp"
#include "nonstat/numeric/distributions.hpp"

namespace nonstat {
namespace {

LocalProcess with_all_curves(LocalProcess shape, const Curve& form) {
  for (Curve* curve : shape.curves()) *curve = form;
  return shape;
}

/// Searches from the best of the simplest constant models, and from the best of them with every curve a line.
void search_freely(ShapeSearch& search, const LocalProcess& given, bool orders, bool memory) {
  std::vector<LocalProcess> simplest{given};
  if (orders) {
    simplest.emplace_back(given).ar.resize(1);
    simplest.emplace_back(given).ma.resize(1);
  }
  if (memory) simplest.emplace_back(given).d.emplace();
  for (const Curve& form : {Curve(), Curve{1, {0, 0}}}) {
    const ShapeSearch::Trial* start = nullptr;
    for (const LocalProcess& shape : simplest) {
      const auto* trial = search.fit(with_all_curves(shape, form), nullptr);
      if (trial != nullptr && (start == nullptr || trial->criterion < start->criterion)) start = trial;
    }
    if (start != nullptr) search.descend(start->process);
  }
}

ConstancyTest test_constancy(const FilterSurface& varying, const Optimum& optimum) {
  const FilterSurface surface(varying.sample(), with_all_curves(varying.shape(), Curve()), Resolution::fine);
  ShapeSearch search(varying.sample(), {}, false);
  const Optimum constant = maximise(surface, search.fit(surface.shape(), nullptr)->point, {.tolerance = 1e-4});
  const double statistic = std::max(0.0, constant.score.deviance - optimum.score.deviance);
  const int df = varying.own_parameters() - surface.own_parameters();
  return {statistic, df, chi_squared_upper(statistic, df)};
}

}  // namespace

std::shared_ptr<const LocalModel> fit_local(const History& history, const LocalOptions& options) {
  const ArimaOrder frame =
      frame_of(options.order, options.constant, options.order ? 0 : choose_whole_differences(history));
  const ArimaOrder order = options.order.value_or(frame);
  LocalProcess shape{std::vector<Curve>(order.p), std::vector<Curve>(order.q)};
  shape.differences = frame.d;
  const Freedom freedom{.orders = !options.order,
                        .memory = !options.vary && order.p + order.q == 0,
                        .curves = !options.vary,
                        .fixed = options.vary.value_or(std::vector<Variation>()),
                        .most_trials = options.most_trials};
  apply_variations(shape, freedom.fixed, freedom.orders);

  RegressionSample sample(history, frame);
  sample.drop_last_bits();
  require_enough(sample, shape);
  ShapeSearch search(sample, freedom, false);
  options.vary ? search.descend(shape) : search_freely(search, shape, freedom.orders, freedom.memory);

  const FilterSurface surface(sample, search.best().process, Resolution::fine);
  const CurveEstimate estimate = estimate_by_filter(surface, search.best().point);
  const auto constancy =
      surface.shape().constant() ? std::nullopt : std::optional(test_constancy(surface, estimate.optimum));
  return local_model(surface, estimate, history, options.extend, constancy);
}

}  // namespace nonstat
