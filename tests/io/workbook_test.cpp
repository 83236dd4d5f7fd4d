#include "support/workbook.hpp"

#include <gmock/gmock.h>

#include "io/reading.hpp"

namespace nonstat::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* header = "<row r='3'><c r='B3' t='s'><v>0</v></c><c r='D3' t='s'><v>1</v></c></row>";

std::string row(double serial, std::string_view value, std::string_view type = "n") {
  return fmt::format("<row><c r='B1' s='1'><v>{}</v></c><c r='D1' s='3' t='{}'>{}</c></row>", serial, type, value);
}

std::string months() {
  return header + row(43831, "<f>1+0.5</f><v>1.5</v>") + row(43862, "<v>#N/A</v>", "e") +
         row(43891, "<is><t>3</t></is>", "inlineStr");
}

TEST(Workbook, ReadsStringsFormulasAndSerialDates) {
  EXPECT_EQ(reading_of(workbook_of({{"A", months()}})), "y 2020-01-01 monthly: 1.5 _ 3");
  EXPECT_EQ(reading_of(workbook_of({{"A", header + row(0, "<v>1</v>") + row(31, "<v>2</v>")}}, true)),
            "y 1904-01-01 monthly: 1 2");
  EXPECT_EQ(reading_of(workbook_of({{"A", header + row(59, "<v>1</v>") + row(61, "<v>2</v>")}})),
            "y 1900-02-28 daily: 1 2");
}

TEST(Workbook, JoinsADateAndATimeOfDay) {
  std::string rows;
  for (int hour = 0; hour < 3; ++hour) {
    rows += fmt::format(
        "<x:row><x:c s='1'><x:v>43831</x:v></x:c><x:c s='2'><x:v>{}</x:v></x:c><x:c><x:v>{}</x:v></x:c></x:row>",
        hour / 24.0, hour);
  }
  EXPECT_EQ(reading_of(workbook_of({{"A", rows}})), "y 2020-01-01T00:00:00 hourly: 0 1 2");
}

TEST(Workbook, ReadsALongSheetInPieces) {
  std::string rows = header;
  for (int i = 0; i < 3000; ++i) rows += row(43831 + i / 24.0, fmt::format("<v>{}</v>", i));
  const Series series = make_panel(parse_frame(workbook_of({{"A", rows}}))).series.at(0);
  EXPECT_EQ(series.calendar.frequency(), "hourly");
  ASSERT_EQ(series.values.size(), 3000);
  for (int i = 0; i < 3000; ++i) ASSERT_EQ(series.values[i], i);
}

TEST(Workbook, TakesTheOnlySheetWithDataOrAsks) {
  EXPECT_THAT(reading_of(workbook_of({{"Notes", header}, {"Data", months()}, {"Empty", ""}})), HasSubstr("1.5 _ 3"));
  const std::string two = workbook_of({{"Old", months()}, {"New", months() + row(43922, "<v>4</v>")}});
  EXPECT_EQ(reading_of(two), "sheets \"Old\", \"New\" hold data; choose one with --sheet");
  EXPECT_THAT(reading_of(two, {}, {.sheet = "new"}), HasSubstr("3 4"));
  EXPECT_THAT(reading_of(two, {}, {.sheet = "2"}), HasSubstr("3 4"));
  EXPECT_THAT(reading_of(two, {}, {.sheet = "3"}), HasSubstr("the sheets are \"Old\", \"New\""));
}

TEST(Workbook, RefusesWhatItCannotRead) {
  EXPECT_THAT(reading_of(workbook_of({{"A", months() + row(43922, "<f>D6*2</f>")}})),
              HasSubstr("line 7, column \"y\": \"=D6*2\" is a formula"));
  EXPECT_THAT(reading_of(workbook_of({{"A", months() + "<row><c>"}})), HasSubstr("damaged"));
  EXPECT_THAT(reading_of(workbook_of({{"A", months()}}).substr(0, 300)), HasSubstr("damaged"));
  EXPECT_THAT(reading_of(zip_of({{"a.csv", "y\n1\n"}})), HasSubstr("unzip it"));
}

}  // namespace
}  // namespace nonstat::testing
