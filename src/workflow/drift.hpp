#pragma once
#include <memory>
#include <span>

#include "nonstat/model/local.hpp"

/// Whether a series calls for more than a constant ARIMA model. Each question is cheap where the answer is no.
namespace nonstat::inline workflow_detail {

/// Shorter series cannot tell long memory or drifting parameters from an ARMA model.
inline constexpr std::size_t least_values_for_drift = 150;

/// The least BIC of the ARMA models with an intercept that a stepwise search meets.
[[nodiscard]] double best_arma_bic(const History& history);

/// The ARFIMA model, if its d is clearly positive and it beats every ARMA model by 2 in BIC. Else null.
[[nodiscard]] std::shared_ptr<const LocalModel> long_memory_model(const History& history);

/// The local model, if any of its curves varies. Else null.
[[nodiscard]] std::shared_ptr<const LocalModel> drifting_model(const History& history);

/// Whether a curve other than sigma varies.
[[nodiscard]] bool dynamics_vary(const LocalProcess& process);

}  // namespace nonstat::inline workflow_detail
