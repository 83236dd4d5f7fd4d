#include <gmock/gmock.h>

#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(EofCommand, LabelsRowsMasksColumnsAndMatchesWeightsByName) {
  const Scratch scratch;
  const std::string field = "year,a,land,b\n2001,1,,0\n2002,-1,,0\n2003,0,,2\n2004,0,,-2\n";
  const Outcome weighted = run_nonstat("eof - --weights " + scratch.write("w.csv", "b,a,land\n3,6,1\n"), field);
  EXPECT_THAT(weighted.numbers("eigenvalue"), ElementsAre(DoubleNear(8, 1e-12), DoubleNear(4, 1e-12)));
  EXPECT_THAT(weighted.err, HasSubstr("masked: 1 of 3"));
  const Outcome projected =
      run_nonstat("eof - --project " + scratch.write("new.csv", "year,b,a,land\n2005,7,3,\n"), field);
  EXPECT_THAT(projected.numbers("mode_1"), ElementsAre(DoubleNear(7, 1e-12)));
  EXPECT_THAT(run_nonstat("eof - --weights 1,1,-1", field).err, HasSubstr("weight 3 is -1"));
  EXPECT_EQ(run_nonstat("eof - --weights 1,1,1", "1,nan,2\n3,nan,1\n2,nan,7\n").status, 0);
}

TEST(SeriesModeCommands, GiveComponentsThatAddUp) {
  const Outcome ssa = run_nonstat("ssa examples/nile.csv --window 4"),
                haar = run_nonstat("haar examples/nile.csv --levels 1");
  EXPECT_NEAR(ssa.numbers("reconstruction").at(50), ssa.numbers("y").at(50), 1e-8);
  EXPECT_EQ(haar.numbers("smooth").at(0), 1140);
  EXPECT_EQ(haar.numbers("detail_1").at(0), -20);
}

TEST(CovarianceCommand, GivesTheTableForAStepInTheNoise) {
  const std::vector<std::pair<std::string, std::vector<double>>> rows{
      {"--length 512 --wrap 512", {0, 0.0018, 0.4408, 0.0354}},
      {"--length 512", {0.1238, 0.0343, 0.4269, 0.0340}},
      {"--length 512 --wrap 512 --noise-step 256,1", {0.1195, 0.0215, 0.4216, 0.0346}},
      {"--length 512 --noise-step 256,1", {0.1688, 0.0520, 0.4081, 0.0339}},
      {"--length 511 --wrap 512 --trend constant", {0.3173, 0.0417, 0.5209, 0.0342}}};
  for (const auto& [options, expected] : rows) {
    for (const int k : {0, 2}) {
      const Outcome outcome =
          run_nonstat("covariance --covariance 'exponential(1, 16)' " + options + (k == 0 ? "" : " --basis haar"));
      EXPECT_THAT(outcome.numbers("off_diagonal_share"), ElementsAre(DoubleNear(expected[k], 5e-5))) << options;
      EXPECT_THAT(outcome.numbers("density"), ElementsAre(DoubleNear(expected[k + 1], 5e-5))) << options;
    }
  }
}

TEST(CovarianceCommand, ReadsAMatrix) {
  EXPECT_THAT(run_nonstat("covariance - --basis biorthogonal --table diagonal", "1,.5,.25\n.5,1,.5\n.25,.5,1\n")
                  .numbers("variance"),
              ElementsAre(1, 0.75, 0.75));
  const Outcome refused = run_nonstat("covariance -", "1,2\n2,1\n");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("indefinite"));
}

TEST(EofCommand, TakesColumnNumbersForAHeader) {
  const std::string rows = "1.5,2.5,3.1\n1.1,2.2,3.3\n0.4,2.9,3.6\n1.9,2.1,2.2\n";
  const auto scores = [](const std::string& table) {
    return run_nonstat("eof - --modes 1 --table scores", table).numbers("mode_1");
  };
  EXPECT_EQ(scores("0,1,2\n" + rows), scores("a,b,c\n" + rows));
}

}  // namespace
}  // namespace nonstat::testing
