#include "workflow/drift.hpp"

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "model/arima/search.hpp"
#include "nonstat/hypothesis/stationarity.hpp"
#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat::inline workflow_detail {
namespace {

bool long_enough(std::span<const double> values) { return count_present(values) >= least_values_for_drift; }

bool has_clear_memory(const LocalModel& model) {
  const double d = model.process().d->at(0);
  const std::size_t place = model.process().ar.size() + model.process().ma.size();
  return model.process().differences == 0 && d > 0.1 && d > 3 * model.curve_error(place, 0);
}

}  // namespace

double best_arma_bic(const History& history) {
  ArimaSearch search(history, {.constant = true});
  search.stepwise();
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : search.candidates()) {
    least = std::min(least, search.model(candidate, StandardErrors::regression_only)->summary().bic());
  }
  return least;
}

// A series that these models refuse, such as one without noise, does not call for them.

std::shared_ptr<const LocalModel> long_memory_model(const History& history) try {
  if (!long_enough(history.values)) return nullptr;
  auto filled = without_regressors(history);
  fill_linearly(filled);
  const auto rough = fit_arfima({filled}, {.whittle = true});
  if (!has_clear_memory(*rough)) return nullptr;
  const ArimaOrder order{.p = static_cast<int>(rough->process().ar.size()),
                         .q = static_cast<int>(rough->process().ma.size())};
  auto model = fit_arfima(history, {.order = order});
  return has_clear_memory(*model) && model->summary().bic() + 2 < best_arma_bic(history) ? model : nullptr;
} catch (const InputError&) {
  return nullptr;
}

std::shared_ptr<const LocalModel> drifting_model(const History& history) try {
  if (!long_enough(history.values)) return nullptr;
  auto model =
      fit_local(history, {.most_trials = static_cast<int>(16 + 1e5 / static_cast<double>(history.values.size()))});
  return model->process().constant() ? nullptr : model;
} catch (const InputError&) {
  return nullptr;
}

bool dynamics_vary(const LocalProcess& process) {
  return std::ranges::any_of(process.curves(),
                             [&](const Curve* curve) { return curve != &process.sigma && !curve->constant(); });
}

}  // namespace nonstat::inline workflow_detail
