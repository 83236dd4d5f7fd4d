#include <gmock/gmock.h>

#include <fmt/core.h>

#include <numeric>

#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

TEST(Reading, GivesOneSeriesInManyForms) {
  for (const char* text :
       {"ds,y\n2020-01-01,1.5\n2020-02-01,2\n2020-04-01,3\n",
        "Title\r\n\r\nDatum;Wert\r\n01.04.2020;3\r\n01.02.2020;2\r\n01.01.2020;1,5\r\nSource: us\r\n",
        "# comment\n2020  1  1.5\n2020  2  2\n2020  4  3\n",
        "geo\t2020M01\t2020M02\t2020M03\t2020M04\nDE\t1.5\t2 p\t:\t3\n",
        "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n2020,1.5,2,***,3\n"}) {
    EXPECT_THAT(run_nonstat("inspect -", text).out, HasSubstr(",3,1,2020-01-01,2020-04-01,monthly,")) << text;
  }
}

TEST(Reading, RefusesWithTheLineAndTheText) {
  const auto outcome = run_nonstat("inspect -", "ds,y\n1,5\n2,1O7.5\n3,6\n4,7\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("line 3, column \"y\": \"1O7.5\""));
  EXPECT_THAT(run_nonstat("inspect -", "ds,y\n01/01/2020,5\n01/02/2020,6\n01/03/2020,7\n").err, HasSubstr("ambiguous"));
}

TEST(Reading, KeepsIdsAsTextAndWritesTheGoodSeries) {
  const auto outcome = run_nonstat("inspect -", "unique_id,ds,y\n007,1,5\nNA,1,6\n=1+1,1,7\nempty,1,\n");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.texts("unique_id"), ElementsAre("007", "NA", "'=1+1"));
  EXPECT_THAT(outcome.err, HasSubstr("series \"empty\""));
}

Outcome on_case(const std::string& command, const std::string& file) {
  return run_nonstat(command + " tests/data/reading/" + file);
}

TEST(Reading, GivesTheSeriesOfFilesAsPeopleSaveThem) {
  const char* days = "sales,12,0,2020-01-01,2020-01-12,daily";
  const std::vector<std::pair<const char*, const char*>> cases{
      {"excel2013.xlsx", days},
      {"checkbox.xlsx", days},
      {"wb2.xlsx", days},
      {"sty2.xlsx", days},
      {"thai.xlsx", days},
      {"strict-hours.xlsx", "sales,12,0,2020-01-01T00:00:00,2020-01-01T11:00:00,hourly"},
      {"merged-ids.xlsx", "south,12,0,2020-01-01,2020-12-01,monthly"},
      {"hidden-first.xlsx", "y,10,0,1,10,steps"},
      {"dates-yymondd.csv", "y,1000,0,2010-03-01,2012-11-24,daily"},
      {"logger-units-row.csv", "Air_Max,200,0,"},
      {"trailing-remark-cell.csv --value tmax", "tmax,72,0,2015-01-01,2020-12-01,monthly"},
      {"index-table-no-header.csv", "y,188,0,2005-01-01,2020-08-01,monthly"},
      {"year-month-name-rule-footer.csv", "Price index,48,0,2018-01-01,2021-12-01,monthly"},
      {"running-seasons.csv", "ANOM,180,0,2000-01-01,2014-12-01,monthly"},
      {"stacked-tables.csv", "Users,28,0,0,27,steps"},
      {"volume-with-suffix.csv --value Vol.", "Vol.,60,0,2024-01-01,2024-02-29,daily"},
      {"mfrac.csv", "y,20,0,2024-01-01T10:00:00,2024-01-01T10:09:30,30 seconds"},
      {"xsddate2.csv", "y,40,0,2024-01-01,2024-02-09,daily"},
      {"berlin6h.csv --time-zone Europe/Berlin",
       "y,1400,0,2024-01-01T01:00:00+01:00,2024-12-15T19:00:00+01:00,6 hours"},
      {"santiago-naive.csv --time-zone America/Santiago",
       "y,95,0,2024-04-05T00:00:00-03:00,2024-04-08T22:00:00-04:00,hourly"}};
  for (const auto& [file, row] : cases)
    EXPECT_THAT(on_case("inspect", file).out, HasSubstr(std::string("\n") + row)) << file;
  const auto ids = [](const char* file) { return on_case("inspect", file).texts("unique_id"); };
  EXPECT_THAT(ids("merged-head.xlsx"), ElementsAre("north/sales", "north/cost", "south/sales", "south/cost"));
  EXPECT_THAT(ids("logger-units-row.csv"), ElementsAre("Air_Max", "Air_Min", "Batt"));
  EXPECT_THAT(ids("percent-id.csv"), ElementsAre("A", "% margin", "B"));
  EXPECT_THAT(on_case("inspect", "xlsxwriter-formula.xlsx --value revenue").err, HasSubstr("never calculated"));
}

TEST(Reading, GivesEachCommandTheDataThatWereMeant) {
  const auto session = on_case("forecast --horizon 71", "trading-session.csv").texts("ds");
  ASSERT_EQ(session.size(), 71);
  EXPECT_EQ(session[0], "2024-03-11T09:00:00");
  EXPECT_EQ(session[69], "2024-03-15T15:30:00");
  EXPECT_EQ(session[70], "2024-03-18T09:00:00");
  EXPECT_THAT(on_case("forecast --horizon 28 --total", "sales-rows-only.csv").numbers("forecast"),
              ElementsAre(AllOf(Ge(7), Le(12))));
  const auto months =
      on_case("forecast --horizon 6 --resample monthly --aggregate sum", "partial-last-month.csv").numbers("forecast");
  EXPECT_THAT(std::reduce(months.begin(), months.end()) / 6, AllOf(Ge(2900), Le(3200)));
  for (const char* command : {"trend", "smooth", "forecast", "describe"})
    EXPECT_THAT(on_case(command, "co2-typo-2080.csv").err, HasSubstr("error: line 259: the time \"2080-06-01\""));
  EXPECT_THAT(run_nonstat("eof -", "year,a,b\n2001,1,2\n2002,3,1\n2030,2,2\n2004,5,1\n2005,1,1\n2006,4,3\n").err,
              HasSubstr("error: line 4"));
  EXPECT_THAT(on_case("krige", "krige-total-row.csv").numbers("estimate"),
              AllOf(Each(Le(250)), ::testing::SizeIs(Ge(100))));
  EXPECT_THAT(on_case("eof --format json", "eof-obs-counter.csv").out, HasSubstr(":0.7601"));
}

TEST(Reading, FollowsOnFromAModelAcrossClosedHours) {
  const Scratch scratch;
  const std::string model = scratch.path("model.json");
  ASSERT_EQ(on_case("forecast --save " + model, "trading-session.csv").status, 0);
  std::string rows = "ds,y\n";
  for (int k = 0; k < 16; ++k)
    rows += fmt::format("2024-03-{} {}:{:02},400\n", 11 + k / 14, 9 + k % 14 / 2, k % 2 * 30);
  EXPECT_THAT(run_nonstat("forecast - --horizon 1 --from " + model, rows).texts("ds"),
              ElementsAre("2024-03-12T10:00:00"));
}

TEST(Writing, RefusesTwoOutputsThatAreOneFile) {
  const Scratch scratch;
  const std::string path = scratch.path("a.svg");
  std::filesystem::create_symlink(path, scratch.path("link"));
  for (const std::string& others :
       {"--output " + scratch.path("./a.svg"), "--output " + scratch.path("link"), "--plot " + path}) {
    const auto outcome = run_nonstat(fmt::format("forecast examples/nile.csv --save {} {}", path, others));
    EXPECT_EQ(outcome.status, 2) << others;
    EXPECT_THAT(outcome.err, HasSubstr("name one file"));
    EXPECT_FALSE(std::filesystem::exists(path));
  }
  EXPECT_THAT(run_nonstat("forecast examples/nile.csv --save /dev/stdout").err, HasSubstr("name one file"));
  EXPECT_EQ(run_nonstat("forecast examples/nile.csv --save /dev/null --output /dev/null").status, 0);
}

TEST(Writing, RefusesFormatsThatItDoesNotWrite) {
  const Scratch scratch;
  for (const char* name : {"a.parquet", "a.XLSX", "a.csv.gz", "a.tsv"}) {
    EXPECT_EQ(run_nonstat("inspect examples/nile.csv --output " + scratch.path(name)).status, 2) << name;
    EXPECT_FALSE(std::filesystem::exists(scratch.path(name)));
  }
  EXPECT_EQ(run_nonstat("inspect examples/nile.csv --output " + scratch.path("a.out")).status, 0);
}

TEST(Writing, SavesThoughTheReaderLeavesEarly) {
  const Scratch scratch;
  run_nonstat("forecast examples/nile.csv --horizon 5000 --save " + scratch.path("m.json") + " | head -1");
  EXPECT_EQ(run_nonstat("forecast --from " + scratch.path("m.json")).status, 0);
}

TEST(Writing, SparesTheInputAndReportsAFullDisk) {
  const Scratch scratch;
  const std::string path = scratch.write("in.csv", "y\n1\n2\n");
  EXPECT_EQ(run_nonstat("inspect " + path + " --output " + path).status, 1);
  EXPECT_EQ(scratch.read("in.csv"), "y\n1\n2\n");
  EXPECT_THAT(run_nonstat("inspect " + path + " --output /dev/full").err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace nonstat::testing
