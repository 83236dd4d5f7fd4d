#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/model/arima.hpp"
#include "nonstat/series/transform.hpp"

namespace nonstat {

/// What to do about the Box-Cox transform.
struct TransformChoice {
  bool automatic = true;
  std::optional<double> lambda = std::nullopt;  ///< If not automatic. Unset: no transform.
};

/// A choice, and the reason for it in a sentence.
template <class T>
struct Decision {
  T choice;
  std::string reason;
};

struct SelectionOptions {
  int period = 1;
  /// Of the ordinary ones. After a transform, a second would compound a passing growth rate.
  bool one_difference_at_most = false;
  std::optional<bool> constant = std::nullopt;
  bool exhaustive = false;  ///< Try every order with p + q + P + Q <= 5, beyond the stepwise path.
  /// The differences and the period, with the reason for them. Unset: by `choose_differences`.
  std::optional<Decision<ArimaOrder>> differences = std::nullopt;
};

struct CandidateSummary {
  std::string model;
  double aicc;
  std::string remark;  ///< Why it was out of the running, or empty.
};

/// Chooses among no transform, the square root and the logarithm, by the likelihood of a pilot model on each scale:
/// ARIMA(0,1,1), times (0,1,1) for a season. A transform needs positive values and clear evidence.
[[nodiscard]] Decision<Transform> choose_transform(const History& history, int period,
                                                   const TransformChoice& choice = {});

/// Chooses D by the seasonal strength, and then d by KPSS tests at 5%, on what the regressors leave.
/// The order has a constant unless it has two differences or more.
[[nodiscard]] Decision<ArimaOrder> choose_differences(const History& history, int period);

struct Selection {
  std::shared_ptr<const ArimaModel> model;
  std::vector<std::string> reasons;          ///< For the differences and the orders.
  std::vector<CandidateSummary> candidates;  ///< By AICc, with those out of the running last.
};

/// Chooses the differences and the orders, and fits the model. It answers for any series with a value.
[[nodiscard]] Selection select_arima(const History& history, const SelectionOptions& options = {});

}  // namespace nonstat
