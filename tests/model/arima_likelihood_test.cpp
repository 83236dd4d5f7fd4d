#include <cmath>

#include "nonstat/model/arima.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

ArimaOrder random_order(Random& random) {
  const auto up_to = [&](int most) { return static_cast<int>(random.index(most + 1)); };
  return {up_to(3), up_to(2), up_to(3), up_to(2), up_to(1), up_to(2), 2 + up_to(4)};
}

ArimaModel known_model(const ArimaOrder& order, const Arma& arma) { return {{.sigma2 = 1}, order, arma, {}}; }

TEST(Arma, AutocovariancesEqualSumsOfPsiWeights) {
  Random random(1);
  for (int run = 0; run < 20; ++run) {
    const Arma arma = random_arma(random_order(random), random, 0.7);
    const auto slow = slow_autocovariances(arma, 30);
    EXPECT_THAT(arma_autocovariances(arma, 30), Pointwise(DoubleNear(1e-11 * slow[0]), slow));
  }
}

TEST(ArimaLikelihood, EqualsTheDenseGaussianWithAndWithoutGaps) {
  Random random(2);
  for (int run = 0; run < 60; ++run) {
    const ArimaOrder order = random_order(random);
    const Arma arma = random_arma(order, random, 0.7);
    auto y = draw_arima(arma, 12 + random.index(70), random, order.d, order.seasonal_d);
    for (std::size_t t = order.start_up(); t < y.size(); ++t) {
      if (run % 2 == 1 && random.uniform() < 0.15) y[t] = missing;
    }
    EXPECT_NEAR(arima_log_likelihood(y, arma, order.d, order.seasonal_d),
                dense_arima(y, arma, order.d, order.seasonal_d).log_likelihood, 1e-9)
        << order.name() << " run " << run;
  }
}

TEST(ArimaLikelihood, StaysExactAcrossTheSteadyState) {
  Random random(3);
  const Arma arma{.ar = {0.5, -0.3}, .ma = {0.4}};
  auto y = draw_arima(arma, 250, random, 1);
  EXPECT_NEAR(arima_log_likelihood(y, arma, 1), dense_arima(y, arma, 1, 0).log_likelihood, 1e-9);
  y[170] = y[171] = missing;
  EXPECT_NEAR(arima_log_likelihood(y, arma, 1), dense_arima(y, arma, 1, 0).log_likelihood, 1e-9);
}

TEST(ArimaLikelihood, TakesGapsInTheStartUp) {
  // Under a flat prior the likelihood is defined up to a constant, so compare two models.
  Random random(4);
  const ArimaOrder order{1, 1, 1, 0, 1, 1, 4};
  const Arma first = random_arma(order, random);
  const Arma second = random_arma(order, random);
  auto y = draw_arima(first, 50, random, 1, 1);
  y[1] = y[3] = y[5] = y[20] = missing;
  EXPECT_NEAR(arima_log_likelihood(y, first, 1, 1) - arima_log_likelihood(y, second, 1, 1),
              dense_arima(y, first, 1, 1).log_likelihood - dense_arima(y, second, 1, 1).log_likelihood, 1e-9);
}

TEST(ArimaLikelihood, TakesMaRootsOnAndInsideTheCircle) {
  Random random(5);
  for (const double theta : {-1.0, 1.7}) {
    const Arma arma{.ar = {0.3}, .ma = {theta}};
    const auto y = draw_arima(arma, 70, random);
    EXPECT_NEAR(arima_log_likelihood(y, arma), dense_arima(y, arma, 0, 0).log_likelihood, 1e-9);
  }
}

TEST(ArimaPrediction, EqualsTheDenseConditionalLaw) {
  Random random(6);
  for (int run = 0; run < 40; ++run) {
    const ArimaOrder order = random_order(random);
    const Arma arma = random_arma(order, random, 0.7);
    auto y = draw_arima(arma, 18 + random.index(40), random, order.d, order.seasonal_d);
    if (run % 2 == 1) y[1] = y[9] = y[y.size() - 2] = missing;
    const auto fast = known_model(order, arma).predict({y}, 9);
    const auto dense = dense_arima(y, arma, order.d, order.seasonal_d, 9);
    EXPECT_THAT(fast.mean, Pointwise(DoubleNear(1e-7 * (1 + std::abs(y.back()))), dense.mean)) << order.name();
    EXPECT_THAT(fast.variance, Pointwise(DoubleNear(1e-8 * dense.variance.back()), dense.variance)) << order.name();
  }
}

TEST(ArimaPrediction, RefusesASeasonThatIsNeverSeen) {
  auto y = Random(7).normals(24);
  for (std::size_t t = 1; t < y.size(); t += 4) y[t] = missing;
  const auto model = known_model({.seasonal_d = 1, .period = 4}, {.period = 4});
  EXPECT_THAT([&] { (void)model.predict({y}, 4); }, IsRefusedWith("cannot forecast this season"));
}

}  // namespace
}  // namespace nonstat::testing
