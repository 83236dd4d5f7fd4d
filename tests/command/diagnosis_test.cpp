#include <nlohmann/json.hpp>

#include "support/data.hpp"
#include "support/processes.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

nlohmann::json json_of(const std::string& arguments, const std::string& input = "") {
  const Outcome outcome = run_nonstat(arguments + " --format json", input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  return json.is_array() ? json.at(0) : json;
}

TEST(TestCommand, EveryTestGivesTheCommonFieldsAndRefusesSeriesWithoutNoise) {
  for (const std::string name : {"white", "ljung-box", "box-pierce", "stationarity", "unit-root", "adf", "dfgls", "ers",
                                 "kpss", "pp", "sp", "za"}) {
    const auto result = json_of("test " + name + " examples/nile.csv");
    EXPECT_TRUE(result.at("statistic").is_number() && result.at("p_value").is_number() &&
                result.at("lags").is_number());
    EXPECT_TRUE(result.at("null").is_string() && result.at("conclusion").is_string()) << name;
    const Outcome line = run_nonstat("test " + name + " tests/data/cases/exact-line.csv");
    EXPECT_EQ(line.status, 1) << name;
    EXPECT_THAT(line.err, HasSubstr("exact line")) << name;
  }
}

TEST(TestCommand, DoesNotCallVolatilityAloneNonStationary) {
  std::string text = "y\n";
  for (const double value : draw(garch(0.15, 0.83), 2000)) text += std::to_string(value) + "\n";
  EXPECT_THAT(run_nonstat("test stationarity -", text).out,
              ::testing::AllOf(HasSubstr("The variance is not constant."), HasSubstr("GARCH")));
  EXPECT_THAT(run_nonstat("test stationarity tests/data/lsma1_seed42.csv").out, HasSubstr("Not stationary."));
}

TEST(TestCommand, GivesEachWindowsStatistic) {
  const auto result = json_of("test ljung-box tests/data/lsma1_seed42.csv --lags 5 --windows 2");
  EXPECT_EQ(result.at("df"), 10);
  EXPECT_NEAR(result.at("windows").at(0).at("statistic").get<double>(), 25.51706544, 1e-7);
}

TEST(TestCommand, DatesTheBreakInTheNile) {
  const auto result = json_of("test unit-root examples/nile.csv");
  EXPECT_EQ(result.at("verdict"), "broken trend");
  EXPECT_THAT(result.at("break_date").get<std::string>(), HasSubstr("1898"));
}

TEST(TestCommand, RefusesAnOptionThatTheTestWouldIgnore) {
  EXPECT_EQ(run_nonstat("test adf examples/nile.csv --windows 2").status, 2);
}

TEST(DescribeCommand, ShowsTheChosenTable) {
  EXPECT_NEAR(run_nonstat("describe examples/nile.csv --lags 3").numbers("acf").at(0), 0.498408184133, 1e-11);
  EXPECT_EQ(run_nonstat("describe examples/nile.csv --table spectrum").numbers("periodogram").size(), 50U);
  EXPECT_NEAR(json_of("describe examples/nile.csv").at("mean").at("estimate").get<double>(), 919.35, 1e-9);
}

TEST(TransformCommand, EstimatesLambda) {
  EXPECT_NEAR(json_of("transform examples/air_passengers.csv --lambda auto").at("lambda").get<double>(), 0.14802, 1e-5);
  EXPECT_THAT(run_nonstat("transform tests/data/cases/zeros-with-log.csv --lambda 0").err, HasSubstr("line 17"));
}

TEST(TransformCommand, ItsOutputCanBeTurnedBack) {
  const std::string steps = " --lambda 0 --difference 1 --seasonal-difference 1 --detrend 1";
  const Outcome forward = run_nonstat("transform examples/air_passengers.csv" + steps);
  const Outcome back = run_nonstat("transform - --inverse" + steps, forward.out);
  EXPECT_THAT(back.numbers("y"), Pointwise(DoubleNear(1e-8), load_series("air_passengers")));
  EXPECT_EQ(back.texts("ds").front(), "1949-01-01");
  EXPECT_EQ(run_nonstat("transform - --inverse --difference 1 --first 10", "y\n1\n2\n").numbers("y"),
            (std::vector<double>{10, 11, 13}));
}

TEST(SimulateCommand, DependsOnTheSeedAndNotOnTheThreads) {
  const std::string model = "simulate --order 1,1,0 --ar 0.5 --sma -0.4 --period 4 --length 20 --paths 5";
  const Outcome one = run_nonstat(model + " --threads 1");
  EXPECT_THAT(one.out, ::testing::StartsWith("unique_id,ds,y\n1,1,"));
  EXPECT_EQ(one.numbers("y").size(), 100U);
  EXPECT_EQ(one.out, run_nonstat(model + " --threads 3").out);
  EXPECT_NE(one.out, run_nonstat(model + " --seed 2").out);
}

TEST(SimulateCommand, TakesGivenInnovations) {
  EXPECT_EQ(run_nonstat("simulate --order 0,1,0 --innovations -", "e\n1\n2\n3\n").numbers("y"),
            (std::vector<double>{1, 3, 6}));
  EXPECT_EQ(run_nonstat("simulate --order 1,0,0").status, 2);
}

TEST(TheoryCommand, GivesCorrelationsAndCombinations) {
  EXPECT_EQ(run_nonstat("theory --ar 0.5 --lags 2").numbers("acf"), (std::vector<double>{1, 0.5, 0.25}));
  const Outcome sum = run_nonstat("theory --ma 0.5 --mean 2 --weights -", "sum\n1\n1\n");
  EXPECT_EQ(sum.numbers("mean").at(0), 4);
  EXPECT_EQ(sum.numbers("cov_sum").at(0), 3.5);
}

}  // namespace
}  // namespace nonstat::testing
