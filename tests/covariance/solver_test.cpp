#include "covariance/solver.hpp"

#include <gmock/gmock.h>

#include "covariance/estimate.hpp"
#include "covariance/kernel.hpp"
#include "nonstat/series/series.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

/// Estimates and variances under an unknown line, then the deviance: all that a solver's choice must not change.
std::vector<double> answers(const Solver& solver, const std::string& model, bool even, bool causal = false,
                            std::size_t n = 150) {
  Random random(3);
  std::vector<double> times(n), noise(n);
  for (std::size_t i = 0; i < n; ++i) {
    times[i] = even ? i : i + random.uniform();
    noise[i] = i % 11 == 3 || i == n - 1 ? missing : even ? 0.3 : random.uniform(0.1, 1);
  }
  const Matrix x = tabulate(n, 3, [&](auto i, auto j) { return j == 0 ? 1 : j == 1 ? times[i] / n : random.normal(); });
  const Sites sites{times, noise};
  const auto signal = solver.condition(parse_covariance(model), sites, x, {.causal = causal});
  const DriftFit drift(solver.gram(parse_covariance(model), sites, x), sites.observed().size());
  std::vector<double> all{drift.likelihood.deviance()};
  for (std::size_t i = 0; i < n; ++i) {
    const std::vector r{x(i, 0) - signal.means(i, 0), x(i, 1) - signal.means(i, 1)};
    all.push_back(signal.means(i, 2) + dot(r, drift.coefficients));
    all.push_back(signal.variances[i] + dot(r, drift.schur.solve(r)));
    if (causal) all.push_back(signal.whitened(i, 2));
  }
  return all;
}

TEST(Solvers, StateSpaceAgreesWithDense) {
  for (const auto* model :
       {"exponential(2,5)", "matern(2,5)", "matern52(2,5)", "periodic(1,20,period=7,harmonics=2)", "linear(0.1)",
        "cubic(1e-4)", "cubic(1e-4)+linear(0.1)+matern(1,2)+periodic(1,9,period=5)"}) {
    EXPECT_LT(largest_gap(answers(markov_solver, model, false), answers(dense_solver, model, false)), 1e-8) << model;
  }
  const auto* both = "matern(2,5)+exponential(1,2)";
  EXPECT_LT(largest_gap(answers(markov_solver, both, false, true), answers(dense_solver, both, false, true)), 1e-8);
}

TEST(Solvers, ToeplitzAgreesWithDenseAcrossGaps) {
  for (const auto* model : {"gaussian(2,5)", "spherical(1,30)", "flicker(1)", "power-law(1,d=0.3)",
                            "power-law(1,d=0.9)", "arma(1,ar1=0.5,ma1=0.4)", "matern(1,4,nu=1)"}) {
    EXPECT_LT(largest_gap(answers(toeplitz_solver, model, true), answers(dense_solver, model, true)), 1e-8) << model;
  }
}

TEST(Solvers, WindowsAgreeWithDenseWhenTheRangeIsShort) {
  for (const bool causal : {false, true}) {
    EXPECT_LT(largest_gap(answers(window_solver, "spherical(1,4)", false, causal, 300),
                          answers(dense_solver, "spherical(1,4)", false, causal, 300)),
              1e-8);
  }
}

TEST(Solvers, ExponentialsApproximateAPowerLaw) {
  for (const auto* model : {"power-law(1,d=0.1)", "power-law(1,d=0.45)", "flicker(1)", "power-law(1,d=0.95)"}) {
    auto approximate = answers(markov_solver, model, true), exact = answers(dense_solver, model, true);
    EXPECT_NEAR(approximate[0], exact[0], 0.3) << model;
    approximate[0] = exact[0];
    EXPECT_LT(largest_gap(approximate, exact), 0.01) << model;
  }
}

}  // namespace
}  // namespace nonstat::testing
