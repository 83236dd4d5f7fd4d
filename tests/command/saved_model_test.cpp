#include <fmt/core.h>

#include <filesystem>

#include "nonstat/io/model_file.hpp"
#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"
#include "nonstat/workflow/update.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

/// The header of the passenger file, and its rows from `first` to `end` - 1.
std::string passenger_rows(int first, int end) {
  const auto values = load_series("air_passengers");
  std::string text = "ds,y\n";
  for (int t = first; t < end; ++t) text += fmt::format("{}-{:02}-01,{}\n", 1949 + t / 12, t % 12 + 1, values[t]);
  return text;
}

class SavedModel : public ::testing::Test {
 protected:
  Scratch scratch;
  std::string model = scratch.path("model.json");
  Outcome update_with(const std::string& rows) {
    return run_nonstat("update - --from " + model + " --save " + model, rows);
  }
};

TEST_F(SavedModel, ForecastsAsTheFreshOneDoes) {
  for (const std::string method : {"combined", "arima"}) {
    const auto fresh =
        run_nonstat(fmt::format("forecast examples/air_passengers.csv --method {} --save {}", method, model));
    EXPECT_EQ(fresh.numbers("forecast").size(), 24U);
    EXPECT_EQ(run_nonstat("forecast --from " + model).out, fresh.out);
    EXPECT_EQ(run_nonstat("forecast examples/air_passengers.csv --from " + model).out, fresh.out);
  }
}

TEST_F(SavedModel, UpdatesToTheFilterOfTheWholeSeries) {
  ASSERT_EQ(run_nonstat("fit - --order 1,1,1 --seasonal 0,1,1 --save " + model, passenger_rows(0, 120)).status, 0);
  const Forecaster saved = parse_model_file(scratch.read("model.json"))[0];
  EXPECT_EQ(update_with(passenger_rows(120, 121)).status, 0);
  EXPECT_EQ(update_with(passenger_rows(121, 144)).status, 0);
  const auto updated = run_nonstat("forecast --horizon 5 --from " + model);
  EXPECT_EQ(updated.texts("ds")[0], "1961-01-01");
  const Arma& arma = static_cast<const ArimaModel&>(saved.lead()).arma();
  EXPECT_THAT(updated.numbers("forecast"),
              Pointwise(DoubleNear(1e-6), dense_arima(load_series("air_passengers"), arma, 1, 1, 5).mean));
}

TEST_F(SavedModel, RefusesRowsThatDoNotFollowOnAndStaysAsItWas) {
  ASSERT_EQ(run_nonstat("fit - --save " + model, passenger_rows(0, 120)).status, 0);
  const std::string before = scratch.read("model.json");
  for (const int first : {119, 121}) {
    const auto refused = update_with(passenger_rows(first, 130));
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("give the rows from 1959-01-01 on"));
  }
  EXPECT_EQ(scratch.read("model.json"), before);
  EXPECT_EQ(update_with("ds,y\n1959-01-01,\n1959-02-01,342\n").status, 0);
  EXPECT_EQ(update_with("406\n396\n").status, 0);
  EXPECT_EQ(run_nonstat("forecast --from " + model).texts("ds")[0], "1959-05-01");
}

TEST_F(SavedModel, IsNeverGivenAValueTooLargeToOpenAgain) {
  EXPECT_THAT(run_nonstat("forecast - --save " + model, "y\n1\n3e150\n2\n").err, HasSubstr("too large to model"));
  ASSERT_EQ(run_nonstat("forecast - --save " + model, passenger_rows(0, 120)).status, 0);
  EXPECT_THAT(update_with("ds,y\n1959-01-01,3e150\n").err, HasSubstr("too large to model"));
  EXPECT_EQ(run_nonstat("forecast --from " + model).texts("ds").at(0), "1959-01-01");
}

TEST_F(SavedModel, KeepsEverySeriesOfAPanel) {
  ASSERT_EQ(run_nonstat("fit - --save " + model, "unique_id,ds,y\na,1,5\na,2,7\nb,1,1\nb,2,2\nc,1,3\nc,2,4\n").status,
            0);
  const auto update = update_with("unique_id,ds,y\nb,3,4\nc,9,1\nd,3,1\n");
  EXPECT_EQ(update.status, 3);
  EXPECT_THAT(update.err, HasSubstr("no series of this name"));
  EXPECT_THAT(run_nonstat("forecast --horizon 1 --from " + model).texts("ds"), ::testing::ElementsAre("3", "4", "3"));
}

TEST_F(SavedModel, TakesFutureRegressorsFromNewRows) {
  ASSERT_EQ(run_nonstat("fit - --value y --regressors x --order 0,0,0 --save " + model,
                        "ds,y,x\n1,3,1\n2,5,2\n3,9,4\n4,7,3\n")
                .status,
            0);
  EXPECT_THAT(run_nonstat("forecast --from " + model).err, HasSubstr("regressor x has no value"));
  EXPECT_THAT(run_nonstat("forecast - --value y --from " + model, "ds,y,x\n5,,10\n6,,20\n").numbers("forecast"),
              Pointwise(DoubleNear(1e-9), {21.0, 41.0}));
}

TEST_F(SavedModel, RefusesDamagedAndNewerFiles) {
  const std::string good = read_file(source_path("tests/data/model_version_1.json"));
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const auto refusal = [&](const std::string& text) {
    const auto run = run_nonstat("forecast --from " + scratch.write("bad.json", text));
    EXPECT_EQ(run.status, 1);
    return run.err;
  };
  EXPECT_THAT(refusal(good.substr(0, good.size() / 2)), HasSubstr("damaged"));
  EXPECT_THAT(refusal(changed("\"sigma2\":", "\"sigma2\":-")), HasSubstr("\"sigma2\" is -"));
  EXPECT_THAT(refusal(changed("\"ma\":[", "\"ma\":[1,2,")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(changed("\"version\":1", "\"version\":99")), HasSubstr("upgrade nonstat"));
  EXPECT_THAT(refusal("[1]"), HasSubstr("not a nonstat model file"));
}

TEST(ModelFile, OfVersionOneStillGivesItsForecast) {
  const Outcome expected{.out = read_file(source_path("tests/data/model_version_1_forecast.csv"))};
  const auto run = run_nonstat("forecast --from tests/data/model_version_1.json --horizon 3");
  EXPECT_EQ(run.texts("ds"), expected.texts("ds"));
  for (const char* column : {"forecast", "lo_95"}) {
    EXPECT_THAT(run.numbers(column), Pointwise(DoubleNear(1e-6), expected.numbers(column)));
  }
}

TEST(ModelFile, OfTheReleaseGivesItsStoredForecast) {
  for (const std::string stem : {"tests/data/released/arfima", "tests/data/released/combined"}) {
    const Outcome expected{.out = read_file(source_path(stem + "-forecast.csv"))};
    const auto run = run_nonstat("forecast --horizon 12 --from " + stem + ".json");
    EXPECT_EQ(run.texts("ds"), expected.texts("ds"));
    for (const char* column : {"forecast", "lo_80", "hi_80", "lo_95", "hi_95"})
      EXPECT_THAT(run.numbers(column), Pointwise(DoubleNear(1e-8), expected.numbers(column))) << stem;
  }
}

TEST_F(SavedModel, ASeriesThatCannotBeSimulatedLeavesTheOthers) {
  std::string rows = "unique_id,t,y,x\n";
  for (int t = 1; t <= 32; ++t) {
    if (t <= 30) rows += fmt::format("short,{},{},{}\n", t, t * t % 7, t % 3);
    rows += fmt::format("long,{},{},{}\n", t, t <= 30 ? std::to_string(t * t % 7) : "", t % 3);
  }
  ASSERT_EQ(run_nonstat("fit - --value y --regressors x --order 0,0,0 --save " + model, rows).status, 0);
  const auto run = run_nonstat("simulate --length 2 --paths 2 --from " + model);
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.texts("unique_id"), ::testing::ElementsAre("long/1", "long/1", "long/2", "long/2"));
  EXPECT_THAT(run.err, HasSubstr("series \"short\": at 31: the regressor x has no value"));
}

TEST(ModelFile, OfVersionTwoKeepsItsSchedule) {
  const auto run = run_nonstat("forecast --from tests/data/model_version_2.json --horizon 3");
  EXPECT_THAT(run.texts("ds"), ::testing::ElementsAre("2024-02-03", "2024-02-04", "2024-02-05"));
  EXPECT_THAT(run.numbers("forecast"), Pointwise(DoubleNear(1e-6), {148.2014132, 0.0, 99.8471133}));
  const auto saved = parse_model_file(read_file(source_path("tests/data/model_version_2.json")));
  EXPECT_EQ(parse_model_file(model_file({model_entry(saved[0])}))[0].schedule.open, saved[0].schedule.open);
}

TEST(ModelFile, OfVersionThreeKeepsItsSettingsAndHistory) {
  const auto stored = run_nonstat("forecast --from tests/data/model_version_3.json");
  EXPECT_EQ(stored.numbers("forecast").size(), 24U);
  EXPECT_EQ(stored.out, run_nonstat("forecast examples/air_passengers.csv --period 12 --lambda 0.5 --outliers no").out);
}

TEST(ModelFile, HoldsOnlyThePastThatMatters) {
  Random random(1);
  const Series series{.values = draw_arima({.ar = {0.5}, .ma = {0.7}}, 20'000, random, 1)};
  const Forecaster whole = fit(series, {.order = ArimaOrder{1, 1, 1}, .constant = true});
  const std::string text = model_file({model_entry(whole)});
  EXPECT_LT(text.size(), 15'000U);
  const Series rows{.values = {series.values.back() + 1}, .timed = false};
  EXPECT_THAT(forecast(update(parse_model_file(text)[0], rows)).steps.bands[0].high,
              Pointwise(DoubleNear(1e-9), forecast(update(whole, rows)).steps.bands[0].high));
}

}  // namespace
}  // namespace nonstat::testing
