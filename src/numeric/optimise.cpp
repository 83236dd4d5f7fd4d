#include "nonstat/numeric/optimise.hpp"

#include <LBFGSB.h>

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <limits>

#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
using Vector = Eigen::VectorXd;

/// The objective as LBFGS++ wants it. Remembers the best point at which a gradient was taken.
class Problem {
 public:
  Problem(const Objective& objective, const MinimiseOptions& options, std::vector<double> start)
      : best{std::move(start), infinity, false, 0}, objective_(objective), options_(options) {
    const auto n = static_cast<Eigen::Index>(best.x.size());
    lower = options.lower.empty() ? Vector::Constant(n, -infinity) : Vector(view(options.lower));
    upper = options.upper.empty() ? Vector::Constant(n, infinity) : Vector(view(options.upper));
    mutable_view(best.x) = view(best.x).cwiseMax(lower).cwiseMin(upper);
  }

  double value(const Vector& x) {
    ++best.evaluations;
    const double found = objective_({x.data(), best.x.size()});
    return std::isfinite(found) ? found : infinity;
  }

  void differentiate(const Vector& x, double at_x, Vector& gradient) {
    if (at_x < best.value) best = {to_vector(x), at_x, false, best.evaluations};
    if (!std::isfinite(at_x)) {
      gradient.setZero();
    } else if (options_.gradient) {
      options_.gradient({x.data(), best.x.size()}, {gradient.data(), best.x.size()});
    } else {
      for (Eigen::Index i = 0; i < x.size(); ++i) gradient[i] = slope(x, at_x, i);
    }
  }

  double operator()(const Vector& x, Vector& gradient) {
    const double at_x = value(x);
    differentiate(x, at_x, gradient);
    return at_x;
  }

  Minimum best;
  Vector lower;
  Vector upper;

 private:
  /// A difference along axis i, one-sided beside a bound or an undefined point.
  double slope(Vector x, double at_x, Eigen::Index i) {
    const double centre = x[i];
    const double step = (options_.central_differences ? 5e-6 : 2e-7) * std::max(1.0, std::abs(centre));
    const auto probe = [&](double place) {
      x[i] = std::clamp(place, lower[i], upper[i]);
      const double found = x[i] == centre ? infinity : value(x);
      return std::isfinite(found) ? std::pair(x[i], found) : std::pair(centre, at_x);
    };
    const auto [right, at_right] = probe(centre + step);
    const auto [left, at_left] =
        options_.central_differences || right == centre ? probe(centre - step) : std::pair(centre, at_x);
    return right > left ? (at_right - at_left) / (right - left) : 0;
  }

  const Objective& objective_;
  const MinimiseOptions& options_;
};

struct Stalled {};

/// Backtracks by parabolas until Armijo's rule holds, or lengthens a step that gained nearly all that the slope
/// promised. Unlike the searches in LBFGS++ it survives undefined points and takes only one gradient.
template <class>
struct ValueSearch {
  static void LineSearch(Problem& problem, double& value, Vector& x, Vector& gradient, double& step, double longest,
                         const Vector& direction, const Vector& from, const LBFGSpp::LBFGSBParam<double>& /*unused*/) {
    const double start = value;
    const double slope = gradient.dot(direction);
    if (!(slope < 0) || !(step > 0)) throw Stalled{};
    const auto go = [&](double length) {
      x = (from + length * direction).cwiseMax(problem.lower).cwiseMin(problem.upper);
      return problem.value(x);
    };
    int cuts = 0;
    for (value = go(step); !(value < start + 1e-4 * step * slope); value = go(step)) {
      if (++cuts > 30 || -step * slope < 1e-15 * std::abs(start)) throw Stalled{};
      step *= std::clamp(-0.5 * step * slope / (value - start - step * slope), 0.1, 0.5);
    }
    while (cuts == 0 && step < longest && value < start + 0.9 * step * slope) {
      const double longer = std::min(4 * step, longest);
      const double further = go(longer);
      if (!(further < value)) {
        value = go(step);
        break;
      }
      step = longer;
      value = further;
    }
    problem.differentiate(x, value, gradient);
  }
};

}  // namespace

Minimum minimise(const Objective& objective, std::vector<double> start, const MinimiseOptions& options) {
  Problem problem(objective, options, std::move(start));
  if (problem.best.x.empty()) {
    const double value = problem.value({});
    return {{}, value, std::isfinite(value), 1};
  }
  LBFGSpp::LBFGSBParam<double> settings;
  settings.m = 10;
  settings.epsilon = options.gradient_tolerance;
  settings.epsilon_rel = 0;
  settings.past = 2;
  settings.delta = options.value_tolerance;
  settings.max_iterations = options.most_iterations;

  // A stalled search starts afresh along the gradient. If that gains nothing, rounding hides any lower point.
  constexpr int most_restarts = 4;
  for (int restart = 0; restart <= most_restarts; ++restart) {
    const double before = problem.best.value;
    Vector x = view(problem.best.x);
    double value = 0;
    try {
      LBFGSpp::LBFGSBSolver<double, ValueSearch> solver(settings);
      const int iterations = solver.minimize(problem, x, value, problem.lower, problem.upper);
      problem.best.converged = std::isfinite(value) && iterations < options.most_iterations;
      break;
    } catch (const Stalled&) {
      const double least_gain = std::max(options.value_tolerance, 1e-9) * std::max(1.0, std::abs(problem.best.value));
      problem.best.converged = before - problem.best.value <= least_gain;
      if (problem.best.converged) break;
    }
  }
  return problem.best;
}

ScalarMinimum minimise_scalar(const std::function<double(double)>& function, double low, double high,
                              double tolerance) {
  constexpr double undefined = 1e150;  // Finite, so that Brent's parabolas stay so.
  const auto guarded = [&](double x) {
    const double value = function(x);
    return std::isfinite(value) ? value : undefined;
  };
  std::uintmax_t most_iterations = 200;
  const auto [x, value] =
      boost::math::tools::brent_find_minima(guarded, low, high, 1 - std::ilogb(tolerance), most_iterations);
  return {x, value == undefined ? infinity : value};
}

std::optional<double> find_root(const std::function<double(double)>& function, double low, double high,
                                double tolerance) {
  const double at_low = function(low);
  const double at_high = function(high);
  if (at_low == 0) return low;
  if (at_high == 0) return high;
  if (!(low < high) || !((at_low < 0 && at_high > 0) || (at_low > 0 && at_high < 0))) return std::nullopt;
  const auto close = [=](double a, double b) { return std::abs(b - a) <= tolerance * std::max(1.0, std::abs(a)); };
  std::uintmax_t most_iterations = 200;
  const auto [a, b] = boost::math::tools::toms748_solve(function, low, high, at_low, at_high, close, most_iterations);
  return (a + b) / 2;
}

Matrix numerical_hessian(const Objective& objective, std::span<const double> x, double step) {
  const std::size_t p = x.size();
  const auto h = [&](std::size_t i) { return step * std::max(1.0, std::abs(x[i])); };
  const double centre = objective(x);
  // f(x + v) - 2 f(x) + f(x - v), which is about v'H v, for v along axis i and, if it differs, axis j.
  const auto curvature = [&](std::size_t i, std::size_t j) {
    double sum = -2 * centre;
    std::vector<double> moved(x.begin(), x.end());
    for (const double sign : {1.0, -1.0}) {
      moved[i] = x[i] + sign * h(i);
      moved[j] = x[j] + sign * h(j);
      sum += objective(moved);
    }
    return sum;
  };
  std::vector<double> along(p);
  Matrix hessian(p, p);
  for (std::size_t i = 0; i < p; ++i) {
    along[i] = curvature(i, i);
    hessian(i, i) = along[i] / (h(i) * h(i));
    for (std::size_t j = 0; j < i; ++j) {
      hessian(i, j) = hessian(j, i) = (curvature(i, j) - along[i] - along[j]) / (2 * h(i) * h(j));
    }
  }
  return hessian;
}

}  // namespace nonstat
