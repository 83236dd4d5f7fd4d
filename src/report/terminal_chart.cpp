#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "nonstat/report/plot.hpp"
#include "report/fields.hpp"

namespace nonstat {
namespace {

constexpr int rows = 10;

enum Ink : unsigned char { history, bound, forecast };

/// A character is 2 by 4 dots.
class Canvas {
 public:
  Canvas(int columns, std::size_t steps, const Axis& range)
      : columns_(columns),
        steps_(static_cast<double>(std::max<std::size_t>(steps, 2) - 1)),
        range_(range),
        cells_(static_cast<std::size_t>(columns) * rows) {}

  void draw(std::size_t first, std::span<const double> values, Ink ink) {
    for (std::size_t t = 0; t < values.size(); ++t) {
      const auto place = [&](std::size_t at) {
        return std::pair((first + at) / steps_ * (2 * columns_ - 1), (1 - range_.share(values[at])) * (4 * rows - 1));
      };
      if (!std::isfinite(values[t])) continue;
      const auto [x, y] = place(t);
      const auto [from_x, from_y] = place(ink != bound && t > 0 && std::isfinite(values[t - 1]) ? t - 1 : t);
      const int dots = 1 + static_cast<int>(std::max(std::abs(x - from_x), std::abs(y - from_y)));
      for (int i = 1; i <= dots; ++i)
        set(std::lround(from_x + (x - from_x) * i / dots), std::lround(from_y + (y - from_y) * i / dots), ink);
    }
  }

  [[nodiscard]] std::string row(int index, bool colour) const {
    std::string text;
    for (const auto& [dots, ink] : std::span(cells_).subspan(static_cast<std::size_t>(index) * columns_, columns_)) {
      const std::string braille{'\xE2', static_cast<char>(0xA0U | dots >> 6U),
                                static_cast<char>(0x80U | (dots & 0x3FU))};  // U+2800 + dots
      text += dots == 0                  ? " "
              : colour && ink != history ? fmt::format("\x1b[{}m{}\x1b[0m", ink == bound ? "2;36" : "1;36", braille)
                                         : braille;
    }
    return text;
  }

 private:
  void set(long x, long y, Ink ink) {
    constexpr std::array<unsigned, 8> bits{0x01, 0x02, 0x04, 0x40, 0x08, 0x10, 0x20, 0x80};
    auto& cell = cells_.at(y / 4 * columns_ + x / 2);
    cell = {cell.first | bits.at(x % 2 * 4 + y % 4), std::max(cell.second, ink)};
  }

  int columns_;
  double steps_;
  Axis range_;
  std::vector<std::pair<unsigned, Ink>> cells_;
};

}  // namespace

std::string terminal_chart(const Document& document, std::size_t width, bool colour) {
  const Part future = Part(document.fields).optional("forecast");
  const Part series = Part(document.evidence).optional("series");
  const auto points = future.numbers("forecast");
  if (points.empty() || !series || width < 40) return "";
  const auto past =
      series.numbers("y").last(std::min(series.table().rows(), std::max<std::size_t>(48, 3 * points.size())));
  std::string level;
  for (const Column& column : future.table().columns)
    level = column.name.starts_with("lo_") ? column.name.substr(3) : level;
  const std::array bounds{future.numbers("lo_" + level), future.numbers("hi_" + level)};
  Axis range;
  for (const auto values : {past, points, bounds[0], bounds[1]}) {
    for (const double value : values) range.include(value);
  }
  range.pad(0);

  const std::array labels{range.describe(range.high), range.describe(range.low)};
  const std::size_t margin = std::max(labels[0].size(), labels[1].size());
  const std::size_t columns = std::min<std::size_t>(width, 80) - margin - 2;
  Canvas canvas(static_cast<int>(columns), past.size() + points.size(), range);
  canvas.draw(0, past, history);
  for (const auto values : bounds) canvas.draw(past.size(), values, bound);
  canvas.draw(past.size(), points, forecast);
  std::string text;
  for (int row = 0; row < rows; ++row) {
    text += fmt::format("{:>{}} │{}\n",
                        row == 0          ? labels[0]
                        : row == rows - 1 ? labels[1]
                                          : "",
                        margin, canvas.row(row, colour));
  }
  const std::size_t now = std::min(columns - 1, past.size() * columns / (past.size() + points.size()));
  return text + fmt::format("{:{}} └{:─<{}}┴{:─<{}}\n{:{}}  {:>{}}\n", "", margin, "", now, "", columns - now - 1, "",
                            margin, fmt::format("history │ forecast, {}% bounds dotted", level),
                            std::min(columns + 20, now + 29));
}

}  // namespace nonstat
