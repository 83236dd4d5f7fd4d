#include "nonstat/report/plot.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <numeric>
#include <pugixml.hpp>
#include <set>

#include "nonstat/command/command.hpp"
#include "nonstat/numeric/random.hpp"
#include "report/chart.hpp"
#include "report/fields.hpp"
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

/// Each chart of a plot as "title: layer, layer", where a layer is the class of a path that draws something.
std::vector<std::string> charts_of(const std::string& arguments, const Scratch& scratch) {
  const auto run = run_nonstat(arguments + " --plot " + scratch.path("plot.svg"));
  EXPECT_EQ(run.status, 0) << arguments << run.err;
  EXPECT_THAT(scratch.read("plot.svg"), Not(::testing::ContainsRegex("[ ML\"]-?(nan|inf)[ h\"%]"))) << arguments;
  pugi::xml_document svg;
  EXPECT_TRUE(svg.load_file(scratch.path("plot.svg").c_str())) << arguments;
  std::vector<std::string> charts;
  for (const auto& title : svg.select_nodes("//text[@class='title']")) {
    std::set<std::string> layers;
    for (const auto& path : title.node().next_sibling("svg").select_nodes(".//path[string-length(@d) > 8]")) {
      const std::string style = path.node().attribute("class").value();
      if (style != "grid" && style != "axis") layers.insert(style.starts_with("cells") ? "cells" : style);
    }
    charts.push_back(fmt::format("{}: {}", title.node().child_value(), fmt::join(layers, ", ")));
  }
  return charts;
}

TEST(Plot, DrawsEveryLayerOfEveryCommand) {
  const Scratch scratch;
  const std::string nile = " examples/nile.csv", volcano = " examples/volcano.csv";
  const std::string dates = scratch.write("dates.csv", "ds\n1900-07-01\n1930-07-01\n1975-01-01\n");
  const std::string fan = "y: data, model, model area, model inner area", bars = "correlation: data stems, model area";
  const std::string estimates = "y: faint specks, model, model area", shades = " (a shade for each factor of 8): cells";
  const std::string variogram = "Variogram: data dots, model";
  const std::vector<std::pair<std::string, std::vector<std::string>>> plots{
      {"forecast --method arima" + nile, {fan}},
      {"analyze --method arima" + nile, {fan}},
      {"backtest" + nile, {"y: data, model, model area"}},
      {"describe" + nile,
       {"y: data", "Auto" + bars, "Partial auto" + bars, "By time and lag: cells",
        "Spectrum: faint dense, model, model area"}},
      {"test white" + nile,
       {"y: white noise test, p = 8.9e-12: data", "Ordinary auto" + bars, "By time and lag: cells, data frame"}},
      {"test ljung-box" + nile,
       {"y: Ljung-Box test, p = 1.3e-14: data", "Ordinary auto" + bars, "By time and lag: cells"}},
      {"smooth" + nile, {estimates}},
      {"smooth --at " + dates + nile, {estimates}},
      {"trend --steps 1899" + nile, {"y: faint specks, model", "What the fit leaves: data"}},
      {"ssa --modes 1" + nile, {"Share of the variance: data stems", "Mode 1: model", "Mode 1: its component: data"}},
      {"eof --modes 1 examples/stations.csv",
       {"Share of the variance: data stems, model dots, other dots", "Mode 1: model", "Mode 1: its scores: data"}},
      {"covariance --covariance 'exponential(1, 16)' --length 200",
       {"In the basis" + shades, "Its imaginary part" + shades, "The covariance" + shades}},
      {"krige --grid 12" + volcano,
       {"Estimate, by x and y: alert specks, cells", "Standard error, by x and y: alert specks, cells", variogram}},
      {"krige --coords x --value 3 --grid 12" + volcano, {"Estimate: data specks, model, model area", variogram}}};
  for (const auto& [arguments, charts] : plots)
    EXPECT_THAT(charts_of(arguments, scratch), ::testing::ElementsAreArray(charts)) << arguments;
  for (const Command& command : commands()) {
    const auto runs_it = [&](const auto& plot) { return plot.first.starts_with(command.name + " "); };
    EXPECT_EQ(can_plot(command.name), std::ranges::any_of(plots, runs_it)) << command.name;
  }
}

TEST(Plot, AskingForAnAbsentFieldIsAFault) {
  const Record fields{{"table", Table{{{"y", std::vector{1.0}}}}}, {"name", "x"}};
  const Part part(fields);
  EXPECT_THROW((void)part["tabel"], std::logic_error);
  EXPECT_THROW((void)part["table"].numbers("z"), std::logic_error);
  EXPECT_THROW((void)part["table"].positions(), std::logic_error);
  EXPECT_THROW((void)part["name"].number(), std::logic_error);
  EXPECT_THAT(part.optional("other")["table"].numbers("y"), ::testing::IsEmpty());
  const Document without_series{.fields = fields};
  EXPECT_THROW((void)plot_svg("trend", {&without_series, 1}), std::logic_error);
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
