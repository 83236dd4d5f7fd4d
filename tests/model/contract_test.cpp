#include <cmath>
#include <functional>

#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/model/family.hpp"
#include "nonstat/numeric/sums.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

// What every model family must do. A new family adds one line to the list at the end.
namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

struct Family {
  const char* name;
  int differences;
  std::function<ModelPointer(const History&)> fit;
};

class Contract : public ::testing::TestWithParam<Family> {
 protected:
  Contract() {
    for (std::size_t t = 0; t < y.size(); ++t) y[t] += 10 + 2 * regressors[0].values[t];
    y[50] = y[51] = y[397] = missing;
  }

  Random random{1};
  std::vector<Regressor> regressors{{"x", random.normals(420)}};
  std::vector<double> y = draw_arima({.ar = {0.5}}, 400, random, GetParam().differences);
  [[nodiscard]] History history() const { return {y, regressors}; }
};

TEST_P(Contract, ACalendarTermFillsItselfForAnyHorizon) {
  const CalendarTerm step = [](std::int64_t slot) { return slot >= 300 && slot % 7 != 0 ? 1 : 0; };
  constexpr std::int64_t first = 100;
  std::vector<Regressor> listed{{"step"}};
  for (std::int64_t slot = first; slot < first + 450; ++slot) listed[0].values.push_back(step(slot));
  const std::vector<Regressor> ruled{{.name = "step", .term = step}};
  const History by_list{y, listed, first}, by_rule{y, ruled, first};
  const ModelPointer model = GetParam().fit(by_rule);
  EXPECT_EQ(model->predict(by_rule, 50).mean, GetParam().fit(by_list)->predict(by_list, 50).mean);
  EXPECT_EQ(model->predict(by_rule, 500).mean.size(), 500U);
}

TEST_P(Contract, EstimatesTheRegressionAndLeavesWhiteResiduals) {
  const ModelPointer model = GetParam().fit(history());
  const FitSummary& fit = model->summary();
  EXPECT_TRUE(fit.converged);
  EXPECT_EQ(fit.coefficients.back().name, "x");
  EXPECT_NEAR(fit.coefficients.back().estimate, 2, 3 * fit.coefficients.back().std_error);
  EXPECT_NEAR(fit.coefficients.back().std_error, 0.03, 0.02);

  auto residuals = model->residuals(history());
  EXPECT_TRUE(std::isnan(residuals[50]));
  EXPECT_GT(test_white_noise(residuals, {.fitted = fit.correlation_parameters}).p_value, 0.01);
  std::erase_if(residuals, [](double e) { return std::isnan(e); });
  EXPECT_EQ(residuals.size(), fit.observations);
  EXPECT_NEAR(dot(residuals, residuals) / residuals.size() / fit.sigma2, 1, 1e-3);
}

TEST_P(Contract, UpdatesAsItPredicts) {
  // A value that equals its forecast has no residual, and changes no later forecast.
  const ModelPointer model = GetParam().fit(history());
  const Prediction before = model->predict(history(), 6);
  y.push_back(before.mean[0]);
  EXPECT_NEAR(model->residuals(history()).back(), 0, 1e-5);
  const Prediction after = model->predict(history(), 5);
  EXPECT_THAT(after.mean, Pointwise(DoubleNear(1e-4), std::span(before.mean).subspan(1)));
  // What was learnt is one innovation's share of the variance.
  EXPECT_NEAR((before.variance[5] - after.variance[4]) / before.variance[0], std::pow(before.psi[5], 2),
              0.05 * (1 + std::pow(before.psi[5], 2)));
}

TEST_P(Contract, IsRestoredFromItsParameters) {
  const ModelPointer model = GetParam().fit(history());
  ModelParameters parameters = model->parameters();
  const Prediction restored = restore_model(model->summary(), parameters)->predict(history(), 5);
  const Prediction original = model->predict(history(), 5);
  EXPECT_EQ(restored.mean, original.mean);
  EXPECT_EQ(restored.estimation_variance, original.estimation_variance);
  parameters.numbers.erase("order");
  EXPECT_THAT([&] { (void)restore_model({}, parameters); }, IsRefusedWith("order"));
}

TEST_P(Contract, DoesNotSeeTheUnits) {
  const Prediction plain = GetParam().fit(history())->predict(history(), 3);
  for (double& value : y) value *= 1e9;
  const Prediction scaled = GetParam().fit(history())->predict(history(), 3);
  EXPECT_NEAR(scaled.mean[2] / plain.mean[2], 1e9, 1e3);
  EXPECT_NEAR(scaled.variance[2] / plain.variance[2], 1e18, 1e12);
}

TEST_P(Contract, SimulatesWhatItFilters) {
  const ModelPointer model = GetParam().fit({y});
  auto residuals = model->residuals({model->simulate(400, random)});
  std::erase_if(residuals, [](double e) { return std::isnan(e); });
  EXPECT_NEAR(dot(residuals, residuals) / residuals.size() / model->summary().sigma2, 1, 0.22);
  EXPECT_GT(test_white_noise(residuals).p_value, 0.001);
}

TEST_P(Contract, NamesAMissingFutureRegressor) {
  EXPECT_THAT([&] { (void)GetParam().fit(history())->predict(history(), 21); },
              IsRefusedWith("x has no value for step 21"));
}

LocalOptions drifting(int differences) {
  return {.order = ArimaOrder{1, differences}, .vary = {{{"ar"}, {"d", 0}, {"sigma", 3, 5}}}};
}

INSTANTIATE_TEST_SUITE_P(
    Families, Contract,
    ::testing::Values(Family{"arima", 0, [](const History& h) { return fit_arima(h, {{.p = 1, .constant = true}}); }},
                      Family{"arima_differenced", 1, [](const History& h) { return fit_arima(h, {{1, 1, 1}}); }},
                      Family{"arfima", 0, [](const History& h) { return fit_arfima(h, {.order = ArimaOrder{1}}); }},
                      Family{"arfima_differenced", 1,
                             [](const History& h) { return fit_arfima(h, {.order = ArimaOrder{1, 1}}); }},
                      Family{"local", 0, [](const History& h) { return fit_local(h, drifting(0)); }},
                      Family{"local_twice_differenced", 2, [](const History& h) { return fit_local(h, drifting(2)); }}),
    [](const auto& family) { return family.param.name; });

TEST(Families, EachRowFitsRestoresAndHasItsTables) {
  Random random(1);
  const auto y = draw_arima({.ar = {0.5}}, 200, random);
  for (const ModelFamily& family : model_families()) {
    const ModelPointer model = family.fit({y}, {.order = ArimaOrder{.p = 1}}).model;
    EXPECT_EQ(model->order().p, 1) << family.name;
    EXPECT_THAT(restore_model(model->summary(), model->parameters())->predict({y}, 3).mean,
                Pointwise(DoubleNear(1e-12), model->predict({y}, 3).mean))
        << family.name;
    for (const auto& table : family.tables) EXPECT_TRUE(model->table(table.name, 5)) << table.name;
  }
  EXPECT_THAT([] { (void)model_family("garbage"); }, IsRefusedWith("no model family"));
}

}  // namespace
}  // namespace nonstat::testing
