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
  EXPECT_EQ(
      reading_of(workbook_of({{"A", header + row(0, "<v>1</v>") + row(31, "<v>2</v>")}}, "<workbookPr date1904='1'/>")),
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

TEST(Workbook, ReadsPlainRowsAsTheParserDoes) {
  const std::vector<std::string> cells{R"(<c s="3"><v>1.5</v></c>)",
                                       R"(<c t="n" />)",
                                       R"(<c><f t="shared" si="0"/><v>7</v></c>)",
                                       R"(<c t="inlineStr"><is><t xml:space="preserve"> 3 </t></is></c>)",
                                       R"(<c t="str"><f>A1&amp;"2"</f><v>&#56;</v></c>)",
                                       R"(<!-- </row><row><c><v>9</v></c></row> --><c><v><![CDATA[4]]></v></c>)",
                                       R"(<c t="e"><v>#N/A</v></c>)",
                                       R"(<c t="inlineStr"><is><t>5 €</t></is></c>)"};
  std::string rows;
  for (std::size_t i = 0; i < 9000; ++i)
    rows += fmt::format(R"(<row r="{0}" other:h="1"><c r="A{0}" s="1"><v>{1}</v></c>{2}</row>)", i + 1, 43831 + i,
                        cells[i % cells.size()]);
  const std::string reading = reading_of(workbook_of({{"A", rows}}));
  EXPECT_THAT(reading, ::testing::StartsWith("y 2020-01-01 daily: 1.5 _ 7 3 8 4 _ 5 1.5"));
  std::ranges::replace(rows, '"', '\'');
  EXPECT_EQ(reading_of(workbook_of({{"A", rows}})), reading);
}

TEST(Workbook, TakesTheOnlySheetWithDataOrAsks) {
  EXPECT_THAT(reading_of(workbook_of({{"Notes", header}, {"Data", months()}, {"Empty", ""}})), HasSubstr("1.5 _ 3"));
  const std::string two = workbook_of({{"Old", months()}, {"New", months() + row(43922, "<v>4</v>")}});
  EXPECT_EQ(reading_of(two), "sheets \"Old\", \"New\" hold data; choose one with --sheet");
  EXPECT_THAT(reading_of(two, {}, {.sheet = "new"}), HasSubstr("3 4"));
  EXPECT_THAT(reading_of(two, {}, {.sheet = "2"}), HasSubstr("3 4"));
  EXPECT_THAT(reading_of(two, {}, {.sheet = "3"}), HasSubstr("the sheets are \"Old\", \"New\""));
}

TEST(Workbook, ReadsAHiddenSheetOnlyByName) {
  const TestSheet old{.name = "Old", .rows = months() + row(43922, "<v>4</v>"), .hidden = true};
  EXPECT_EQ(reading_of(workbook_of({old, {"New", months()}})), "y 2020-01-01 monthly: 1.5 _ 3");
  EXPECT_THAT(reading_of(workbook_of({old, {"Notes", header}})), HasSubstr("hidden: \"Old\"; choose one with --sheet"));
  EXPECT_THAT(reading_of(workbook_of({old, {"Notes", header}}), {}, {.sheet = "Old"}), HasSubstr("3 4"));
}

TEST(Workbook, PassesOverExtensions) {
  const std::string extension = "<extLst><ext><other:workbookPr date1904='1'/></ext></extLst>";
  const std::string control = "<other:anchor><row r='1'/><other:row>2</other:row></other:anchor>";
  EXPECT_EQ(reading_of(workbook_of({{"A", months() + control, control}}, extension)), "y 2020-01-01 monthly: 1.5 _ 3");
}

TEST(Workbook, KnowsEveryBuiltInDateFormat) {
  const std::string rows =
      "<row><c s='4'><v>43831</v></c><c><v>5</v></c></row><row><c s='4'><v>43832</v></c><c><v>6</v></c></row>";
  for (int id = 0; id <= 81; ++id) {
    const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
                      (id >= 50 && id <= 58) || (id >= 71 && id != 79);
    EXPECT_EQ(reading_of(workbook_of({{"A", rows}}, "", id)), date ? "y 2020-01-01 daily: 5 6" : "y 43831 steps: 5 6")
        << id;
  }
}

std::string text_cell(std::string_view text) { return fmt::format("<c t='inlineStr'><is><t>{}</t></is></c>", text); }

TEST(Workbook, DecodesEscapesAndTruthValues) {
  const std::string rows = "<row>" + text_cell("a_x000D_b_x005F_x0041__xD83D__xDE00__x00E9__x000D_\n") +
                           "</row><row><c t='b'><v>1</v></c></row><row><c t='b'><v>0</v></c></row>";
  EXPECT_EQ(reading_of(workbook_of({{"A", rows}})), "a\rb_x0041_😀é 1 steps: 1 0");
}

TEST(Workbook, RepeatsCellsThatAreMergedDown) {
  std::string rows = "<row>" + text_cell("Title") + "</row><row/><row>" + text_cell("store") + text_cell("ds") +
                     text_cell("y") + "</row>";
  for (int i = 0; i < 4; ++i) {
    rows += fmt::format("<row><c>{}</c><c s='1'><v>{}</v></c><c><v>{}</v></c></row>",
                        i % 2 == 0 ? fmt::format("<v>{}</v>", 70 + i) : "", 43831 + i % 2, i);
  }
  const std::string merges =
      "<mergeCells><mergeCell ref='A6:A7'/><mergeCell ref='A1:C2'/><mergeCell ref='A4:A5'/></mergeCells>";
  EXPECT_EQ(reading_of(workbook_of({{"A", rows, merges}})), "70 2020-01-01 daily: 0 1 | 72 2020-01-01 daily: 2 3");
}

TEST(Workbook, TellsDummyResultsFromZeros) {
  const std::string stale = "<calcPr fullCalcOnLoad='1'/>";
  const std::string zeros = header + row(43831, "<f>A1</f><v>0</v>") + row(43832, "<f>A2</f><v>0</v>");
  EXPECT_THAT(reading_of(workbook_of({{"A", zeros}}, stale)), HasSubstr("line 4, column \"y\": \"=A1\" is a formula"));
  EXPECT_EQ(reading_of(workbook_of({{"A", zeros}})), "y 2020-01-01 daily: 0 0");
  EXPECT_EQ(reading_of(workbook_of({{"A", zeros + row(43833, "<f>A3</f><v>2</v>")}}, stale)),
            "y 2020-01-01 daily: 0 0 2");
}

TEST(Workbook, RefusesWhatWouldGrowWithoutBound) {
  auto parts = workbook_parts({{"A", months()}});
  parts["book/A"].insert(0, "<!DOCTYPE worksheet [<!ENTITY a 'aaaa'>]>");
  EXPECT_THAT(reading_of(zip_of(parts)), HasSubstr("declares a document type"));
  EXPECT_THAT(reading_of(workbook_of({{"A", "<row>" + text_cell(std::string(17 << 20, 'a')) + "</row>"}})),
              HasSubstr("limit of 16 MB"));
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
