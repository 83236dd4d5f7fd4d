#include <gmock/gmock.h>

#include "io/reading.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

const std::vector<int> days_with_sales{0, 1, 3, 5, 6, 9, 11, 12, 15};

/// The values are `least` and one more, in turn.
std::string log_of(double least, std::string_view id = "") {
  std::string text = id.empty() ? "ds,y\n" : "id,ds,y\n";
  for (int k = 0; const int date : days_with_sales) text += fmt::format("{}{},{}\n", id, day(date), least + k++ % 2);
  return text;
}

TEST(AbsentRows, AreZeroForSmallCountsThatAreNeverZero) {
  EXPECT_EQ(reading_of(log_of(1)), "y 2024-01-01 daily: 1 2 0 1 0 2 1 0 0 2 0 1 2 0 0 1");
  EXPECT_THAT(note_on(log_of(1)), HasSubstr("took 7 times without a row as zero"));
  for (const double least : {0.0, 1.5, 40.0, -2.0}) EXPECT_THAT(reading_of(log_of(least)), HasSubstr(" _ _ ")) << least;
  EXPECT_THAT(reading_of(log_of(1) + day(2) + ",\n"), HasSubstr(": 1 2 _ 1 0 2"));
}

TEST(AbsentRows, MeanWhatTheOptionSays) {
  EXPECT_THAT(reading_of(log_of(1), {.absent = Absent::gap}), HasSubstr(": 1 2 _ 1 _ 2"));
  EXPECT_THAT(reading_of(log_of(40), {.absent = Absent::zero}), HasSubstr(": 40 41 0 40 0 41"));
  EXPECT_EQ(reading_of("ds,y\n2024-01-02,9.5\n2024-01-04,7\n2024-01-07,3\n", {.absent = Absent::zero}),
            "y 2024-01-02 daily: 9.5 0 7 0 0 3");
}

TEST(AbsentRows, RunToTheEndOfALog) {
  EXPECT_THAT(reading_of(log_of(1, "a,") + "b," + day(10) + ",30\nb," + day(12) + ",1\n"),
              EndsWith("b 2024-01-11 daily: 30 0 1 0 0 0"));
}

TEST(AbsentRows, DoNotProlongARecordThatHasNone) {
  std::string text = log_of(1, "a,");
  for (int date = 0; date < 9; ++date) text += fmt::format("b,{},2\n", day(date));
  EXPECT_THAT(reading_of(text), EndsWith("daily: 2 2 2 2 2 2 2 2 2"));
  EXPECT_THAT(reading_of(text, {.absent = Absent::zero}), EndsWith("2 0 0 0 0 0 0 0"));
}

TEST(AbsentRows, KeepTheRegressorsOfTheRowBefore) {
  const Series series =
      series_of("t,y,price\n1,2,5\n2,1,6\n4,1,7\n5,,8\n", {.regressors = {"price"}, .absent = Absent::zero});
  EXPECT_THAT(series.values, ElementsAre(2, 1, 0, 1));
  EXPECT_THAT(series.regressors.at(0).values, ElementsAre(5, 6, 6, 7, 8));
}

TEST(AbsentRows, AreZeroInSumsByTheSameRule) {
  const PanelOptions sums{.resample = "daily", .aggregate = Aggregate::sum};
  EXPECT_THAT(reading_of(log_of(1) + day(3) + ",4\n", sums), HasSubstr(": 1 2 0 5 0 2"));
  EXPECT_THAT(reading_of(log_of(40), sums), HasSubstr(": 40 41 _ 40"));
  EXPECT_THAT(reading_of(log_of(1), {.resample = "daily"}), HasSubstr(": 1 2 _ 1"));
}

TEST(AbsentRows, AreZeroInSumsOfSingleSalesButNotOfReadings) {
  std::string sales = "ds,y\n";
  std::string readings = sales;
  for (int k = 0; k < 48; ++k) {
    if (k / 8 == 2) continue;
    sales += fmt::format("{} {:02}:{:02},12.5\n", day(k / 8), 9 + k % 8 * (k % 8) / 5, k);
    readings += fmt::format("{} {:02}:00:0{},12.5\n", day(k / 8), k % 8 * 3, k * k % 7);
  }
  const PanelOptions sums{.resample = "daily", .aggregate = Aggregate::sum};
  EXPECT_EQ(reading_of(sales, sums), "y 2024-01-01 daily: 100 100 0 100 100 100");
  EXPECT_EQ(reading_of(readings, sums), "y 2024-01-01 daily: 100 100 _ 100 100 100");
}

/// 20 a day, from the day `first` to the one before `end`, on so many days of the week.
std::string daily(int first, int end, int per_week = 7) {
  std::string text = "ds,y\n";
  for (int date = first; date < end; ++date) {
    if (date % 7 < per_week) text += day(date) + ",20\n";
  }
  return text;
}

TEST(PartialSums, AreLeftOut) {
  const PanelOptions weekly{.resample = "weekly", .aggregate = Aggregate::sum};
  EXPECT_EQ(reading_of(daily(1, 27), weekly), "y 2024-01-08 weekly: 140 140");
  EXPECT_THAT(note_on(daily(1, 27), weekly), HasSubstr("left out the sums for 2024-01-01 and 2024-01-22"));
  EXPECT_EQ(reading_of(daily(0, 19, 5), weekly), "y 2024-01-01 weekly: 100 100 100");
  EXPECT_EQ(reading_of(daily(0, 16) + day(16) + ",\n" + day(20) + ",\n", weekly), "y 2024-01-01 weekly: 140 140");
  EXPECT_EQ(reading_of(daily(1, 17), {.resample = "weekly"}), "y 2024-01-01 weekly: 20 20 20");
  EXPECT_EQ(reading_of(daily(0, 60), {.resample = "monthly", .aggregate = Aggregate::sum}),
            "y 2024-01-01 monthly: 620 580");
}

TEST(PartialSums, OfUnevenRowsShowAgainstTheOtherSteps) {
  std::string text = "ds,y\n";
  for (int date = 0; date < 6; ++date)
    text += fmt::format("{0} 09:{1:02}:07,20\n{0} 17:{1:02}:00,30\n", day(date), 10 + date * date);
  const PanelOptions sums{.resample = "daily", .aggregate = Aggregate::sum};
  EXPECT_EQ(reading_of(text, sums), "y 2024-01-01 daily: 50 50 50 50 50 50");
  EXPECT_EQ(reading_of(text + day(6) + " 09:00:00,20\n", sums), "y 2024-01-01 daily: 50 50 50 50 50 50");
}

}  // namespace
}  // namespace nonstat::testing
