#include "model/arima/maximise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

constexpr double largest_partial = 1 - 1e-6;

/// Factors a small matrix as L D L' in place, with 1/D on the diagonal. False unless it is positive definite.
bool factor(double* a, int size) {
  for (int i = 0; i < size; ++i) {
    double* row = a + i * size;
    for (int j = 1; j < i; ++j) row[j] -= std::inner_product(row, row + j, a + j * size, 0.0);
    for (int j = 0; j < i; ++j) {
      const double multiplier = row[j] * a[j * size + j];
      row[i] -= multiplier * row[j];
      row[j] = multiplier;
    }
    if (!(row[i] > 0)) return false;
    row[i] = 1 / row[i];
  }
  return true;
}

void solve(const double* factored, int size, double* x) {
  for (int i = 1; i < size; ++i) x[i] -= std::inner_product(x, x + i, factored + i * size, 0.0);
  for (int i = 0; i < size; ++i) x[i] *= factored[i * size + i];
  for (int i = size - 1; i > 0; --i) {
    for (int j = 0; j < i; ++j) x[j] -= factored[i * size + j] * x[i];
  }
}

double inner(const Point& a, const Point& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Point times(const SmallMatrix& matrix, const Point& x) {
  Point product(x.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    product[i] = std::inner_product(x.begin(), x.end(), &matrix[i * x.size()], 0.0);
  return product;
}

/// The damped Newton step. An entry that would go most of the way to the edge of the stationary region, or far in
/// any case, is held at that limit while the others are solved for again.
bool find_step(const ArimaOrder& order, const Point& point, const Point& gradient, const SmallMatrix& curvature,
               double damping, Point& step) {
  const int size = static_cast<int>(point.size());
  const int k = order.arma_terms();
  Point held(k, missing);
  SmallMatrix system;
  for (bool again = true; again;) {
    system = curvature;
    for (int i = 0; i < size; ++i) {
      double& diagonal = system[i * size + i];
      diagonal += i < k ? damping : 1e-10 * diagonal;
      step[i] = -gradient[i];
      if (i < k && !std::isnan(held[i])) step[i] = held[i] * (diagonal *= 1e12);
    }
    if (!factor(system.data(), size)) return false;
    solve(system.data(), size, step.data());
    again = false;
    for (int i = 0; i < k; ++i) {
      const bool partial = is_partial(order, i);
      const double limited = std::clamp(step[i], partial ? -0.8 * (largest_partial + point[i]) : -0.7,
                                        partial ? 0.8 * (largest_partial - point[i]) : 0.7);
      if (limited != step[i] && std::isnan(held[i])) {
        held[i] = limited;
        again = true;
      }
      step[i] = limited;
    }
  }
  return true;
}

/// Makes the curvature along `step` agree with the change in the gradient, with Powell's (1978) safeguard.
void update_by_bfgs(SmallMatrix& curvature, const Point& step, const Point& before, const Point& after) {
  const std::size_t size = step.size();
  const Point expected = times(curvature, step);
  Point change(size);
  for (std::size_t i = 0; i < size; ++i) change[i] = after[i] - before[i];
  const double assumed = inner(step, expected);
  double found = inner(step, change);
  if (!(assumed > 0)) return;
  if (found < 0.2 * assumed) {
    const double share = 0.8 * assumed / (assumed - found);
    for (std::size_t i = 0; i < size; ++i) change[i] = share * change[i] + (1 - share) * expected[i];
    found = 0.2 * assumed;
  }
  for (std::size_t i = 0; i < size; ++i) {
    const double up = change[i] / found;
    const double down = expected[i] / assumed;
    for (std::size_t j = 0; j < size; ++j) curvature[i * size + j] += up * change[j] - down * expected[j];
  }
}

/// Mirrors the MA factors if a root is nearer to zero than `radius`, and tells whether one was.
bool make_invertible(const ArimaOrder& order, Point& point, double radius) {
  const Factors<double> factors(order, point.data());
  if (roots_beyond(factors.ma, 1, radius) && roots_beyond(factors.seasonal_ma, 1, radius)) return false;
  reflect_roots_outside(factors.ma);
  reflect_roots_outside(factors.seasonal_ma);
  return true;
}

/// A start whose AR and MA factors share roots near the unit circle, at the angle pi `turn`.
void start_near_cancelling(std::span<double> ar, std::span<double> ma, double turn, Random& random) {
  for (double& partial : ar) partial = random.uniform(-0.3, 0.3);
  for (double& partial : ma) partial = random.uniform(-0.3, 0.3);
  const bool pair = ar.size() >= 2 && ma.size() >= 2 && turn > 0 && turn < 1;
  if (!ar.empty() && !ma.empty()) {
    ar[0] = (pair ? 0.98 : 0.85) * std::cos(std::numbers::pi * turn);
    ma[0] = (pair ? 0.98 : 0.95) * std::cos(std::numbers::pi * turn);
  }
  if (pair) {
    ar[1] = -0.75;
    ma[1] = -0.9;
  }
  partials_to_coefficients(ma);
  for (double& coefficient : ma) coefficient = -coefficient;
}

}  // namespace

Optimum maximise(const Likelihood& likelihood, const Point& start, const Effort& effort) {
  const ArimaOrder& order = likelihood.order();
  const double n = likelihood.observations();
  const double tolerance = std::max(effort.tolerance, 1e-12 * n);  // The nudges limit the gradient's accuracy.
  Optimum best{.point = start};
  likelihood.score(best.point, best.score);
  SmallMatrix curvature = best.score.curvature;
  double damping = 0.02 * n;
  Score trial;
  Point step(start.size());
  Point next(start.size());
  for (int passes = 1; passes < effort.most_passes && std::isfinite(best.score.deviance); ++passes) {
    if (!find_step(order, best.point, best.score.gradient, curvature, damping, step)) {
      curvature = best.score.curvature;
      damping *= 10;
      continue;
    }
    const double promised = -inner(step, best.score.gradient) - inner(step, times(curvature, step)) / 2;
    if (promised < 0) {
      damping = std::max(10 * damping, 0.01 * n);
      continue;
    }
    best.converged = promised < tolerance;
    if (best.converged || best.score.deviance - 2 * promised > effort.hopeless_above) break;

    for (std::size_t i = 0; i < step.size(); ++i) next[i] = best.point[i] + step[i];
    likelihood.score(next, trial);
    const double gain = best.score.deviance - trial.deviance;
    if (gain > 0.02 * n) {
      curvature = trial.curvature;
    } else if (gain > -0.02 * n) {
      update_by_bfgs(curvature, step, best.score.gradient, trial.gradient);
    }
    if (gain > 0.5 * promised) damping = std::max(damping / 5, 1e-10 * n);
    if (!(gain > 0)) {
      damping = std::max(4 * damping, gain > -0.02 * n ? 1e-3 * n : 0.1 * n);
      continue;
    }
    best.point.swap(next);
    best.score = trial;
    // Far beyond the circle the surface flattens out, and steps would crawl.
    if (!likelihood.conditional() && make_invertible(order, best.point, 0.8)) {
      likelihood.score(best.point, best.score);
      curvature = best.score.curvature;
    }
  }
  if (!likelihood.conditional() && make_invertible(order, best.point, 1)) likelihood.score(best.point, best.score);
  return best;
}

Optimum maximise_globally(const Likelihood& likelihood, const Point& start) {
  const ArimaOrder& order = likelihood.order();
  Optimum best = maximise(likelihood, start);
  const int shared = std::max(std::min(order.p, order.q), std::min(order.seasonal_p, order.seasonal_q));
  if (shared == 0 || likelihood.conditional()) return best;

  const Matrix covariance = covariance_from(best.score.curvature, likelihood.dimension());
  bool weak = likelihood.observations() < 200 || !best.converged;
  for (int i = 0; i < order.arma_terms(); ++i) weak = weak || !(covariance(i, i) < 0.1 * 0.1);
  if (!weak) return best;

  Random random;
  const int starts = shared == 1 ? 2 : 12;
  for (int i = 0; i < starts; ++i) {
    Point point = best.point;
    const Factors<double> factors(order, point.data());
    const double turn = i / (starts - 1.0);
    if (order.p > 0 && order.q > 0) start_near_cancelling(factors.ar, factors.ma, turn, random);
    if (order.seasonal_p > 0 && order.seasonal_q > 0) {
      start_near_cancelling(factors.seasonal_ar, factors.seasonal_ma, turn, random);
    }
    const Optimum rough = maximise(likelihood, point, {.tolerance = 1e-3, .most_passes = 60});
    if (rough.score.deviance < best.score.deviance) best = maximise(likelihood, rough.point);
  }
  return best;
}

Matrix covariance_from(SmallMatrix hessian, int size) {
  if (!factor(hessian.data(), size)) return {static_cast<std::size_t>(size), static_cast<std::size_t>(size), missing};
  Matrix covariance(size, size);
  for (int j = 0; j < size; ++j) {
    covariance(j, j) = 2;
    solve(hessian.data(), size, covariance.column(j).data());
  }
  return covariance;
}

}  // namespace nonstat
