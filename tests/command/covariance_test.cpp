#include <gmock/gmock.h>

#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::HasSubstr;

TEST(SmoothCommand, EstimatesAtOtherTimes) {
  const Scratch scratch;
  const auto outcome =
      run_nonstat("smooth - --covariance 'linear(1)+white(0)' --drift 0 --at " + scratch.write("at.csv", "t\n2.5\n1\n"),
                  "t,y\n1,10\n2,20\n3,40\n");
  EXPECT_THAT(outcome.numbers("estimate"), ::testing::Pointwise(::testing::DoubleNear(1e-9), {30.0, 10.0}));
  EXPECT_NEAR(outcome.numbers("std_error")[0], 0.5, 1e-9);  // A Brownian bridge.
}

TEST(TrendCommand, GivesTheSlopePerYear) {
  // R 4.2.2: lm(Nile ~ time(Nile))
  const auto outcome = run_nonstat("trend examples/nile.csv --noise white --epochs none");
  EXPECT_NEAR(outcome.numbers("slope")[0], -2.7143, 1e-4);
  EXPECT_THAT(run_nonstat("trend examples/nile.csv --noise pink").err, HasSubstr("no covariance called 'pink'"));
}

TEST(TrendCommand, TakesNoHeaderFromACommentThatStatesANumber) {
  const auto outcome = run_nonstat("trend - --noise white", "# offset 2.77\n0.5 1.1\n1.5 2.9\n2.5 4.9\n3.5 7.1\n");
  EXPECT_THAT(outcome.numbers("slope"), ::testing::ElementsAre(::testing::DoubleNear(2, 1e-9)));
}

TEST(KrigeCommand, FillsAGrid) {
  const auto outcome = run_nonstat("krige examples/volcano.csv --grid 4,3 --paths 2");
  EXPECT_EQ(outcome.numbers("path_2").size(), 12);
  EXPECT_THAT(outcome.numbers("variance"), ::testing::Each(::testing::Ge(0)));
  EXPECT_THAT(outcome.err, HasSubstr("The fitted covariance is"));
}

}  // namespace
}  // namespace nonstat::testing
