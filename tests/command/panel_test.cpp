#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "command/each_series.hpp"
#include "nonstat/command/file_inputs.hpp"
#include "support/data.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The failures of a panel whose series "b" runs `fault`.
std::vector<std::string> failures_with(const std::function<void()>& fault, const std::vector<std::string>& ids) {
  Panel panel;
  for (const std::string& id : ids) panel.series.push_back({.id = id});
  std::vector<std::string> failures;
  FileInputs inputs(std::nullopt, nullptr);
  Run run{.inputs = inputs, .execution = {.threads = 2}, .emit = [&](Document&& done) {
            failures.push_back(done.failure);
          }};
  for_each_series(run, panel, [&](const Series& series, std::size_t) {
    if (series.id == "b") fault();
    return Document();
  });
  return failures;
}

TEST(Panel, AnyExceptionStaysWithItsSeries) {
  const std::vector<std::string> ids{"a", "b", "c"};
  EXPECT_THAT(failures_with([] { throw std::out_of_range("index 7"); }, ids),
              ElementsAre("", HasSubstr("index 7"), ""));
  EXPECT_THAT(failures_with([] { throw std::bad_alloc(); }, ids), ElementsAre("", HasSubstr("out of memory"), ""));
  EXPECT_THAT(failures_with([] { throw 7; }, ids), ElementsAre("", HasSubstr("internal error"), ""));
}

TEST(Panel, AFaultOfTheWholeRunEndsIt) {
  EXPECT_THROW(failures_with([] { throw UsageError("bad option"); }, {"a", "b"}), UsageError);
  EXPECT_THROW(failures_with([] { throw Cancelled(); }, {"a", "b"}), Cancelled);
  EXPECT_THROW(failures_with([] { throw std::bad_alloc(); }, {"b"}), std::bad_alloc);
}

TEST(Panel, KeepsItsIdColumnsAsKeys) {
  const Frame frame = parse_frame("store,item,t,y\nnorth,a/b,1,5\nsouth,c,1,x\nnorth,a/b,2,6\nsouth,c,2,7\n");
  const Panel panel = make_panel(frame, {.time = {"t"}, .value = {"y"}, .id = {"store", "item"}});
  EXPECT_THAT(panel.key_names, ElementsAre("store", "item"));
  ASSERT_EQ(panel.series.size(), 2U);
  EXPECT_EQ(panel.series[0].id, "north/a/b");
  EXPECT_THAT(panel.series[0].keys, ElementsAre("north", "a/b"));
  EXPECT_NE(panel.series[1].problem, "");
  EXPECT_THAT(panel.series[1].keys, ElementsAre("south", "c"));
}

/// Sales that depend on two columns, one with a comma in its name. The last three rows are the future.
std::string priced_sales(int first, int end, int last_sale) {
  std::string text = "t,sales,\"price, usd\",promo\n";
  for (int t = first; t < end; ++t) {
    const int price = t * t % 11, promo = t % 5 == 0 ? 1 : 0;
    const double sales = 100 - 3 * price + 8 * promo + 0.01 * (t * t * t % 17);
    text += fmt::format("{},{},{},{}\n", t, t <= last_sale ? fmt::format("{}", sales) : "", price, promo);
  }
  return text;
}

TEST(Lists, ARegressorMayHaveACommaInItsName) {
  const Scratch scratch;
  const std::string model = scratch.path("model.json");
  for (const char* list : {R"('"price, usd",promo')", "'price, usd,promo'", "'promo,Price,USD'"}) {
    const auto run = run_nonstat(
        fmt::format("fit - --time t --value sales --order 0,0,0 --format json --regressors {} --save {}", list, model),
        priced_sales(1, 41, 40));
    ASSERT_EQ(run.status, 0) << list << run.err;
    const auto coefficients = nlohmann::json::parse(run.out)[0]["coefficients"];
    EXPECT_NEAR(coefficients["price, usd"]["estimate"], -3, 0.02) << list;
    EXPECT_NEAR(coefficients["promo"]["estimate"], 8, 0.1) << list;
  }
  const auto ahead = run_nonstat("forecast - --time t --value sales --from " + model, priced_sales(41, 44, 42));
  EXPECT_THAT(ahead.numbers("forecast"), ElementsAre(::testing::DoubleNear(100 - 3 * (43 * 43 % 11), 0.2)))
      << ahead.err;
}

TEST(Lists, EveryCommandFindsAColumnInTheSameWay) {
  for (const char* command :
       {"inspect examples/volcano.csv", "eof examples/volcano.csv", "krige examples/volcano.csv"}) {
    EXPECT_THAT(run_nonstat(fmt::format("{} --value depth", command)).err,
                ::testing::ContainsRegex("there is no column \"depth\".*; the columns are \"x\", \"y\""));
  }
}

TEST(Notices, JsonGivesTheCodesBesideTheSentences) {
  const auto run = run_nonstat("transform examples/air_passengers.csv --lambda auto --format json");
  const auto result = nlohmann::json::parse(run.out)[0];
  EXPECT_EQ(result["notice_codes"], nlohmann::json::array({"chosen_lambda"}));
  EXPECT_THAT(result["notices"][0].get<std::string>(), ::testing::StartsWith("Used --lambda 0.1"));
}

}  // namespace
}  // namespace nonstat::testing
