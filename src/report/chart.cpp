#include "report/chart.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/io/writer.hpp"

namespace nonstat::inline report_detail {
namespace {

std::vector<double> picked(std::span<const double> values, std::span<const std::size_t> places) {
  std::vector<double> kept;
  kept.reserve(places.size());
  for (const std::size_t place : places) kept.push_back(values[place]);
  return kept;
}

/// Calls visit(begin, end) for each run of `xs` within one of `columns` equal stretches.
template <class Visit>
void by_columns(std::span<const double> xs, std::size_t columns, Visit visit) {
  const double stretch = (xs.back() - xs.front()) / static_cast<double>(columns);
  for (std::size_t begin = 0, end = 0; begin < xs.size(); begin = end) {
    for (end = begin + 1; end < xs.size() && !(xs[end] > xs[begin] + stretch);) ++end;
    visit(begin, end);
  }
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    const std::size_t special = std::string_view("&<>\"'").find(c);
    constexpr const char* entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    special == std::string_view::npos ? safe += c : safe += entities[special];
  }
  return safe;
}

std::vector<std::size_t> extremes(std::span<const double> xs, std::span<const double> ys, std::size_t columns) {
  std::vector<std::size_t> places;
  if (xs.size() <= 2 * columns) {
    places.resize(xs.size());
    std::iota(places.begin(), places.end(), 0);
    return places;
  }
  by_columns(xs, columns, [&](std::size_t begin, std::size_t end) {
    std::size_t least = begin;
    std::size_t most = begin;
    for (std::size_t i = begin; i < end; ++i) {
      if (ys[i] < ys[least] || std::isnan(ys[least])) least = i;
      if (ys[i] > ys[most] || std::isnan(ys[most])) most = i;
    }
    places.push_back(std::min(least, most));
    if (least != most) places.push_back(std::max(least, most));
  });
  return places;
}

Chart& Chart::add(Layer layer) {
  for (const double position : layer.xs) x.include(position);
  for (auto* values : {&layer.lows, &layer.highs}) {
    for (double& value : *values) y.include(y.kind == AxisKind::log ? value = std::log10(value) : value);
  }
  layers_.push_back(std::move(layer));
  return *this;
}

Chart& Chart::line(Numbers xs, Numbers ys, std::string style, std::string name) {
  const auto places = extremes(xs, ys, width);
  if (xs.size() > width * 3 / 4 && style != "model") style += " dense";
  return add({Shape::line, std::move(style), std::move(name), picked(xs, places), picked(ys, places)});
}

Chart& Chart::band(Numbers xs, Numbers lows, Numbers highs, std::string style, std::string name) {
  Layer layer{Shape::band, std::move(style) + " area", std::move(name)};
  if (xs.empty()) return *this;
  by_columns(xs, width, [&](std::size_t begin, std::size_t end) {
    const auto extreme = [&](Numbers values, auto pick) {
      return std::accumulate(&values[begin], &values[end - 1] + 1, values[begin], pick);
    };
    layer.xs.push_back(end == xs.size() ? xs.back() : xs[begin]);
    layer.lows.push_back(extreme(lows, [](double a, double b) { return std::fmin(a, b); }));
    layer.highs.push_back(extreme(highs, [](double a, double b) { return std::fmax(a, b); }));
  });
  return add(std::move(layer));
}

Chart& Chart::stems(Numbers xs, Numbers ys, std::string style, std::string name) {
  y.include(0);
  const auto places = extremes(xs, ys, width / 4);
  return add({Shape::stems, std::move(style) + " stems", std::move(name), picked(xs, places), picked(ys, places)});
}

Chart& Chart::dots(Numbers xs, Numbers ys, std::string style, std::string name) {
  if (xs.empty()) return *this;
  std::vector<std::size_t> order(xs.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(xs)) std::ranges::stable_sort(order, {}, [&](std::size_t i) { return xs[i]; });
  const auto sorted_xs = picked(xs, order);
  const auto sorted_ys = picked(ys, order);
  const auto places = extremes(sorted_xs, sorted_ys, width);
  return add({Shape::dots, std::move(style) + (xs.size() > 60 ? " specks" : " dots"), std::move(name),
              picked(sorted_xs, places), picked(sorted_ys, places)});
}

Chart& Chart::mark(double left, double right, std::string style, std::string name) {
  if (left == right) style += " dashes";
  if (!layers_.empty() && layers_.back().shape == Shape::mark && layers_.back().style == style) {
    layers_.back().xs.insert(layers_.back().xs.end(), {left, right});
    return *this;
  }
  return add({Shape::mark, std::move(style), std::move(name), {left, right}});
}

Chart& Chart::cells(std::vector<Cell> cells, double limit) {
  std::erase_if(cells, [](const Cell& cell) { return !std::isfinite(cell.value); });
  for (const Cell& cell : cells) {
    for (const double edge : {cell.left, cell.right}) x.include(edge);
    for (const double edge : {cell.bottom, cell.top}) y.include(edge);
  }
  cells_ = std::move(cells);
  limit_ = limit;
  return *this;
}

}  // namespace nonstat::inline report_detail
