#include "nonstat/numeric/optimise.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace nonstat {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

double rosenbrock(std::span<const double> x) { return 100 * std::pow(x[1] - x[0] * x[0], 2) + std::pow(1 - x[0], 2); }

TEST(Minimise, FollowsRosenbrocksValley) {
  for (const bool central : {true, false}) {
    const auto found = minimise(rosenbrock, {-1.2, 1}, {.central_differences = central});
    EXPECT_TRUE(found.converged);
    EXPECT_THAT(found.x, Pointwise(DoubleNear(central ? 1e-5 : 1e-3), {1.0, 1.0}));
    EXPECT_LT(found.evaluations, 400);
  }
}

TEST(Minimise, StopsAtABoundAndNeverLooksPastIt) {
  const auto guarded = [](std::span<const double> x) {
    EXPECT_LE(x[0], 0.5);
    return rosenbrock(x);
  };
  const auto found = minimise(guarded, {3, 1}, {.lower = {-2, -INFINITY}, .upper = {0.5, INFINITY}});
  EXPECT_TRUE(found.converged);
  EXPECT_THAT(found.x, Pointwise(DoubleNear(1e-6), {0.5, 0.25}));
}

TEST(Minimise, BacksAwayFromUndefinedPoints) {
  const auto barrier = [](std::span<const double> x) { return 100 * x[0] - std::log(x[0]); };
  const auto slope = [](std::span<const double> x, std::span<double> gradient) { gradient[0] = 100 - 1 / x[0]; };
  EXPECT_NEAR(minimise(barrier, {0.5}).x[0], 0.01, 1e-6);
  EXPECT_NEAR(minimise(barrier, {0.5}, {.gradient = slope}).x[0], 0.01, 1e-6);
  EXPECT_FALSE(minimise(barrier, {-1}).converged);
}

TEST(Minimise, ReportsRunningOutOfIterations) {
  EXPECT_FALSE(minimise(rosenbrock, {-1.2, 1}, {.most_iterations = 3}).converged);
}

TEST(Scalar, FindsAMinimumAndARoot) {
  EXPECT_NEAR(minimise_scalar([](double x) { return std::cos(x); }, 2, 5).x, M_PI, 1e-7);
  EXPECT_NEAR(*find_root([](double x) { return x * x - 2; }, 0, 2), M_SQRT2, 1e-12);
  EXPECT_FALSE(find_root([](double x) { return x * x + 2; }, 0, 2));
}

TEST(Hessian, MatchesRosenbrocks) {
  const Matrix hessian = numerical_hessian(rosenbrock, std::vector{1.0, 1.0});
  EXPECT_THAT(std::vector(hessian.data(), hessian.data() + 4), Pointwise(DoubleNear(1e-4), {802, -400, -400, 200}));
}

}  // namespace
}  // namespace nonstat
