#include <gmock/gmock.h>

#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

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

TEST(Writing, SparesTheInputAndReportsAFullDisk) {
  const Scratch scratch;
  const std::string path = scratch.write("in.csv", "y\n1\n2\n");
  EXPECT_EQ(run_nonstat("inspect " + path + " --output " + path).status, 1);
  EXPECT_EQ(scratch.read("in.csv"), "y\n1\n2\n");
  EXPECT_THAT(run_nonstat("inspect " + path + " --output /dev/full").err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace nonstat::testing
