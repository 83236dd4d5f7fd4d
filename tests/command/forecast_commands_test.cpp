#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/data.hpp"
#include "support/dense_arima.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

nlohmann::json json_of(const std::string& arguments) {
  return nlohmann::json::parse(run_nonstat(arguments + " --format json").out).at(0);
}

TEST(FitCommand, GivesTheAirlineModel) {
  const auto fit = json_of("fit examples/air_passengers.csv --order 0,1,1 --seasonal 0,1,1 --lambda 0");
  EXPECT_EQ(fit["model"], "ARIMA(0,1,1)(0,1,1)[12]");
  EXPECT_NEAR(fit["coefficients"]["ma1"]["estimate"], -0.40182, 5e-6);
  EXPECT_NEAR(fit["coefficients"]["sma1"]["estimate"], -0.55694, 5e-6);
  EXPECT_NEAR(fit["log_likelihood"], 244.6965, 5e-5);
  EXPECT_EQ(fit["converged"], true);
}

TEST(FitCommand, AnOrderTurnsEveryChoiceOff) {
  EXPECT_EQ(json_of("fit examples/air_passengers.csv --order 1,1,0")["model"], "ARIMA(1,1,0)");
  const auto level = json_of("fit examples/air_passengers.csv --order 1,0,0");
  EXPECT_EQ(level["model"], "ARIMA(1,0,0) with intercept");
  EXPECT_EQ(level["transform"], "none");
  EXPECT_EQ(run_nonstat("fit examples/nile.csv --order 1,1").status, 2);
  EXPECT_GT(run_nonstat("fit examples/nile.csv --candidates").numbers("aicc").size(), 5U);
}

TEST(ForecastCommand, ListsMembersWhoseWeightsAddUpToOne) {
  const auto result = json_of("forecast examples/air_passengers.csv --level 50,99.5 --horizon 2");
  double total = 0;
  for (const auto& member : result["members"]) total += member["weight"].get<double>();
  EXPECT_NEAR(total, 1, 1e-12);
  EXPECT_LT(result["forecast"][1]["lo_99.5"], result["forecast"][1]["lo_50"]);
}

TEST(ForecastCommand, WritesTheSameForAnyThreadCount) {
  Random random(1);
  std::string panel = "unique_id,ds,y\n";
  for (int id = 0; id < 30; ++id) {
    const auto y = draw_arima(random_arma({1, 0, 1}, random), 20 + id, random, 1);
    for (std::size_t t = 0; t < y.size(); ++t) panel += fmt::format("s{},{},{}\n", id, t + 1, y[t]);
  }
  const auto one = run_nonstat("forecast - --period 4 --paths 2 --threads 1", panel);
  EXPECT_THAT(one.out, StartsWith("unique_id,ds,forecast,lo_80,hi_80,lo_95,hi_95,path_1,path_2\ns0,21,"));
  EXPECT_EQ(run_nonstat("forecast - --period 4 --paths 2 --threads 5", panel).out, one.out);
}

TEST(ForecastCommand, LabelsAFallback) {
  EXPECT_THAT(run_nonstat("forecast tests/data/cases/three-observations.csv").err, HasSubstr("Fallback"));
}

TEST(BacktestCommand, HasARowForEachCutoffAndStep) {
  const auto run = run_nonstat("backtest examples/air_passengers.csv --horizon 6 --origins 3 --step 12");
  EXPECT_EQ(run.texts("cutoff").size(), 18U);
  EXPECT_EQ(run.texts("cutoff").front(), "1958-06-01");
  EXPECT_EQ(run.texts("ds").back(), "1960-12-01");
  EXPECT_THAT(run.err, HasSubstr("3 origins, of which 0 failed"));
}

TEST(AnalyzeCommand, SaysWhatWasChosenAndWhy) {
  EXPECT_THAT(run_nonstat("analyze examples/air_passengers.csv").out,
              AllOf(HasSubstr("Logarithms"), HasSubstr("One seasonal difference"), HasSubstr("ARIMA(0,1,1)(0,1,1)[12]"),
                    HasSubstr("Residuals: white"), HasSubstr("1961-01-01")));
  const auto result = json_of("analyze examples/air_passengers.csv --horizon 3");
  EXPECT_GE(result["findings"].size(), 3U);
  EXPECT_EQ(result["residuals_white"], true);
  EXPECT_EQ(result["forecast"].size(), 3U);
}

TEST(AnalyzeCommand, MendsResidualsThatAreWhiteOnlyOnAverage) {
  const auto result = json_of("analyze tests/data/lsma1_seed42.csv");
  EXPECT_EQ(result["before"]["residual_check"]["white"], false);
  EXPECT_GT(result["before"]["residual_check"]["ljung_box"]["p_value"], 0.05);
  EXPECT_THAT(result["model"].get<std::string>(), StartsWith("local ARMA(0,1) varying ma1:1"));
  EXPECT_EQ(result["residuals_white"], true);
}

TEST(AnalyzeCommand, FindsLongMemory) {
  const auto series = run_nonstat("simulate --method arfima --d 0.35 --length 3000").out;
  EXPECT_THAT(run_nonstat("analyze -", series).out,
              AllOf(HasSubstr("It has long memory (d = 0.3"), HasSubstr("ARFIMA(0,d,0)")));
}

TEST(LocalCommands, RecoverASimulatedCurveAndSaveIt) {
  const Scratch scratch;
  const auto file =
      scratch.write("y.csv", run_nonstat("simulate --curves ar1:-0.7:1.4,sigma:1:1 --mean 5 --length 3000").out);
  const auto fit =
      json_of("fit " + file + " --method local --order 1,0,0 --vary ar1:1,sigma:1 --save " + scratch.path("m.json"));
  for (const auto& [name, value] : {std::pair{"ar1.0", -0.7}, {"ar1.1", 1.4}, {"sigma.1", 1}, {"intercept", 5}}) {
    EXPECT_NEAR(fit["coefficients"][name]["estimate"], value, 3 * fit["coefficients"][name]["std_error"].get<double>())
        << name;
  }
  EXPECT_EQ(fit["constancy"]["df"], 2);
  EXPECT_EQ(run_nonstat("fit " + file + " --order 1,0,0 --vary ar1:spline5 --curves").numbers("lo_95").size(), 101U);
  EXPECT_EQ(run_nonstat("simulate --length 4 --paths 2 --from " + scratch.path("m.json")).texts("ds").at(4), "3001");
  EXPECT_THAT(run_nonstat("simulate --curves d:0.3:0.4").err, HasSubstr("d is not within"));
}

}  // namespace
}  // namespace nonstat::testing
