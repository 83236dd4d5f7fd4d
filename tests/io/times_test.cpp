#include <gmock/gmock.h>

#include <ranges>

#include "io/reading.hpp"

namespace nonstat::testing {
namespace {

using ::testing::HasSubstr;

/// The reading of a file with these times, set apart by bars, and the values 1, 2, 3, ...
std::string with_times(std::string_view times, const PanelOptions& options = {}, const char* name = "ds") {
  std::string text = fmt::format("{};y\n", name);
  for (int row = 0; const auto time : std::views::split(times, '|')) {
    text += fmt::format("{};{}\n", std::string_view(time.begin(), time.end()), ++row);
  }
  return reading_of(text, options);
}

TEST(Times, AreReadInEveryForm) {
  const std::vector<std::pair<const char*, std::vector<const char*>>> forms{
      {"1999-11-01 monthly",
       {"1999-11|1999-12|2000-01", "1999 NOV|1999 DEC|2000 JAN", "Nov-99|Dec-99|Jan-00", "199911|199912|200001",
        "1999M11|1999M12|2000M01", "11/1/1999|12/1/1999|1/1/2000", "01.11.99|01.12.99|01.01.00", "36465|36495|36526",
        "1999.875|1999.958|2000.042", "nov 1999|dic 1999|gen 2000", "1999年11月|1999年12月|2000年1月"}},
      {"2020-07-01 quarterly", {"2020Q3|2020Q4|2021Q1", "Q3 2020|Q4 2020|Q1 2021", "2020-T3|2020-T4|2021-T1"}},
      {"2020-12-21 weekly", {"2020-W52|2020-W53|2021-W01"}},
      {"1850-02-27 daily", {"18500227|18500228|18500301", "Feb 27, 1850|Feb 28, 1850|March 1, 1850"}},
      {"2020-12-30 daily", {"20-12-30|20-12-31|21-01-01", "30/12/20|31/12/20|01/01/21"}},
      {"2005-01-01 yearly",
       {"2005|2006|2007", "2005/06|2006/07|2007/08", "2005-2006|2006-2007|2007-2008", "FY05|FY06|FY07"}},
      {"2020-01-06T11:00:00 hourly",
       {"1/6/2020 11:00 AM|1/6/2020 12:00 PM|1/6/2020 1:00 PM", "2020010611|2020010612|2020010613",
        "Mon Jan  6 11:00:00 2020|Mon Jan  6 12:00:00 2020|Mon Jan  6 13:00:00 2020"}},
      {"2020-09-13T12:00:00+00:00 1 minute",
       {"1599998400|1599998460|1599998520", "1599998400000|1599998460000|1599998520000"}},
      {"2020-01-03 business-daily", {"2020-01-03|2020-01-06|2020-01-07"}}};
  for (const auto& [meaning, columns] : forms) {
    for (const std::string_view column : columns) {
      const PanelOptions options{.date_order =
                                     column.ends_with("PM") ? std::optional(DateOrder::month_first) : std::nullopt};
      EXPECT_EQ(with_times(column, options), fmt::format("y {}: 1 2 3", meaning)) << column;
    }
  }
  EXPECT_EQ(with_times("43831|43832", {}, "Date"), "y 2020-01-01 daily: 1 2");
  EXPECT_EQ(with_times("43831|43832"), "y 43831 steps: 1 2");
  EXPECT_EQ(with_times("202052|202053|202101", {}, "week"), "y 2020-12-21 weekly: 1 2 3");
  EXPECT_EQ(with_times("1959.3|1959.4|1960.1|1960.2"), "y 1959-07-01 quarterly: 1 2 3 4");
}

TEST(Times, AreRefusedWhenTheyCouldMeanTwoThings) {
  EXPECT_THAT(with_times("01/01/2020|01/02/2020|01/03/2020"), HasSubstr("ambiguous"));
  EXPECT_THAT(with_times("20-01-13|20-01-14|20-01-15"), HasSubstr("ambiguous"));
  EXPECT_EQ(with_times("20-01-13|20-01-14", {.date_order = DateOrder::year_first}), "y 2020-01-13 daily: 1 2");
  EXPECT_THAT(with_times("2020-02-28|2020-02-29|2020-02-30"), HasSubstr("line 4, column \"ds\": \"2020-02-30\""));
  EXPECT_THAT(with_times("2020-02-28|2020-02-29|2020-02-28"),
              HasSubstr("line 4: the time \"2020-02-28\" is a duplicate of line 2"));
}

TEST(Times, KeepBlocksApart) {
  const char* mixed = "2019|2020|2020 Q1|2020 JAN|2020 FEB|2020 MAR";
  EXPECT_EQ(with_times(mixed), "y 2020-01-01 monthly: 4 5 6");
  EXPECT_EQ(with_times(mixed, {.block_months = 12}), "y 2019-01-01 yearly: 1 2");
}

TEST(Times, DoNotAllocateForAMistypedYear) {
  EXPECT_THAT(with_times("2020-01-01 00:00:01|2020-01-01 00:00:02|2020-01-01 00:00:03|2920-01-01 00:00:04"),
              HasSubstr("mistyped"));
}

TEST(Times, AreUnevenOrResampled) {
  const char* uneven = "2020-01-01 10:03|2020-01-01 17:00|2020-01-03 09:00";
  EXPECT_THAT(with_times(uneven), HasSubstr("--resample"));
  EXPECT_EQ(with_times(uneven, {.uneven_times = true}), "y 2020-01-01T10:03:00 uneven: 1 2 3");
  EXPECT_EQ(with_times(uneven, {.resample = "daily"}), "y 2020-01-01 daily: 1.5 _ 3");
  EXPECT_EQ(with_times(uneven, {.resample = "daily", .aggregate = Aggregate::last}), "y 2020-01-01 daily: 2 _ 3");
  EXPECT_EQ(with_times(uneven, {.resample = "weekly", .aggregate = Aggregate::sum}), "y 2019-12-30 weekly: 6");
}

TEST(Times, KeepTheLocalClockThroughDaylightSaving) {
  const std::string autumn = "y 2021-10-31T01:00:00+02:00 hourly: 1 2.5 4";
  EXPECT_EQ(with_times("2021-10-31T01:00+02:00|2021-10-31T02:00+02:00|2021-10-31T02:00+01:00|2021-10-31T03:00+01:00"),
            autumn);
  EXPECT_EQ(with_times("2021-10-30T23:00Z|2021-10-31T00:00Z|2021-10-31T01:00Z|2021-10-31T02:00Z",
                       {.time_zone = "Europe/Berlin"}),
            autumn);
  EXPECT_EQ(with_times("2021-03-28T00:00+01:00|2021-03-28T01:00+01:00|2021-03-28T03:00+02:00"),
            "y 2021-03-28T00:00:00+01:00 hourly: 1 2 _ 3");
}

TEST(Times, ComeFromTheInstantsOfADataFrame) {
  const std::int64_t start = 1'635'634'800 * micros_per_second;  // 2021-10-30T23:00Z
  std::vector<std::int64_t> micros(4);
  for (int hour = 0; hour < 4; ++hour) micros[hour] = start + hour * micros_per_hour;
  const std::vector<std::int32_t> offsets{7200, 7200, 3600, 3600};
  const auto reading = [](const Instants& instants) {
    return shown(make_panel({.columns = {{"ds", instants}, owned_column("y", {1, 2, 3, 4})}, .rows = 4}));
  };
  EXPECT_EQ(reading({micros}), "y 2021-10-30T23:00:00 hourly: 1 2 3 4");
  EXPECT_EQ(reading({micros, offsets}), "y 2021-10-31T01:00:00+02:00 hourly: 1 2.5 4");
  EXPECT_EQ(reading({micros, {}, "Europe/Berlin"}), "y 2021-10-31T01:00:00+02:00 hourly: 1 2.5 4");
}

}  // namespace
}  // namespace nonstat::testing
