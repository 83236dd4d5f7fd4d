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

TEST(SmoothCommand, ReadsTheTimesOfAtAsItReadsItsOwn) {
  const Scratch scratch;
  const auto at = [&](const std::string& times) {
    return run_nonstat("smooth examples/air_passengers.csv --covariance 'exponential(1,2)+white(0.1)' --at " +
                       scratch.write("at.csv", "ds\n" + times));
  };
  const auto clean = at("1950-03-15\n1951-07-02\n");
  ASSERT_EQ(clean.numbers("estimate").size(), 2U);
  for (const char* times : {"15/03/1950\n02/07/1951\n", "3/15/1950\n7/2/1951\n", "18337\n18811\n",
                            "19500315\n19510702\n", "1950-03-15\n\n1951-07-02\n"}) {
    EXPECT_EQ(at(times).out, clean.out) << times;
  }
  EXPECT_THAT(at("03/04/1950\n").err, HasSubstr("ambiguous"));
  EXPECT_THAT(at("70000\n").err, HasSubstr("not a date"));
}

TEST(KrigeCommand, TakesNamesInAnyCaseAndRefusesASpoiltFirstRow) {
  const std::string line = "krige - --coords east,north --value zinc --grid 2 --covariance 'exponential(1,5)'";
  const std::string rows = "1,2,0.5\n4,1,0.7\n3,5,0.2\n6,3,0.9\n";
  const auto clean = run_nonstat(line, "east,north,zinc\n" + rows).numbers("estimate");
  EXPECT_EQ(run_nonstat(line, "EAST,North,ZINC\n-,-,-\n" + rows).numbers("estimate"), clean);
  EXPECT_EQ(run_nonstat(line, "east,north,zinc\nm,m,ppm\n" + rows).numbers("estimate"), clean);
  EXPECT_THAT(run_nonstat(line, "east,north,zinc\n#DIV/0!,7,0.1\n" + rows).err, HasSubstr("line 2, column \"east\""));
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
