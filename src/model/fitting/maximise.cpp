#include "model/fitting/maximise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/series/series.hpp"

namespace nonstat::inline model_detail {
namespace {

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

/// The damped Newton step. An entry that would go most of the way to its bound, or far in
/// any case, is held at that limit while the others are solved for again.
bool find_step(const Surface& surface, const Point& point, const Point& gradient, const SmallMatrix& curvature,
               double damping, Point& step) {
  const int size = static_cast<int>(point.size());
  const int k = surface.own_parameters();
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
      const auto [low, high] = surface.bounds(i);
      const double limited =
          std::clamp(step[i], std::max(-0.7, 0.8 * (low - point[i])), std::min(0.7, 0.8 * (high - point[i])));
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

}  // namespace

Optimum maximise(const Surface& surface, const Point& start, const Effort& effort) {
  const double n = surface.observations();
  const double tolerance = std::max(effort.tolerance, 1e-12 * n);  // The nudges limit the gradient's accuracy.
  Optimum best{.point = start};
  surface.score(best.point, best.score);
  SmallMatrix curvature = best.score.curvature;
  double damping = 0.02 * n;
  Score trial;
  Point step(start.size());
  Point next(start.size());
  for (int passes = 1; passes < effort.most_passes && std::isfinite(best.score.deviance); ++passes) {
    if (!find_step(surface, best.point, best.score.gradient, curvature, damping, step)) {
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
    surface.score(next, trial);
    const double gain = best.score.deviance - trial.deviance;
    if (gain > 0.02 * n) {
      curvature = trial.curvature;
    } else if (gain > -0.02 * n) {
      update_by_bfgs(curvature, step, best.score.gradient, trial.gradient);
    } else {
      curvature = best.score.curvature;  // Damping leaves the regression's steps alone, so only this can mend them.
    }
    if (gain > 0.5 * promised) damping = std::max(damping / 5, 1e-10 * n);
    if (!(gain > 0)) {
      damping = std::max(4 * damping, gain > -0.02 * n ? 1e-3 * n : 0.1 * n);
      continue;
    }
    best.point.swap(next);
    best.score = trial;
    if (surface.tidy(best.point, false)) {
      surface.score(best.point, best.score);
      curvature = best.score.curvature;
    }
  }
  if (surface.tidy(best.point, true)) surface.score(best.point, best.score);
  return best;
}

Curvatures curvatures_at(const Surface& surface, const Optimum& optimum) {
  const std::size_t size = optimum.point.size();
  Curvatures result{optimum.score.curvature, Point(size)};
  Score moved;
  for (int j = 0; j < surface.own_parameters(); ++j) {
    Point point = optimum.point;
    const auto [low, high] = surface.bounds(j);
    const double below = point[j] - low;
    const double above = high - point[j];
    const double step = std::min(2e-5, 2e-3 * std::min(below, above)) * (below > above ? -1 : 1);
    point[j] += step;
    surface.score(point, moved);
    result.log_squares_slope[j] = std::log(moved.sum_of_squares / optimum.score.sum_of_squares) / step;
    for (std::size_t i = j; i < size; ++i) {
      result.hessian[i * size + j] = result.hessian[j * size + i] =
          std::isfinite(moved.deviance) ? (moved.gradient[i] - optimum.score.gradient[i]) / step : missing;
    }
  }
  return result;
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

Matrix regression_covariance(const Score& score, int k, int m) {
  SmallMatrix block;
  for (int i = k; i < k + m; ++i) {
    for (int j = k; j < k + m; ++j) block.push_back(score.curvature[i * (k + m) + j]);
  }
  Matrix covariance = covariance_from(block, m);
  return m > 0 && std::isnan(covariance(0, 0)) ? Matrix(m, m) : covariance;
}

}  // namespace nonstat::inline model_detail
