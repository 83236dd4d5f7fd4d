#include "nonstat/workflow/analysis.hpp"

#include <cmath>

#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

TEST(Analysis, TheModelAgreesWithTheFindingsOnAUnitRoot) {
  const Process line = shaped(arma11(0.5), [](double u) { return 10 * u; });
  int wandering = 0, settling = 0;
  for (const Process& process : {arma11(0.85), line, shaped(arma11(0), step(0.6, 0, 2)), summed(arma11(0, -0.5))}) {
    for (int run = 0; run < 12; ++run) {
      const Analysis analysis = analyze({.values = draw(process, 200, run)});
      const int differences = analysis.model.fitted.lead().order().d;
      if (analysis.diagnosis.has(FindingKind::stochastic_trend)) {
        EXPECT_GT(differences, 0);
        ++wandering;
      } else if (analysis.diagnosis.unit_root->mean) {
        EXPECT_EQ(differences, 0);
        ++settling;
      }
    }
  }
  EXPECT_GT(wandering, 5);
  EXPECT_GT(settling, 25);
}

TEST(Analysis, ModelsATrendOnTheScaleWhereItIsStraight) {
  auto y = draw(arma11(0), 140, 1);
  for (std::size_t t = 0; t < y.size(); ++t) y[t] = std::exp(0.02 * t + 0.05 * y[t]);
  const Analysis analysis = analyze({.values = y});
  const auto& coefficients = analysis.model.fitted.lead().summary().coefficients;
  EXPECT_EQ(coefficients.back().name, "trend_slope");
  EXPECT_NEAR(coefficients.back().estimate, 0.02, 0.001);
  EXPECT_NEAR(forecast(analysis.model.fitted).steps.point.back() / std::exp(0.02 * 149), 1, 0.03);
}

}  // namespace
}  // namespace nonstat::testing
