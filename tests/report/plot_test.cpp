#include "nonstat/report/plot.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>
#include <pugixml.hpp>

#include "nonstat/numeric/random.hpp"
#include "report/chart.hpp"
#include "support/data.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<std::string> labels(const Axis& axis) {
  std::vector<std::string> texts;
  for (const Tick& tick : axis.ticks(5)) texts.push_back(tick.label);
  return texts;
}

TEST(Axis, HasRoundTicks) {
  EXPECT_THAT(labels({AxisKind::plain, -0.13, 0.31}), ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(labels({AxisKind::plain, 1e9 + 95, 1e9 + 125}), ElementsAre("1000000100", "1000000110", "1000000120"));
  EXPECT_THAT(labels({AxisKind::log, -0.2, 2.5}), ElementsAre("1", "10", "100"));
  EXPECT_THAT(labels({AxisKind::time, -36'000, 100}), ElementsAre("1880", "1900", "1920", "1940", "1960"));
  EXPECT_THAT(labels({AxisKind::time, 10, 350}), ElementsAre("Apr 1970", "Jul 1970", "Oct 1970"));
  EXPECT_THAT(labels({AxisKind::time, 0.7, 1.6}), ElementsAre("18:00", "2 Jan", "06:00", "12:00"));
}

TEST(Chart, ThinningKeepsTheExtremes) {
  auto ys = Random(1).normals(100'000);
  std::vector<double> xs(ys.size());
  std::iota(xs.begin(), xs.end(), 0.0);
  ys[777] = 50;
  ys[778] = -50;
  const auto places = extremes(xs, ys, 640);
  EXPECT_LE(places.size(), 1280U);
  EXPECT_THAT(places, ::testing::AllOf(Contains(777), Contains(778)));
}

TEST(Plot, IsWellFormedSvgForEveryCommand) {
  const Scratch scratch;
  Random random(2);
  std::string points = "x,y,depth\n";
  for (int i = 0; i < 40; ++i) points += fmt::format("{},{},{}\n", random.uniform(), random.uniform(), random.normal());
  const std::string table = scratch.write("points.csv", points);
  const std::string nile = " examples/nile.csv";
  for (const std::string& arguments :
       {"forecast" + nile, "analyze" + nile, "describe" + nile, "test white" + nile, "test adf" + nile,
        "backtest" + nile, "smooth" + nile, "trend" + nile, "ssa" + nile, "eof " + table,
        std::string("covariance --covariance 'exponential(1, 16)' --length 200 --basis haar"),
        "krige --grid 12 " + table, "krige --coords x --value depth --grid 12 " + table}) {
    const auto run = run_nonstat(arguments + " --plot " + scratch.path("plot.svg"));
    ASSERT_EQ(run.status, 0) << arguments << run.err;
    pugi::xml_document svg;
    EXPECT_TRUE(svg.load_file(scratch.path("plot.svg").c_str())) << arguments;
    EXPECT_GE(svg.select_nodes("//path").size(), 3U) << arguments;
    EXPECT_THAT(scratch.read("plot.svg"), Not(::testing::ContainsRegex("[ ML\"]-?(nan|inf)[ h\"%]"))) << arguments;
  }
}

TEST(Plot, KeepsANameTextAndLeavesNoFileOnFailure) {
  const Scratch scratch;
  run_nonstat("forecast - --delimiter , --plot " + scratch.path("a.svg"), "<a&b>\xff\n1\n3\n2\n");
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_file(scratch.path("a.svg").c_str()));
  EXPECT_THAT(svg.select_node("//text[@class='title']").node().child_value(), ::testing::StartsWith("<a&b>"));
  EXPECT_EQ(run_nonstat("forecast tests/data/cases/typo-in-number.csv --plot " + scratch.path("b.svg")).status, 1);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("b.svg")));
}

TEST(Report, IsWrittenForEveryHardSeries) {
  const Scratch scratch;
  for (const char* name :
       {"constant", "exact-line", "one-observation", "three-observations", "two-seasons-only", "offset-huge",
        "scale-huge", "missing-in-middle", "intermittent-counts", "decimal-slip-near-end"}) {
    const auto run =
        run_nonstat(fmt::format("analyze tests/data/cases/{}.csv --report {}", name, scratch.path("r.html")));
    EXPECT_EQ(run.status, 0) << name << run.err;
    EXPECT_THAT(scratch.read("r.html"), HasSubstr("data-figure=\"forecast\"")) << name;
    EXPECT_THAT(scratch.read("r.html"), Not(::testing::ContainsRegex("[ ML\"]-?(nan|inf)[ h\"%]"))) << name;
  }
}

TEST(Terminal, HasColourOnlyWhenAskedFor) {
  const Table future{
      {{"forecast", std::vector{3.0, 4.0}}, {"lo_95", std::vector{2.0, 1.0}}, {"hi_95", std::vector{4.0, 9.0}}}};
  const Document document{.fields = {{"forecast", future}},
                          .evidence = {{"series", Table{{{"y", std::vector{0.0, missing, 2.0}}}}}}};
  EXPECT_THAT(terminal_chart(document, 60, true), HasSubstr("\x1b["));
  EXPECT_THAT(terminal_chart(document, 60, false),
              ::testing::AllOf(::testing::StartsWith("9 │"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(run_nonstat("analyze examples/nile.csv").out, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace nonstat::testing
