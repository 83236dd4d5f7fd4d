#include <gmock/gmock.h>

#include <ranges>

#include "io/reading.hpp"
#include "series/civil.hpp"

namespace nonstat::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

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
  EXPECT_EQ(with_times("43831.375|43831.39583333"), "y 2020-01-01T09:00:00 30 minutes: 1 2");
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

/// Days from 1 March 2010 on, written by a format of the year's two digits, the month, its name and the day.
std::string written_days(const char* format, int count, int outage = 0) {
  constexpr std::string_view names = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
  std::string text;
  for (int k = 0; k < count; ++k) {
    const Civil date = civil_of(midnight(2010, 3, 1) + (k < count / 2 ? k : k + outage) * micros_per_day);
    text += k > 0 ? "|" : "";
    text +=
        fmt::format(fmt::runtime(format), date.year % 100, date.month, names.substr(3 * date.month - 3, 3), date.day);
  }
  return text;
}

TEST(Times, TakeTheOrderThatIsEvenlySpaced) {
  for (const char* format :
       {"{0:02}{2}{3:02}", "{0:02}-{2}-{3:02}", "{3:02}-{2}-{0:02}", "{3:02}{2}{0:02}", "{0:02}.{1:02}.{3:02}",
        "{0:02}/{1:02}/{3:02}", "{3:02}/{1:02}/{0:02}", "{1:02}/{3:02}/{0:02}", "{0:02}{1:02}{3:02}",
        "{3:02}{1:02}{0:02}", "{3:02}{1:02}20{0:02}", "{1:02}{3:02}20{0:02}"}) {
    for (const auto& [count, outage] : {std::pair{40, 0}, {306, 0}, {1000, 0}, {1000, 200}}) {
      EXPECT_THAT(with_times(written_days(format, count, outage)), StartsWith("y 2010-03-01 daily: 1 2 3"))
          << format << count;
    }
  }
  EXPECT_EQ(with_times("31-Dec-20|31-Dec-21|31-Dec-22"), "y 2020-12-31 yearly: 1 2 3");
  EXPECT_EQ(with_times("99DEC31|00JAN01|00JAN02"), "y 1999-12-31 daily: 1 2 3");
  EXPECT_EQ(with_times("101001|101002|101003"), "y 101001 steps: 1 2 3");
}

TEST(Times, ObeyTheGivenOrder) {
  const char* doubtful = "10MAR05|10MAR06|10MAR07";
  EXPECT_THAT(with_times(doubtful), HasSubstr("ambiguous; give --dates day-first or --dates year-first"));
  EXPECT_EQ(with_times(doubtful, {.date_order = DateOrder::year_first}), "y 2010-03-05 daily: 1 2 3");
  EXPECT_EQ(with_times(doubtful, {.date_order = DateOrder::day_first}), "y 2005-03-10 yearly: 1 2 3");
  EXPECT_EQ(with_times("010220|020220", {.date_order = DateOrder::day_first}), "y 2020-02-01 daily: 1 2");
  EXPECT_THAT(with_times("01/02/2020|02/02/2020", {.date_order = DateOrder::year_first}),
              HasSubstr("ends with its year"));
}

TEST(Times, MayEndInAFractionOrAZone) {
  EXPECT_EQ(with_times("2024-01-01T10:00.0|2024-01-01T10:00.5"), "y 2024-01-01T10:00:00 30 seconds: 1 2");
  EXPECT_EQ(with_times("2024-01-01T10.25|2024-01-01T10.5"), "y 2024-01-01T10:15:00 15 minutes: 1 2");
  for (const char* days :
       {"2024-01-01+01:00|2024-01-02+02:00", "2024-01-01Z|2024-01-02Z", "2024-01-01-05:00|2024-01-02-04:00"})
    EXPECT_EQ(with_times(days), "y 2024-01-01 daily: 1 2") << days;
  EXPECT_EQ(with_times("2024-01-01-05:00|2024-01-01-06:00"), "y 2024-01-01T05:00:00 hourly: 1 2");
}

TEST(Times, AreRefusedWhereOneIsOutOfOrderAndOutsideTheRest) {
  for (const bool uneven : {false, true}) {
    for (const auto& [times, line] : {std::pair{"2020-01|2020-02|2024-03|2020-04|2020-05|2020-06|2020-07", 4},
                                      {"2020-07|2020-06|2020-05|2002-04|2020-03|2020-02|2020-01", 5},
                                      {"2021-01|2020-02|2020-03|2020-04|2020-05|2020-06|2020-07", 2},
                                      {"2020-01|2020-02|2020-03|2020-04|2020-05|2020-06|2019-07", 8},
                                      {"2001|2002|2003|2008|2005|2006|2007", 5}}) {
      EXPECT_THAT(with_times(times, {.uneven_times = uneven}),
                  AllOf(StartsWith(fmt::format("line {}: ", line)), HasSubstr("out of order")))
          << times;
    }
  }
  EXPECT_EQ(with_times("2001|2002|2003|2004|2005|2007|2006"), "y 2001-01-01 yearly: 1 2 3 4 5 7 6");
  EXPECT_EQ(with_times("2002|2003|2004|2005|2006|2007|2001"), "y 2001-01-01 yearly: 7 1 2 3 4 5 6");
}

TEST(Times, AreNamedWhereAnEndLiesFarOff) {
  std::string rows;
  for (int k = 0; k < 300; ++k) rows += day(k) + ",50.5\n";
  for (const bool uneven : {false, true}) {
    EXPECT_THAT(note_on("ds,y\n" + rows + day(665) + ",5\n", {.uneven_times = uneven}),
                HasSubstr("line 302, though it lies far"));
    EXPECT_THAT(note_on("ds,y\n" + day(-366) + ",5\n" + rows, {.uneven_times = uneven}),
                HasSubstr("line 2, though it lies far"));
  }
  EXPECT_THAT(note_on("ds,y\n" + rows + day(1761) + ",5\n"), HasSubstr("line 302, though it lies far"));
  EXPECT_THAT(reading_of("ds,y\n" + rows + day(36'825) + ",5\n"), StartsWith("line 302: the time"));
  EXPECT_EQ(note_on("ds,y\n" + rows + day(302) + ",5\n"), "");
}

TEST(Times, StayEvenWhereTheyKeepToUtc) {
  const PanelOptions berlin{.time_zone = "Europe/Berlin"};
  for (const char* rows :
       {"2021-03-27T18:00Z,1\n2021-03-28T00:00Z,2\n2021-03-28T06:00Z,3\n", "2021-03-27T18:00Z,1\n2021-03-28T00:00Z,2\n",
        "2021-03-27 19:00,1\n2021-03-28 01:00,2\n2021-03-28 08:00,3\n"}) {
    const Calendar calendar = Calendar::decode(series_of(std::string("ds,y\n") + rows, berlin).calendar.encode());
    EXPECT_EQ(calendar.frequency(), "6 hours");
    EXPECT_EQ(calendar.label(1), "2021-03-28T01:00:00+01:00");
    EXPECT_EQ(calendar.label(3), "2021-03-28T14:00:00+02:00");
    EXPECT_EQ(calendar.slot_of("2021-03-28T12:00Z"), 3);
    EXPECT_EQ(calendar.time_of(calendar.label(3)), calendar.time(3));
  }
  EXPECT_EQ(with_times("2021-03-27|2021-03-28|2021-03-29", berlin), "y 2021-03-27T00:00:00+01:00 daily: 1 2 3");
}

TEST(Times, FollowTheZonesRuleAndKnowItsRepeatedHour) {
  const PanelOptions berlin{.time_zone = "Europe/Berlin"};
  EXPECT_THAT(with_times("2050-07-01T00:00Z|2050-07-01T01:00Z", berlin), StartsWith("y 2050-07-01T02:00:00+02:00"));
  EXPECT_EQ(with_times("2021-10-31 01:00|2021-10-31 02:00|2021-10-31 02:00", berlin),
            "y 2021-10-31T01:00:00+02:00 hourly: 1 2.5");
  EXPECT_THAT(with_times("2021-10-24 01:00|2021-10-24 02:00|2021-10-24 02:00", berlin), HasSubstr("duplicate"));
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
