#include "nonstat/model/local.hpp"

#include <cmath>
#include <numbers>

#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/numeric/toeplitz.hpp"
#include "support/data.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

Curve powers(const std::vector<double>& c) { return Curve::from_powers(c); }

LocalModel known(const LocalProcess& process, double length) {
  return {{.sigma2 = 1}, process, {}, {.length = length}};
}

const Coefficient& coefficient(const FittedModel& model, const std::string& name) {
  return *std::ranges::find(model.summary().coefficients, name, &Coefficient::name);
}

TEST(Curve, PolynomialsAndSplinesHaveTheirValues) {
  const std::vector<double> c{0.3, -1, 2, 0.5};
  EXPECT_THAT(powers(c).powers(), Pointwise(DoubleNear(1e-14), c));
  for (const double u : {0.0, 0.37, 1.0, 1.5})
    EXPECT_NEAR(powers(c).at(u), 0.3 - u + 2 * u * u + 0.5 * u * u * u, 1e-14);
  // scipy 1.15.3: BSpline([0, 0, 0, 0, 1/3, 2/3, 1, 1, 1, 1], [1, 4, 2, 0, 5, 3], 3)(0.5)
  EXPECT_NEAR((Curve{3, {1, 4, 2, 0, 5, 3}}.at(0.5)), 1.21875, 1e-14);
}

TEST(Arfima, AutocovariancesIntegrateTheSpectrum) {
  const Arfima process{{.ar = {0.6}, .ma = {0.3}}, -0.3, 2};
  std::vector<double> frequencies(20'000);
  for (std::size_t j = 0; j < frequencies.size(); ++j) frequencies[j] = (j + 0.5) / 40'000;
  const auto density = process.spectral_density(frequencies);
  const auto gamma = process.autocovariances(5);
  for (const std::size_t lag : {0, 1, 5}) {
    const double integral = sum_of(density.size(), [&](std::size_t j) {
      return density[j] * std::cos(2 * std::numbers::pi * frequencies[j] * lag);
    });
    EXPECT_NEAR(gamma[lag], integral / 20'000, 1e-5);
  }
}

TEST(LocalFilter, HasTheInnovationsOfTheExactToeplitzCovariance) {
  Random random(1);
  for (const double d : {-0.45, -0.2, 0.1, 0.3, 0.48}) {
    const LocalProcess process{{powers({0.5}), powers({-0.2})}, {powers({0.4})}, powers({d}), powers({1.5})};
    Matrix y(300, 1);
    std::ranges::copy(simulate(process, 300, random), y.data());
    auto exact = *levinson(process.at(0).autocovariances(299), y);
    for (std::size_t t = 0; t < 300; ++t) exact.errors(t, 0) /= std::sqrt(exact.variances[t]);
    EXPECT_THAT(known(process, 300).residuals({y.column(0)}), Pointwise(DoubleNear(1e-3), exact.errors.column(0))) << d;
  }
}

/// The weights of the innovations from `run_in` steps before the start, by the defining recursions.
Matrix slow_weights(const LocalProcess& process, int n, int run_in) {
  const int total = n + run_in;
  const auto at = [&](int t) { return process.at(std::max(0.0, (t - run_in + 1.0) / n)); };
  Matrix z(total, total), x(total, total);  // A column for each time.
  for (int t = 0; t < total; ++t) {
    const auto psi = Arfima{.d = at(t).d}.psi_weights(t + 1);
    for (int j = 0; j <= t; ++j) x(t - j, t) = z(t - j, t) = at(t).sigma * psi[j];
    if (t == 0) continue;
    const Arma before = at(t - 1).arma;
    for (int j = 0; j < t; ++j) x(j, t) += before.ar[0] * x(j, t - 1) + before.ma[0] * z(j, t - 1);
  }
  Matrix kept(total, n);
  std::copy_n(x.column(run_in).begin(), total * n, kept.data());
  return kept;
}

TEST(LocalFilter, HasTheInnovationsOfTheDefinitionWithGaps) {
  // With d = 0 at the start, the past beyond the run-in has little weight.
  const LocalProcess process{{powers({-0.5, 1.1})}, {powers({0.3, -0.2, -0.4})}, powers({0, -0.3}), powers({1, 2})};
  const Matrix weights = slow_weights(process, 64, 200);
  Random random(2);
  auto y = cross_product(weights, random.normals(264));
  y[7] = y[8] = y[40] = missing;
  Matrix present(264, 61);
  std::vector<double> values;
  for (std::size_t t = 0; t < 64; ++t) {
    if (std::isnan(y[t])) continue;
    std::ranges::copy(weights.column(t), present.column(values.size()).begin());
    values.push_back(y[t]);
  }
  auto residuals = known(process, 64).residuals({y});
  std::erase_if(residuals, [](double e) { return std::isnan(e); });
  EXPECT_THAT(residuals, Pointwise(DoubleNear(1e-3), Cholesky::of(cross_product(present, present))->whiten(values)));
}

TEST(LocalSimulation, RebuildsGoergsSeries) {
  const auto process = with_constant_variance({.ma = {powers({0.5, -1})}}, 1000);
  auto y = simulate(process, load_series("lsma1_seed42_innovations"));
  const auto published = load_series("lsma1_seed42");
  EXPECT_NEAR(y[0], 1.226713, 1e-6);  // His first value is not scaled.
  y[0] = published[0];
  EXPECT_THAT(y, Pointwise(DoubleNear(1e-12), published));
}

TEST(LocalSimulation, HasTheVarianceAskedForFromTheFirstValue) {
  Random random(3);
  const LocalProcess drifting = with_constant_variance({{powers({0.5, 0.2})}, {powers({0.4})}}, 40);
  const LocalProcess fractional{.ar = {powers({0.5})}, .d = powers({0.4})};
  for (const LocalProcess& process : {drifting, fractional}) {
    double first = 0;
    double last = 0;
    for (int run = 0; run < 1500; ++run) {
      const auto y = simulate(process, 40, random);
      first += y.front() * y.front() / 1500;
      last += y.back() * y.back() / 1500;
    }
    const double variance = process.d ? process.at(0).autocovariances(0)[0] : 1;
    EXPECT_NEAR(first / variance, 1, 0.11);  // Three standard errors.
    EXPECT_NEAR(last / variance, 1, 0.11);
  }
}

TEST(FitArfima, ThreeLikelihoodsAgreeAndMatchFracdiff) {
  const auto y = load_series("nile");
  const auto exact = fit_arfima({y}, {.order = ArimaOrder{}});
  const auto filtered = fit_local({y}, {.order = ArimaOrder{}, .vary = {{{"d", 0}}}});
  EXPECT_NEAR(exact->summary().log_likelihood, filtered->summary().log_likelihood, 1e-3);
  EXPECT_NEAR(coefficient(*exact, "d").estimate, coefficient(*filtered, "d").estimate, 1e-4);
  EXPECT_NEAR(coefficient(*exact, "intercept").std_error, coefficient(*filtered, "intercept").std_error, 0.1);
  // R 4.2.2, fracdiff 1.5-2: fracdiff(Nile)$d, from an approximate likelihood.
  EXPECT_NEAR(coefficient(*exact, "d").estimate, 0.3639, 1e-3);
  EXPECT_NEAR(coefficient(*fit_arfima({y}, {.order = ArimaOrder{}, .whittle = true}), "d").estimate, 0.3639, 0.06);
}

TEST(FitArfima, ChoosesOrdersAndDifferences) {
  Random random(4);
  LocalProcess process{.ar = {powers({-0.6})}, .d = powers({0.3})};
  EXPECT_EQ(fit_arfima({simulate(process, 1500, random)})->process().name(), "ARFIMA(1,d,0)");
  process = {.d = powers({-0.2}), .differences = 1};
  const auto walk = simulate(process, 1500, random);
  EXPECT_EQ(fit_arfima({walk})->process().name(), "ARFIMA(0,1+d,0)");
  EXPECT_THAT(sentences_of(fit_arfima({walk}, {.order = ArimaOrder{}})->summary().notices),
              ::testing::Contains(HasSubstr("d is at its bound")));
}

TEST(FitLocal, FindsGoergsCurveUnaided) {
  const auto model = fit_local({load_series("lsma1_seed42")});
  EXPECT_EQ(model->process().name(), "local ARMA(0,1) varying ma1:1");
  EXPECT_NEAR(coefficient(*model, "ma1.0").estimate, 0.5, 0.1);
  EXPECT_NEAR(coefficient(*model, "ma1.1").estimate, -1, 0.2);
  EXPECT_LT(model->inference().constancy->p_value, 1e-10);
  EXPECT_DOUBLE_EQ(model->curve_error(0, 0), coefficient(*model, "ma1.0").std_error);
}

TEST(FitLocal, IntervalsCover) {
  Random random(5);
  const LocalProcess truth{.ar = {powers({-0.4, 1})}, .sigma = powers({1, 1})};
  const std::vector<double> values{-0.4, 1, 1, 1, 0};
  double covered = 0;
  for (int run = 0; run < 150; ++run) {
    const auto fit =
        fit_local({simulate(truth, 400, random)}, {.order = ArimaOrder{.p = 1}, .vary = {{{"ar"}, {"sigma"}}}})
            ->summary();
    for (std::size_t i = 0; i < values.size(); ++i) {
      covered +=
          std::abs(fit.coefficients[i].estimate - values[i]) < 1.96 * fit.coefficients[i].std_error ? 1.0 / 750 : 0;
    }
  }
  EXPECT_NEAR(covered, 0.95, 0.03);
}

TEST(FitLocal, HoldsTheCurvesUnlessAskedToExtendThem) {
  Random random(6);
  const auto y = simulate({.sigma = powers({1, 3})}, 1000, random);
  const auto growth = [&](bool extend) {
    const auto variance =
        fit_local({y}, {.order = ArimaOrder{}, .vary = {{{"sigma"}}}, .extend = extend})->predict({y}, 1000).variance;
    return std::sqrt(variance.back() / variance.front());
  };
  EXPECT_DOUBLE_EQ(growth(false), 1);
  EXPECT_NEAR(growth(true), 7.0 / 4, 0.1);
}

TEST(FitLocal, RefusesWithTheReason) {
  Random random(7);
  EXPECT_THAT([&] { (void)simulate({.ar = {powers({0.5, 1})}}, 10, random); },
              IsRefusedWith("at u = 0.5 the AR part is not stationary"));
  const auto y = random.normals(40);
  EXPECT_THAT([&] { (void)fit_local({y}, {.vary = {{{"d", 3}, {"sigma", 3}}}}); },
              IsRefusedWith("needs at least 68 values"));
  EXPECT_THAT([&] { (void)fit_local({y}, {.order = ArimaOrder{}, .vary = {{{"ar1"}}}}); },
              IsRefusedWith("no ar1 to vary"));
}

}  // namespace
}  // namespace nonstat::testing
