#include "model/arima/family.hpp"

#include "nonstat/numeric/error.hpp"

namespace nonstat::inline model_detail {

FamilyFit fit_arima_family(const History& history, const ModelOptions& options) {
  if (options.order) {
    ArimaOrder order = *options.order;
    order.constant = options.constant.value_or(order.differences() == 0);
    order.period = options.period;
    return {fit_arima(history, {order, options.estimator})};
  }
  if (options.estimator != Estimator::likelihood) throw UsageError("`--estimator` needs a model; give `--order` too");
  Selection selection = select_arima(history, {.period = options.period,
                                               .one_difference_at_most = options.transform_chosen,
                                               .constant = options.constant,
                                               .exhaustive = options.exhaustive});
  return {std::move(selection.model), std::move(selection.reasons), std::move(selection.candidates)};
}

}  // namespace nonstat::inline model_detail
