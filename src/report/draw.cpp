#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/chart.hpp"

namespace nonstat::inline report_detail {
namespace {

constexpr int colours = 9;

/// A strip or box that shows `tip`, which is markup, on hover. Its edges are shares of the plot from the top left.
std::string hover_box(double left, double right, double top, double bottom, const std::string& tip) {
  return fmt::format(R"(<rect x="{:.2f}%" y="{:.4g}%" width="{:.2f}%" height="{:.4g}%"><title>{}</title></rect>)",
                     100 * left, 100 * top, 100 * (right - left), 100 * (bottom - top), tip);
}

}  // namespace

std::string Chart::point(double at_x, double at_y) const {
  return fmt::format("{:.1f} {:.1f}", width * x.share(at_x), height * (1 - std::clamp(y.share(at_y), 0.0, 1.0)));
}

std::string Chart::path_of(const Layer& layer) const {
  const auto& [shape, style, name, xs, lows, highs] = layer;
  std::string path;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (shape == Shape::mark) {
      const double left = xs[i++];
      path += "M" + point(left, y.low) + "V0";
      if (xs[i] != left)
        path += fmt::format("H{:.1f}V{}z", std::max(width * x.share(xs[i]), width * x.share(left) + 1), height);
    } else if (std::isnan(lows[i])) {
      continue;
    } else if (shape == Shape::dots) {
      path += "M" + point(xs[i], lows[i]) + "h0";
    } else if (shape == Shape::stems) {
      path += "M" + point(xs[i], 0) + "L" + point(xs[i], lows[i]);
    } else {
      // An unbroken run. The step of no length shows a lone value as a dot.
      const std::size_t first = i;
      path += "M" + point(xs[i], lows[i]) + "h0L" + point(xs[i], lows[i]);
      while (i + 1 < xs.size() && !std::isnan(lows[i + 1])) ++i, path += " " + point(xs[i], lows[i]);
      for (std::size_t j = i + 1; shape == Shape::band && j-- > first;) path += " " + point(xs[j], highs[j]);
    }
  }
  return fmt::format(R"(<path class="{}" d="{}"/>)", style, path);
}

void Chart::draw_axes(Drawing& drawing, std::string& shapes) const {
  std::string grid;
  for (const auto& [position, label] : y.ticks(std::max(5, height / 32))) {
    const double level = height * (1 - y.share(position));
    grid += fmt::format("M0 {:.1f}H{}", level, width);
    drawing.body += fmt::format(R"(<text x="-6" y="{:.1f}" text-anchor="end">{}</text>)", level + 4, label);
    drawing.left = std::max(drawing.left, 10 + static_cast<int>(7.5 * static_cast<double>(label.size())));
  }
  const auto ticks = x.ticks(wide ? 8 : 6);
  std::size_t characters = 0;
  for (const Tick& tick : ticks) characters += tick.label.size() + 2;
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const double share = x.share(ticks[i].position);
    grid += fmt::format("M{:.1f} 0V{}", width * share, height + 4);
    // On a narrow screen every other label of a crowded axis is hidden.
    drawing.body +=
        fmt::format(R"(<text x="{:.2f}%" y="{}" text-anchor="middle"{}>{}</text>)", 100 * share, height + 17,
                    characters > 34 && (ticks.size() - i) % 2 == 1 ? R"( class="minor")" : "", ticks[i].label);
  }
  if (!x_name_.empty()) {
    drawing.body +=
        fmt::format(R"(<text x="50%" y="{}" text-anchor="middle">{}</text>)", height + 33, escaped(x_name_));
  }
  shapes += fmt::format(R"(<path class="grid" d="{}"/>)", grid);
}

void Chart::draw_cells(Drawing& drawing, std::string& shapes) const {
  Axis range;
  for (const Cell& cell : cells_) range.include(cell.value);
  if (limit_ > 0) range = {AxisKind::plain, -limit_, limit_};
  range.pad(0);
  const bool dots = cells_.front().left == cells_.front().right;
  std::array<std::string, colours> paths;
  std::string tips;
  for (const Cell& cell : cells_) {
    std::string& path =
        paths.at(static_cast<std::size_t>(std::clamp(range.share(cell.value) * colours, 0.0, colours - 1.0)));
    path += "M" + point(cell.left, cell.top);
    path += dots ? "h0"
                 : fmt::format("H{:.1f}L{}H{:.1f}z", width * x.share(cell.right), point(cell.right, cell.bottom),
                               width * x.share(cell.left));
    const double reach = dots ? 0.01 : 0;
    if (cell.tip.empty() || cells_.size() > 2500) continue;
    tips += hover_box(x.share(cell.left) - reach, x.share(cell.right) + reach, 1 - y.share(cell.top) - reach,
                      1 - y.share(cell.bottom) + reach, escaped(cell.tip));
  }
  Key key{fmt::format("{:.3g} ", range.low), {}, "█", fmt::format("{:.3g}", range.high)};
  for (int colour = 0; colour < colours; ++colour) {
    key.styles.push_back(fmt::format("{}{}", limit_ > 0 ? 'd' : 's', colour));
    shapes +=
        fmt::format(R"(<path class="{} {}" d="{}"/>)", dots ? "dots" : "cells", key.styles.back(), paths.at(colour));
  }
  drawing.keys.push_back(std::move(key));
  drawing.body += R"(<g class="hover">)" + tips + "</g>";
}

std::string Chart::hover_strips() const {
  const auto shows_values = [](const Layer& layer) { return !layer.name.empty() && layer.shape != Shape::mark; };
  std::vector<double> all;
  for (const Layer& layer : layers_) {
    if (shows_values(layer)) all.insert(all.end(), layer.xs.begin(), layer.xs.end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  const std::size_t most = wide ? 200 : 100;
  const std::size_t together = (all.size() + most - 1) / most;
  std::string strips;
  for (std::size_t begin = 0; begin < all.size(); begin += together) {
    const std::size_t end = std::min(begin + together, all.size());
    const auto span_text = [](const Axis& axis, double low, double high) {
      return low == high ? axis.describe(low) : axis.describe(low) + " to " + axis.describe(high);
    };
    std::string tip = escaped((x_name_.empty() ? "" : x_name_ + " ") + span_text(x, all[begin], all[end - 1]));
    for (const Layer& layer : layers_) {
      Axis values;
      auto i = static_cast<std::size_t>(std::ranges::lower_bound(layer.xs, all[begin]) - layer.xs.begin());
      for (; shows_values(layer) && i < layer.xs.size() && layer.xs[i] <= all[end - 1]; ++i) {
        values.include(layer.lows[i]);
        if (layer.shape == Shape::band) values.include(layer.highs[i]);
      }
      if (values.low <= values.high) tip += "\n" + escaped(layer.name) + ": " + span_text(y, values.low, values.high);
    }
    strips += hover_box(begin == 0 ? 0 : x.share((all[begin - 1] + all[begin]) / 2),
                        end == all.size() ? 1 : x.share((all[end - 1] + all[end]) / 2), 0, 1, tip);
  }
  return R"(<g class="hover">)" + strips + "</g>";
}

Drawing Chart::draw() const {
  Chart padded = *this;
  const bool filled = !cells_.empty() && cells_.front().left != cells_.front().right;
  padded.x.pad(filled ? 0 : 0.015);
  padded.y.pad(filled ? 0 : 0.05);
  Drawing drawing{.title = title_, .height = height, .left = 40, .bottom = x_name_.empty() ? 24 : 40, .wide = wide};
  std::string shapes;
  padded.draw_axes(drawing, shapes);
  if (!cells_.empty()) padded.draw_cells(drawing, shapes);
  for (const Layer& layer : layers_) {
    shapes += padded.path_of(layer);
    const auto has = [&](const char* style) { return layer.style.find(style) != std::string::npos; };
    const char* symbol = has("area")                  ? "█"
                         : has("frame")               ? "□"
                         : has("dashes")              ? "╌"
                         : layer.shape == Shape::dots ? "●"
                                                      : "━";
    if (!layer.name.empty()) drawing.keys.push_back({"", {layer.style}, symbol, layer.name});
  }
  // One line needs no legend.
  if (drawing.keys.size() == 1 && layers_.size() == 1) drawing.keys.clear();
  drawing.body = fmt::format(R"(<svg viewBox="0 0 {} {}" preserveAspectRatio="none" overflow="visible">{}</svg>{}{})",
                             width, height, shapes, drawing.body, cells_.empty() ? padded.hover_strips() : "");
  return drawing;
}

}  // namespace nonstat::inline report_detail
