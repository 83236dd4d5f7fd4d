#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "io/reading.hpp"
#include "nonstat/series/daylight_saving.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

/// A row for each hour of so many days from a Monday that `has_row(day, hour)` accepts.
std::string hours(int days, const std::function<bool(int, int)>& has_row) {
  std::string text = "ds,y\n";
  for (int t = 0; t < 24 * days; ++t) {
    if (has_row(t / 24, t % 24)) text += fmt::format("{} {:02}:00,{}.5\n", day(t / 24), t % 24, t % 24);
  }
  return text;
}

bool office(int date, int hour) { return date % 7 < 5 && hour >= 9 && hour < 17; }

TEST(OpeningHours, LeaveNightsAndWeekendsOutOfTheCalendar) {
  const std::string text = hours(19, [](int date, int hour) { return office(date, hour) && date != 8; });
  const Series series = series_of(text);
  const Calendar calendar = Calendar::decode(series.calendar.encode());
  ASSERT_THAT(series.values, SizeIs(120));
  EXPECT_EQ(std::ranges::count_if(series.values, [](double x) { return std::isnan(x); }), 8);
  EXPECT_EQ(calendar.frequency(), "hourly");
  EXPECT_THAT(calendar.natural_periods(), ElementsAre(8, 40, 40 * 365.25 / 7));
  EXPECT_EQ(calendar.label(120), "2024-01-22T09:00:00");
  EXPECT_EQ(calendar.label(-1), "2023-12-29T16:00:00");
  EXPECT_EQ(calendar.slot_of("2024-01-23T10:00"), 129);
  EXPECT_EQ(calendar.slot_of("2024-01-23T08:00"), std::nullopt);
  EXPECT_DOUBLE_EQ(365.25 * calendar.duration(8), 1);
  EXPECT_DOUBLE_EQ(365.25 * calendar.duration(40), 7);
  EXPECT_THAT(note_on(text), HasSubstr("Mon to Fri 09:00 to 16:00"));
}

TEST(OpeningHours, MayDifferByDayOrRunThroughTheNight) {
  const auto shop = [](int date, int hour) {
    return hour != 13 && (office(date, hour) || (date % 7 == 5 && hour >= 9 && hour < 12));
  };
  EXPECT_THAT(note_on(hours(28, shop)), HasSubstr("Mon to Fri 09:00 to 12:00 and 14:00 to 16:00, Sat 09:00 to 11:00"));
  EXPECT_EQ(series_of(hours(28, shop)).calendar.natural_periods().at(0), 38);
  const auto market = [](int date, int hour) { return (24 * date + hour + 7) % 168 < 120; };
  EXPECT_THAT(series_of(hours(28, market)).calendar.natural_periods(), ElementsAre(24, 120, 120 * 365.25 / 7));
  EXPECT_THAT(series_of(hours(3, office)).values, SizeIs(24));
}

TEST(OpeningHours, NeedNotBeEvenlySpaced) {
  EXPECT_THAT(series_of(hours(10, [](int, int hour) { return hour == 8 || hour == 12 || hour == 18; })).values,
              SizeIs(30));
  const Series visits =
      series_of(hours(35, [](int date, int hour) { return hour == 0 && date % 7 % 2 == 0 && date % 7 < 5; }));
  EXPECT_THAT(visits.values, SizeIs(15));
  EXPECT_EQ(visits.calendar.label(16), "2024-02-07");
  EXPECT_THAT(reading_of(hours(10, [](int, int) { return true; }) + day(3) + " 10:30,1\n"), HasSubstr("uneven"));
}

TEST(OpeningHours, AreSeldomFoundInRowsThatAreAbsentByChance) {
  std::mt19937 engine(1);
  int found = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::bernoulli_distribution absent(trial % 3 == 0 ? 0.01 : trial % 3 == 1 ? 0.1 : 0.5);
    found +=
        series_of(hours(2 + trial % 30, [&](int, int) { return !absent(engine); })).calendar.natural_periods().at(1) !=
                168
            ? 1
            : 0;
  }
  EXPECT_LE(found, 6);  // Each of the three tests errs at most once in 100.
}

TEST(OpeningHours, KeepTheDayThroughOneLateRow) {
  const auto late = [](int date, int hour) { return office(date, hour) || (date == 16 && hour == 17); };
  EXPECT_EQ(series_of(hours(70, late)).calendar.natural_periods().at(0), 9);
}

TEST(OpeningHours, SurviveResamplingAndDaylightSaving) {
  EXPECT_THAT(series_of(hours(19, office), {.resample = "3h"}).values, SizeIs(45));
  const Series series = series_of(hours(100, office), {.time_zone = "Europe/Berlin"});
  EXPECT_EQ(count_real_slots(series.calendar, 0, std::ssize(series.values)), std::ssize(series.values));
  EXPECT_EQ(series.calendar.label(std::ssize(series.values)), "2024-04-10T09:00:00+02:00");
}

}  // namespace
}  // namespace nonstat::testing
