#include "model/arima/search.hpp"

#include <algorithm>
#include <cmath>

namespace nonstat::inline model_detail {
namespace {

/// Changes in p, q, P and Q, the likeliest to help first.
constexpr std::array<std::array<int, 4>, 16> moves{{{0, 0, -1, 0},
                                                    {0, 0, 0, -1},
                                                    {0, 0, 1, 0},
                                                    {0, 0, 0, 1},
                                                    {-1, 0, 0, 0},
                                                    {0, -1, 0, 0},
                                                    {1, 0, 0, 0},
                                                    {0, 1, 0, 0},
                                                    {0, 0, -1, 1},
                                                    {0, 0, 1, -1},
                                                    {-1, 1, 0, 0},
                                                    {1, -1, 0, 0},
                                                    {0, 0, -1, -1},
                                                    {-1, -1, 0, 0},
                                                    {0, 0, 1, 1},
                                                    {1, 1, 0, 0}}};

ArimaOrder moved(ArimaOrder order, const std::array<int, 4>& move) {
  order.p += move[0];
  order.q += move[1];
  order.seasonal_p += move[2];
  order.seasonal_q += move[3];
  return order;
}

Point start_from(const Candidate* neighbour, const Likelihood& likelihood) {
  const ArimaOrder& order = likelihood.order();
  Point start(likelihood.dimension());
  if (neighbour == nullptr) return start;
  const Point& known = neighbour->optimum.point;
  const Factors<const double> from(neighbour->order, known.data());
  const Factors<double> to(order, start.data());
  const auto copy = [](std::span<const double> source, std::span<double> target, bool moving_average) {
    std::copy_n(source.begin(), std::min(source.size(), target.size()), target.begin());
    // A root on the circle is a stationary point of every model, from which no step would lead away.
    for (double shrink = 1; double& coefficient : target) {
      if (moving_average && (shrink < 1 || !roots_beyond(target, 1, 1.03))) coefficient *= shrink *= 0.93;
    }
  };
  // Half of a pair of factors that nearly cancel is no start at all.
  if (neighbour->order.p <= order.p || neighbour->order.q == 0 || order.p > 0) copy(from.ma, to.ma, true);
  if (neighbour->order.q <= order.q || neighbour->order.p == 0 || order.q > 0) copy(from.ar, to.ar, false);
  if (neighbour->order.seasonal_p <= order.seasonal_p || order.seasonal_p > 0)
    copy(from.seasonal_ma, to.seasonal_ma, true);
  if (neighbour->order.seasonal_q <= order.seasonal_q || order.seasonal_q > 0)
    copy(from.seasonal_ar, to.seasonal_ar, false);
  if (neighbour->order.constant == order.constant &&
      known.size() - neighbour->order.arma_terms() == likelihood.sample().terms().size()) {
    std::copy(known.begin() + neighbour->order.arma_terms(), known.end(), start.begin() + order.arma_terms());
  }
  return start;
}

/// Mixed factors with a root at the unit circle have usually fitted one line of the periodogram, which is noise.
bool near_unit_root(const ArimaOrder& order, Point point, double observations) {
  to_coefficients(order, point.data());
  const Factors<const double> factors(order, point.data());
  const auto at_circle = [&](std::span<const double> ar, std::span<const double> ma, int lag) {
    const double radius = 1 + std::min(0.01, 1 / observations) * std::sqrt(lag);
    return !ar.empty() && !ma.empty() && !(roots_beyond(ar, -1, radius) && roots_beyond(ma, 1, radius));
  };
  // One seasonal term of each kind at the circle, with no seasonal difference, is a fixed season.
  const bool allowed = order.seasonal_p + order.seasonal_d + order.seasonal_q == 2;
  return at_circle(factors.ar, factors.ma, 1) ||
         (!allowed && at_circle(factors.seasonal_ar, factors.seasonal_ma, order.period));
}

}  // namespace

ArimaSearch::ArimaSearch(const History& history, const ArimaOrder& frame, const SearchRules& rules)
    : frame_{.d = frame.d, .seasonal_d = frame.seasonal_d, .period = frame.period, .constant = frame.constant},
      rules_(rules) {
  check_order(frame_);
  samples_[frame_.constant].emplace(history, frame_).drop_last_bits();
  consider(frame_, nullptr);
  if (rules.try_drift && frame_.differences() == 1) {
    ArimaOrder other = frame_;
    other.constant = !other.constant;
    samples_[other.constant].emplace(history, other).drop_last_bits();
    consider(other, nullptr);
  }
}

bool ArimaSearch::allows(const ArimaOrder& order) const {
  if (candidates_.empty()) return true;
  if (!samples_[order.constant] || std::min({order.p, order.q, order.seasonal_p, order.seasonal_q}) < 0) return false;
  const auto n = static_cast<int>(std::min<std::size_t>(sample(order).observations(), 1U << 30U));
  const int seasons = order.period > 1 ? std::min(rules_.most_seasonal, (n + order.start_up()) / 3 / order.period) : 0;
  const bool exact = sample(best().order).unit() == 0;
  return std::max(order.p, order.q) <= std::min(rules_.most_plain, n / 3) &&
         std::max(order.seasonal_p, order.seasonal_q) <= seasons && (!exact || order.arma_terms() == 0) &&
         order.arma_terms() + static_cast<int>(sample(order).terms().size()) + 2 < n &&
         std::ranges::find(candidates_, order, &Candidate::order) == candidates_.end();
}

double ArimaSearch::aicc(const Likelihood& likelihood, double deviance) const {
  if (likelihood.sample().unit() == 0) return -std::numeric_limits<double>::infinity();
  return aicc_penalty(likelihood.dimension() + 1, likelihood.sample().observations()) -
         2 * log_likelihood_of(likelihood.sample(), deviance);
}

bool ArimaSearch::consider(const ArimaOrder& order, const Candidate* neighbour) {
  if (!allows(order)) return false;
  const Likelihood likelihood(sample(order), order);
  Optimum optimum{.point = start_from(neighbour, likelihood), .converged = true};
  const double offset = aicc(likelihood, 0);
  Effort effort{.tolerance = rules_.tolerance, .most_passes = 30};
  if (order.arma_terms() > 0) effort.hopeless_above = best().aicc + rules_.margin - offset;
  if (likelihood.sample().unit() > 0) optimum = maximise(likelihood, optimum.point, effort);

  const double score = offset + optimum.score.deviance;
  Verdict verdict =
      optimum.converged || optimum.score.deviance < effort.hopeless_above ? Verdict::fitted : Verdict::given_up;
  if (near_unit_root(order, optimum.point, likelihood.observations())) verdict = Verdict::near_unit_root;
  candidates_.push_back({order, std::move(optimum), score, verdict});
  // Of two exact fits, the one without a constant is the simpler.
  const bool simpler = score == best().aicc && !order.constant;
  if (verdict != Verdict::fitted || !(score < best().aicc || simpler)) return false;
  best_ = candidates_.size() - 1;
  return true;
}

bool ArimaSearch::move_to_a_neighbour() {
  const Candidate& centre = best();
  ArimaOrder toggled = centre.order;
  toggled.constant = !toggled.constant;
  return std::ranges::any_of(moves, [&](const auto& move) { return consider(moved(centre.order, move), &centre); }) ||
         consider(toggled, &centre);
}

void ArimaSearch::stepwise() {
  const int seasonal = allows(moved(frame_, {0, 0, 1, 1})) ? 1 : 0;
  consider(moved(frame_, {0, 1, 0, seasonal}), nullptr);
  consider(moved(frame_, {1, 0, seasonal, 0}), nullptr);
  consider(moved(frame_, {2, 2, seasonal, seasonal}), &best());
  while (move_to_a_neighbour()) {
  }
}

void ArimaSearch::exhaustive() {
  stepwise();
  rules_.margin = std::numeric_limits<double>::infinity();
  // Every order is one term more than a smaller one, and the list grows as it is walked.
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    if (candidates_[i].order.arma_terms() >= rules_.most_terms) continue;
    for (int factor = 0; factor < 4; ++factor) {
      std::array<int, 4> move{};
      move[factor] = 1;
      consider(moved(candidates_[i].order, move), &candidates_[i]);
    }
  }
}

void ArimaSearch::polish() {
  Candidate& winner = candidates_[best_];
  const Likelihood likelihood(sample(winner.order), winner.order);
  if (likelihood.sample().unit() == 0) return;
  winner.optimum = maximise(likelihood, winner.optimum.point);
  winner.aicc = aicc(likelihood, winner.optimum.score.deviance);
  if (!near_unit_root(winner.order, winner.optimum.point, likelihood.observations())) return;
  winner.verdict = Verdict::near_unit_root;
  const auto rank = [](const Candidate& rival) { return std::pair(rival.verdict != Verdict::fitted, rival.aicc); };
  best_ = std::ranges::min_element(candidates_, {}, rank) - candidates_.begin();
  polish();
}

std::shared_ptr<const ArimaModel> ArimaSearch::model(const Candidate& candidate, StandardErrors errors) const {
  return model_at({sample(candidate.order), candidate.order}, candidate.optimum, errors);
}

}  // namespace nonstat::inline model_detail
