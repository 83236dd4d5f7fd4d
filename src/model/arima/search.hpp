#pragma once
#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "model/arima/estimates.hpp"

namespace nonstat::inline model_detail {

struct SearchRules {
  int most_plain = 5;     ///< The largest p and q.
  int most_seasonal = 2;  ///< The largest P and Q.
  int most_terms = 5;     ///< The largest p + q + P + Q in an exhaustive search.
  /// Whether a singly differenced model is tried with and without drift. If not, it keeps the frame's constant.
  bool try_drift = true;
  double tolerance = 0.02;  ///< In AICc.
  /// A fit is given up once it shows no sign of coming within this of the best AICc.
  double margin = 4;
};

enum class Verdict { fitted, given_up, near_unit_root };

struct Candidate {
  ArimaOrder order;
  Optimum optimum;
  double aicc;
  Verdict verdict;
};

/// Looks for the ARMA orders of least AICc under one set of differences, by the exact likelihood throughout.
/// Each fit starts from the optimum of its neighbour, so most take two or three passes over the data.
class ArimaSearch {
 public:
  /// `frame` gives the differences, the period and the constant. Throws InputError if they leave no values.
  ArimaSearch(const History& history, const ArimaOrder& frame, const SearchRules& rules = {});

  /// From a few usual models, moves to a better neighbour until there is none (Hyndman and Khandakar 2008).
  void stepwise();
  void exhaustive();
  /// Fits one order, if it is allowed and new, from the coefficients that it shares with `neighbour`.
  /// Tells whether it is the best so far.
  bool consider(const ArimaOrder& order, const Candidate* neighbour);
  /// Brings the best candidate to full precision, or the next best if that takes it to the unit circle.
  void polish();

  [[nodiscard]] const std::deque<Candidate>& candidates() const { return candidates_; }
  [[nodiscard]] const Candidate& best() const { return candidates_[best_]; }
  [[nodiscard]] std::shared_ptr<const ArimaModel> model(const Candidate& candidate, StandardErrors errors) const;

 private:
  [[nodiscard]] const RegressionSample& sample(const ArimaOrder& order) const { return *samples_[order.constant]; }
  [[nodiscard]] bool allows(const ArimaOrder& order) const;
  [[nodiscard]] double aicc(const Likelihood& likelihood, double deviance) const;
  bool move_to_a_neighbour();

  ArimaOrder frame_;
  SearchRules rules_;
  std::array<std::optional<RegressionSample>, 2> samples_;  ///< Without and with the constant.
  std::deque<Candidate> candidates_;
  std::size_t best_ = 0;
};

}  // namespace nonstat::inline model_detail
