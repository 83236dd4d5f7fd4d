#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/axis.hpp"

namespace nonstat::inline report_detail {

/// Text that is safe in HTML and SVG, between tags or in quotes.
[[nodiscard]] std::string escaped(std::string_view text);

/// A coloured rectangle of a map or matrix.
struct Cell {
  double left;
  double right;
  double bottom;
  double top;
  double value;
  std::string tip;
};

/// One entry of a legend: text, coloured symbols, text.
struct Key {
  std::string before;
  std::vector<std::string> styles;
  std::string symbol;
  std::string meaning;
};

/// A chart as SVG. All but `body` is plain text.
struct Drawing {
  std::string title;
  std::vector<Key> keys;
  /// The content of an <svg> that is the plot area. It fits any width, with text and lines at a constant size.
  std::string body;
  int height;
  int left;  ///< The room that the labels need, in pixels.
  int bottom;
  bool wide;
};

/// Layers on two axes. A style is a list of classes of assets/chart.css; a layer with a name is in the legend and
/// shows its values on hover. Long data are thinned to the extremes of each column of pixels.
class Chart {
 public:
  using Numbers = std::span<const double>;
  static constexpr int width = 640;

  Chart(std::string title, AxisKind x_kind, std::string x_name = "")
      : title_(std::move(title)), x_name_(std::move(x_name)) {
    x.kind = x_kind;
  }

  Axis x;
  Axis y;
  int height = 170;
  bool wide = false;  ///< It takes a whole row of a figure.

  /// `xs` ascend. NaN breaks a line.
  Chart& line(Numbers xs, Numbers ys, std::string style, std::string name = "");
  Chart& band(Numbers xs, Numbers lows, Numbers highs, std::string style, std::string name = "");
  Chart& stems(Numbers xs, Numbers ys, std::string style, std::string name = "");
  /// In any order.
  Chart& dots(Numbers xs, Numbers ys, std::string style, std::string name = "");
  /// Marks over the whole height: a dashed line where `left` equals `right`, else an area or, with that style, a frame.
  Chart& mark(double left, double right, std::string style, std::string name = "");
  /// Colours around zero up to ±`limit`, or if that is 0, from the least value to the greatest.
  /// Cells without a size are drawn as dots.
  Chart& cells(std::vector<Cell> cells, double limit);

  [[nodiscard]] Drawing draw() const;

 private:
  enum class Shape { line, band, stems, dots, mark };
  struct Layer {
    Shape shape;
    std::string style;
    std::string name;
    std::vector<double> xs;
    std::vector<double> lows;  ///< The values, for all but a band.
    std::vector<double> highs;
  };

  Chart& add(Layer layer);
  [[nodiscard]] std::string point(double at_x, double at_y) const;
  [[nodiscard]] std::string path_of(const Layer& layer) const;
  void draw_axes(Drawing& drawing, std::string& shapes) const;
  void draw_cells(Drawing& drawing, std::string& shapes) const;
  [[nodiscard]] std::string hover_strips() const;

  std::string title_;
  std::string x_name_;
  std::vector<Layer> layers_;
  std::vector<Cell> cells_;
  double limit_ = 0;
};

/// The places of the least and the greatest value in each of `columns` equal stretches of `xs`, in order, and of a gap
/// where a stretch has no value. All places, if they are no more than that.
[[nodiscard]] std::vector<std::size_t> extremes(std::span<const double> xs, std::span<const double> ys,
                                                std::size_t columns);

}  // namespace nonstat::inline report_detail
