#include "nonstat/series/calendar.hpp"

#include <gmock/gmock.h>

#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

using ::testing::ElementsAre;
using Unit = DateGrid::Unit;

Calendar months(int day) { return Calendar::dates({Unit::month, 50 * 12, 1, day}); }  // From January 2020.
Calendar working_days() { return Calendar::dates({Unit::working_day, 4, 1, DateGrid::monday_to_friday}); }
Calendar hours() {
  const std::int64_t start = midnight(2021, 10, 31);
  return Calendar::dates({.first = start, .step = micros_per_hour},
                         {{start, 7200}, {start + 2 * micros_per_hour, 3600}});
}

TEST(Calendar, ContinuesMonthEndsWeekendsAndOffsets) {
  EXPECT_EQ(months(DateGrid::month_end).label(1), "2020-02-29");
  EXPECT_EQ(months(DateGrid::month_end).label(-1439), "1900-02-28");
  EXPECT_EQ(months(30).label(2), "2020-03-30");
  EXPECT_EQ(working_days().label(0), "1970-01-02");
  EXPECT_EQ(working_days().label(1), "1970-01-05");
  EXPECT_EQ(working_days().label(-5), "1969-12-26");
  EXPECT_EQ(hours().label(1), "2021-10-31T01:00:00+02:00");
  EXPECT_EQ(hours().label(24), "2021-11-01T00:00:00+01:00");
  EXPECT_EQ(Calendar::steps(0, 0.1).label(3), "0.3");
}

TEST(Calendar, KnowsItsPeriodsAndDecimalYears) {
  EXPECT_THAT(months(1).natural_periods(), ElementsAre(12));
  EXPECT_THAT(hours().natural_periods(), ElementsAre(24, 168, 8766));
  EXPECT_EQ(working_days().natural_periods().at(0), 5);
  EXPECT_DOUBLE_EQ(months(1).time(18), 2021.5);
}

TEST(Calendar, FindsTheSlotOfEveryLabelAfterBeingSaved) {
  for (const Calendar& calendar : {months(1), months(31), working_days(), hours(), Calendar::steps(-3, 0.25)}) {
    const Calendar loaded = Calendar::decode(calendar.from(7).encode());
    for (std::int64_t slot = -400; slot < 400; ++slot)
      ASSERT_EQ(loaded.slot_of(calendar.label(slot)), slot - 7) << calendar.label(slot);
  }
  EXPECT_EQ(months(31).slot_of("2020-03"), 2);
  EXPECT_EQ(working_days().slot_of("1970-01-03"), std::nullopt);
}

TEST(Calendar, RefusesWhatItCannotGive) {
  EXPECT_THROW(static_cast<void>(months(1).label(1'000'000)), InputError);
  EXPECT_THROW(static_cast<void>(months(1).slot_of("soon")), InputError);
  EXPECT_THROW(static_cast<void>(Calendar::uneven_numbers({1, 2, 5}).label(3)), InputError);
  EXPECT_THROW(static_cast<void>(Calendar::decode("monthly")), InputError);
}

}  // namespace
}  // namespace nonstat
