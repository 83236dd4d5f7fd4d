#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <functional>

#include "support/program.hpp"
#include "support/workbook.hpp"

namespace nonstat::testing {
namespace {

constexpr std::array month_names{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

struct Month {
  int year;
  int month;
  int whole;  ///< The value is this and a half.
  const char* name;
  int serial;
};

/// The text of four years of months, one piece for each.
std::string each(const std::function<std::string(const Month&)>& piece, bool newest_first = false) {
  std::string text;
  for (int i = 0, serial = 42'736; i < 48; ++i) {
    const int month = i % 12 + 1;
    const int whole = 1000 + 5 * i + 40 * std::abs(month - 7) + i * i * 37 % 23;
    text.insert(newest_first ? 0 : text.size(), piece({2017 + i / 12, month, whole, month_names[month - 1], serial}));
    serial += month == 2 ? 28 + i / 36 : 30 + (month + month / 8) % 2;
  }
  return text;
}

/// Rows from a pattern with {0} the year, {1} the month, {2} its name, {3} the value, {4} and {5} its thousands and
/// the rest, {6} the serial date, {7} the decimal year and {8} the Unix time.
std::string rows(const std::string& pattern, bool newest_first = false) {
  return each(
      [&](const Month& m) {
        return fmt::format(fmt::runtime(pattern), m.year, m.month, m.name, m.whole + 0.5, m.whole / 1000,
                           m.whole % 1000, m.serial, m.year + (m.month - 0.5) / 12, (m.serial - 25'569) * 86'400);
      },
      newest_first);
}

std::string years_down() {
  return each([](const Month& m) {
    return fmt::format("{},{}.5{}", m.month == 1 ? std::to_string(m.year) : "", m.whole, m.month == 12 ? ",***\n" : "");
  });
}

TEST(SavedForms, AllGiveTheSameForecast) {
  const std::string clean = rows("{0}-{1:02}-01,{3}\n");
  const std::vector<std::string> forms{
      "\xef\xbb\xbf\"DS\",\"Y\"\r\n" + rows("\"{0}-{1:02}-01\",\"{3}\"\r\n"),
      "sep=;\rDatum;Wert\r" + rows("01.{1:02}.{0};{4}.{5:03},5\r"),
      "value\tdate\n" + rows("{3:e}\t{1}/1/{0}\n", true),
      "# A comment\n" + rows("{0}  {1:2}  {3:8}\n") + "2021   1    -99.99\n",
      "Sales\n\n,Month,,Sales\n,,,USD\n" + rows(",{2} {0},,\"${4},{5:03}.50\"\n") + "\n,Total,,1\nSource: us\n",
      "Title,Sales\nCDID,AB12\n2015,3\n2016,4\n2016 Q4,5\n" + rows("{0} {2},{3}\n"),
      "unique_id,ds,y,note\n" + rows("007,{0}{1:02}01,{3}\n") + "007,20210101,NA,late\n",
      "Year,Month,Sales\n" + rows("{0},{2},{3} p\n"),
      "time,y\n" + rows("{7:.3f},{3}\n"),
      "Date,Sales\n" + rows("{6},{3}\n"),
      "timestamp,y\n" + rows("{8},{3}\n"),
      "geo" + rows("\t{0}M{1:02}") + "\t2021M01\nDE" + rows("\t{3} ") + "\t:\n",
      "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,J-D\n" + years_down(),
      workbook_of({{"Notes", ""}, {"Data", rows("<row><c s='1'><v>{6}</v></c><c><v>{3}</v></c></row>")}}),
      clean};
  const auto forecast_of = [](const std::string& text) {
    const Outcome outcome = run_nonstat("forecast - --horizon 3", text);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> cells;
    for (const auto& time : outcome.texts("ds")) cells.push_back(time.substr(0, 10));
    for (const char* name : {"forecast", "lo_95", "hi_95"})
      std::ranges::copy(outcome.texts(name), back_inserter(cells));
    return cells;
  };
  const auto expected = forecast_of("ds,y\n" + clean);
  ASSERT_EQ(expected.size(), 12);
  EXPECT_EQ(expected[0], "2021-01-01");
  for (const auto& form : forms) EXPECT_EQ(forecast_of(form), expected) << form.substr(0, 200);
}

}  // namespace
}  // namespace nonstat::testing
