#include <gmock/gmock.h>

#include <random>

#include "io/reading.hpp"
#include "io/rows.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat::testing {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(engine_() % count); }
  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(std::ssize(items))];
  }

 private:
  std::mt19937_64 engine_;
};

Calendar any_calendar(Dice& dice) {
  using Unit = DateGrid::Unit;
  const std::int64_t day = dice.below(80'000) - 60'000;
  switch (dice.below(4)) {
    case 0:
      return Calendar::steps(static_cast<double>(dice.below(500) - 100), dice.one_of({1.0, 5.0, 0.25}));
    case 1:
      return Calendar::dates(
          {Unit::month, day / 30, dice.one_of({1, 3, 12}), dice.one_of({1, 15, DateGrid::month_end})});
    case 2:
      return Calendar::dates({Unit::working_day, day, 1, DateGrid::monday_to_friday});
    default:
      return Calendar::dates(
          {.first = day * micros_per_day, .step = micros_per_second * dice.one_of({1, 900, 3600, 86400, 604800})},
          std::vector<OffsetChange>(dice.below(2), {0, dice.one_of({0, 19800, -18000})}));
  }
}

Panel any_panel(Dice& dice) {
  Panel panel;
  const Calendar calendar = any_calendar(dice);
  for (std::int64_t k = dice.below(4); k >= 0; --k) {
    const char* id =
        dice.one_of({"00", "NA", "=A", "-x", "a,b", "a;b", "say \"", "two\nlines", "größe ", "#", "1e", "2020-0"});
    Series series{.id = fmt::format("{}{}", id, k + 1), .calendar = calendar.from(dice.below(20))};
    const double scale = dice.one_of({1.0, 1e-3, 1 / 7.0, 1e-200, 1e12});
    for (std::int64_t i = 0, length = 12 + dice.below(30); i < length; ++i) {
      const bool gap = i > 0 && i + 1 < length && dice.below(10) == 0;
      series.values.push_back(gap ? missing : scale * static_cast<double>(dice.below(4001) - 2000));
    }
    panel.series.push_back(series);
  }
  return panel;
}

TEST(RoundTrip, WhatIsWrittenAsCsvIsReadBack) {
  for (int seed = 0; seed < 400; ++seed) {
    Dice dice(seed);
    const Panel panel = any_panel(dice);
    std::string text;
    const auto writer = csv_writer([&](std::string_view piece) { text += piece; });
    for (const auto& series : panel.series) {
      const Table table{{{"ds", Times::range(series.calendar, 0, series.values.size())}, {"y", series.values}}};
      writer->write({.id = series.id, .fields = {{"rows", table}}, .main_table = "rows"});
    }
    writer->finish();
    ASSERT_EQ(reading_of(text), shown(panel)) << "seed " << seed << "\n" << text;
  }
}

/// One series with its rows shuffled and its layout, marks and line ends drawn at random.
std::string in_any_layout(const Series& series, Dice& dice) {
  const std::string gap = dice.one_of({",", ";", "\t", "|", ", ", "   "});
  const std::string end = dice.one_of({"\n", "\r\n", "\r"});
  const std::string quote = dice.one_of({"", "\""});
  const bool comma = (gap == ";" || gap == "\t") && dice.below(2) == 0;
  const bool value_first = dice.below(2) == 0;
  const auto line = [&](std::string a, std::string b) {
    if (value_first) std::swap(a, b);
    return fmt::format("{0}{1}{0}{2}{0}{3}{0}{4}", quote, a, gap, b, end);
  };
  std::vector<std::string> lines;
  for (std::int64_t i = 0; i < std::ssize(series.values); ++i) {
    std::string value = fmt::format("{:.2f}", series.values[i]);
    if (comma) std::ranges::replace(value, '.', ',');
    if (std::isnan(series.values[i])) value = dice.one_of({"NA", "NaN", ".", ":", "***", "#N/A"});
    lines.insert(lines.begin() + dice.below(i + 1), line(series.calendar.label(i), value));
  }
  std::string text = dice.one_of({"", "\xef\xbb\xbf"});
  if (dice.below(2) == 0)
    (text += dice.one_of({"Sales", "# made 2020-01-01", "Table 3: sales by period"})) += end + end;
  text += line(dice.one_of({"ds", "Time", "PERIOD"}), "y");
  for (const auto& row : lines) (text += row) += dice.below(20) == 0 ? end : "";
  return text += dice.one_of({"", "Source: an office", "* provisional"});
}

TEST(RoundTrip, TheLayoutDoesNotMatter) {
  for (int seed = 0; seed < 600; ++seed) {
    Dice dice(seed);
    Series series = any_panel(dice).series[0];
    series.id = "y";
    for (double& x : series.values) x = std::isnan(x) ? x : static_cast<double>(dice.below(40'001) - 20'000) / 4;
    const std::string text = in_any_layout(series, dice);
    ASSERT_EQ(reading_of(text), shown({{series}})) << "seed " << seed << "\n" << text;
  }
}

std::vector<std::string> cells_of(RowSource& rows) {
  std::vector<std::string> cells;
  for (Row row; rows.next(row);) {
    cells.push_back(std::to_string(row.line));
    cells.insert(cells.end(), row.cells.begin(), row.cells.end());
  }
  return cells;
}

// A blank at the start of a row keeps it from the quick path, and changes nothing else.
TEST(RoundTrip, PlainRowsSplitAsOthersDo) {
  for (int seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string text, indented = " ";
    for (int i = 0; i < 120; ++i) {
      const std::string piece =
          dice.one_of<std::string>({"1", "22.5", "a", "item_0001", "é", ",", ",", ";", " ", "\t", "!", "\n", "\r\n"});
      text += piece;
      indented += piece + (piece.back() == '\n' && i < 119 ? " " : "");
    }
    const char delimiter = dice.one_of({',', ';', '\t', no_delimiter});
    ASSERT_EQ(cells_of(*delimited_rows(text, nullptr, delimiter)),
              cells_of(*delimited_rows(indented, nullptr, delimiter)))
        << text;
  }
}

TEST(RoundTrip, RowsDoNotDependOnHowTheBytesArrive) {
  for (int seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string text;
    for (int i = 0; i < 30; ++i) text += dice.one_of({'a', '1', ',', ',', '"', '"', ' ', '\r', '\n'});
    const char delimiter = dice.one_of({',', any_blanks, wide_blanks});
    std::string_view rest = text;
    const auto trickle = [&](char* buffer, std::size_t /*size*/) {
      const std::size_t count = rest.copy(buffer, 1 + dice.below(4));
      rest.remove_prefix(count);
      return count;
    };
    ASSERT_EQ(cells_of(*delimited_rows("", trickle, delimiter)), cells_of(*delimited_rows(text, nullptr, delimiter)))
        << text;
  }
}

}  // namespace
}  // namespace nonstat::testing
