#include "report/matrix_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace nonstat::inline report_detail {
namespace {

constexpr std::size_t most_cells_across = 128;

std::vector<double> counting(std::size_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1.0);
  return numbers;
}

/// On a grid of that shape the points are cells, and otherwise dots. Points that share a cell are averaged.
Chart map_chart(const std::string& title, const Table& table, std::span<const double> values,
                std::span<const double> shape) {
  const std::array coordinates{std::get<std::vector<double>>(table.columns[0].cells),
                               std::get<std::vector<double>>(table.columns[1].cells)};
  std::array<Axis, 2> ranges;
  std::array<double, 2> steps{};
  for (std::size_t k = 0; k < 2; ++k) {
    for (const double position : coordinates[k]) ranges[k].include(position);
    ranges[k].pad(0);
    steps[k] = (ranges[k].high - ranges[k].low) /
               (shape.empty() ? most_cells_across : std::clamp(shape[k] - 1, 1.0, 1.0 * most_cells_across));
  }
  std::map<std::pair<double, double>, std::pair<double, double>> sums;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto snapped = [&](std::size_t k) {
      return ranges[k].low + steps[k] * std::round((coordinates[k][i] - ranges[k].low) / steps[k]);
    };
    auto& [sum, count] = sums[{snapped(0), snapped(1)}];
    sum += values[i];
    ++count;
  }
  std::vector<Cell> cells;
  const double half = shape.empty() ? 0 : 0.5;
  for (const auto& [place, total] : sums) {
    const auto [x, y] = place;
    const double value = total.first / total.second;
    cells.push_back({x - half * steps[0], x + half * steps[0], y - half * steps[1], y + half * steps[1], value,
                     fmt::format("{}, {}: {:.4g}", ranges[0].describe(x), ranges[1].describe(y), value)});
  }
  Chart chart(fmt::format("{}, by {} and {}", title, table.columns[0].name, table.columns[1].name), AxisKind::plain,
              table.columns[0].name);
  chart.wide = true;
  chart.height = static_cast<int>(
      Chart::width * std::clamp((ranges[1].high - ranges[1].low) / (ranges[0].high - ranges[0].low), 0.3, 1.5));
  chart.cells(std::move(cells), 0);
  return chart;
}

Chart profile_chart(Part estimates, Part points, std::span<const double> errors) {
  const std::string& name = estimates.table().columns[0].name;
  std::vector<std::size_t> order(errors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [xs = estimates.numbers(name)](std::size_t i) { return xs[i]; });
  const auto sorted = [&](std::span<const double> values) {
    std::vector<double> result(order.size());
    std::ranges::transform(order, result.begin(), [&](std::size_t i) { return values[i]; });
    return result;
  };
  const auto xs = sorted(estimates.numbers(name));
  const auto ys = sorted(estimates.numbers("estimate"));
  Chart chart("Estimate", AxisKind::plain, name);
  chart.height = 260;
  chart.band(xs, plus(ys, -1.96, sorted(errors)), plus(ys, 1.96, sorted(errors)), "model", "95%")
      .line(xs, ys, "model", "estimate");
  chart.dots(points.numbers(name), points.numbers("observed"), "data", "observed");
  return chart;
}

}  // namespace

Chart matrix_chart(const std::string& title, const Matrix& matrix) {
  const std::size_t block = (std::max(matrix.rows(), matrix.columns()) + most_cells_across - 1) / most_cells_across;
  std::vector<Cell> cells;
  double limit = 1e-300;
  for (std::size_t left = 0; left < matrix.columns(); left += block) {
    const std::size_t right = std::min(left + block, matrix.columns());
    for (std::size_t top = 0; top < matrix.rows(); top += block) {
      const std::size_t bottom = std::min(top + block, matrix.rows());
      double value = 0;
      for (std::size_t j = left; j < right; ++j) {
        for (std::size_t i = top; i < bottom; ++i)
          value = std::abs(matrix(i, j)) > std::abs(value) ? matrix(i, j) : value;
      }
      limit = std::max(limit, std::abs(value));
      cells.push_back({left + 0.5, right + 0.5, -0.5 - bottom, -0.5 - top, value,
                       fmt::format("row {}, column {}: {:.4g}", top + 1, left + 1, value)});
    }
  }
  // On a linear scale the diagonal would hide all else.
  for (Cell& cell : cells)
    cell.value = std::copysign(limit * std::max(0.0, 1 + std::log10(std::abs(cell.value) / limit) / 4), cell.value);
  Chart chart(title + " (a shade for each factor of 8)", AxisKind::whole, "column");
  chart.y.kind = AxisKind::none;
  chart.height = Chart::width;
  chart.cells(std::move(cells), limit);
  return chart;
}

std::vector<Chart> kriging_charts(const Document& document) {
  const Part fields(document.fields);
  const Part estimates = fields["estimates"];
  const Part points = Part(document.evidence)["points"];
  std::vector<double> errors;
  for (const double variance : estimates.numbers("variance")) errors.push_back(std::sqrt(variance));
  std::vector<Chart> charts;
  if (points.table().columns.size() == 2) {
    charts.push_back(profile_chart(estimates, points, errors));
  } else {
    const auto shape = fields.optional("grid").numbers();
    const std::string over =
        points.table().columns.size() > 3 ? " averaged over " + points.table().columns[2].name : "";
    charts.push_back(map_chart("Estimate" + over, estimates.table(), estimates.numbers("estimate"), shape));
    charts.push_back(map_chart("Standard error" + over, estimates.table(), errors, shape));
    for (Chart& chart : charts)
      chart.dots(points.numbers(points.table().columns[0].name), points.numbers(points.table().columns[1].name),
                 "alert", "observed");
  }
  const Part variogram = fields["variogram"];
  Chart& chart = charts.emplace_back("Variogram", AxisKind::plain, "distance");
  chart.y.include(0);
  chart.dots(variogram.numbers("distance"), variogram.numbers("semivariance"), "data", "from the data");
  if (!variogram.numbers("model").empty())
    chart.line(variogram.numbers("distance"), variogram.numbers("model"), "model", "model");
  return charts;
}

std::vector<Chart> mode_charts(const Document& document) {
  const Part fields(document.fields);
  const auto fractions = fields["variance_fraction"].numbers();
  const bool of_field = !fields.optional("window");  // EOFs, or else a singular spectrum.
  const auto errors = of_field ? fields["eigenvalue_errors"].numbers() : std::span<const double>();
  const auto numbers = counting(fractions.size());
  std::vector<Chart> charts{{"Share of the variance", AxisKind::whole, "mode"}};
  charts[0].x.include(0.5);
  charts[0].x.include(static_cast<double>(fractions.size()) + 0.5);
  if (!errors.empty()) {
    const double scale = 1 / fields["total_variance"].number();
    charts[0].dots(numbers, plus(fractions, -scale, errors), "model", "less its error");
    charts[0].dots(numbers, plus(fractions, scale, errors), "other", "plus its error");
  }
  charts[0].stems(numbers, fractions, "data", "share");
  for (std::size_t mode = 0; mode < std::min<std::size_t>(3, fractions.size()); ++mode) {
    const auto add = [&](std::string_view what, AxisKind kind, const std::string& along) -> Chart& {
      Chart& chart = charts.emplace_back(fmt::format("Mode {}{}", mode + 1, what), kind, along);
      chart.height = 90;
      return chart;
    };
    const Matrix& modes = fields["modes"].matrix();
    std::vector<double> pattern(modes.columns());
    for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = modes(mode, i);
    add("", AxisKind::whole, of_field ? "column" : "lag").line(counting(pattern.size()), pattern, "model", "value");
    if (of_field) {
      const auto scores = fields["scores"].matrix().column(mode);
      add(": its scores", AxisKind::whole, "row").line(counting(scores.size()), scores, "data", "value");
    } else {
      const Part components = fields["components"];
      add(": its component", components.axis_kind(), "")
          .line(components.positions(), components.numbers(fmt::format("component_{}", mode + 1)), "data", "value");
    }
  }
  return charts;
}

}  // namespace nonstat::inline report_detail
