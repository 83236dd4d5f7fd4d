#include "nonstat/io/panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/cells.hpp"
#include "io/placement.hpp"
#include "io/roles.hpp"
#include "io/shapes.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// The rows of each id, in the order of their first rows.
class Groups {
 public:
  Groups(const Frame& frame, const Columns& columns) {
    if (columns.empty()) {
      ids_ = {""};
      starts_ = {0, frame.rows};
      return;
    }
    const Labels labels(frame, columns);
    const auto codes = labels.texts.codes;
    constexpr auto unseen = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> group_of(labels.texts.words->size(), unseen);
    bool contiguous = true;
    for (std::size_t row = 0; row < codes.size(); ++row) {
      auto& group = group_of[codes[row]];
      if (group == unseen) {
        group = ids_.size();
        add_id((*labels.texts.words)[codes[row]]);
      }
      contiguous &= group + 1 == ids_.size();
      ++starts_[group + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    if (contiguous) return;
    order_.resize(codes.size());
    auto next = starts_;
    for (std::size_t row = 0; row < codes.size(); ++row) order_[next[group_of[codes[row]]]++] = row;
  }

  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] const std::string& id(std::size_t group) const { return ids_[group]; }
  [[nodiscard]] std::size_t length(std::size_t group) const { return starts_[group + 1] - starts_[group]; }

  void rows(std::size_t group, std::vector<std::uint32_t>& rows) const {
    rows.resize(length(group));
    std::iota(rows.begin(), rows.end(), starts_[group]);
    if (!order_.empty()) std::ranges::transform(rows, rows.begin(), [&](auto i) { return order_[i]; });
  }

 private:
  void add_id(std::string_view id) {
    // The CSV writer puts an apostrophe before what begins like a formula.
    ids_.emplace_back(id.starts_with('\'') && begins_like_formula(id.substr(1)) ? id.substr(1) : id);
    starts_.push_back(0);
  }

  std::vector<std::string> ids_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> order_;  ///< Empty if the groups follow each other.
};

bool keeps_stand_ins(const PanelOptions& options) { return std::ranges::count(options.missing, "none") > 0; }

std::string stand_in_remark(double value) {
  return fmt::format("read {} as missing, being far outside the data (--missing none keeps it)", value);
}

std::string name_of(const Frame& frame, std::size_t column) {
  return frame.columns[column].name.empty() ? fmt::format("column{}", column + 1) : frame.columns[column].name;
}

class Assembler {
 public:
  Assembler(const Frame& frame, Roles roles, const PanelOptions& options)
      : frame_(frame),
        options_(options),
        roles_(std::move(roles)),
        placer_(frame, roles_.time, std::move(roles_.times), options, remarks_) {}

  Panel assemble(Notices& assumptions, Notices& details) {
    const Groups groups(frame_, roles_.id);
    Panel panel;
    panel.has_ids = !roles_.id.empty();
    for (const std::size_t column : roles_.id) panel.key_names.push_back(name_of(frame_, column));
    panel.series.resize(groups.size() * roles_.values.size());
    std::size_t longest = 0;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (groups.length(group) > groups.length(longest)) longest = group;
    }
    add_group(groups, longest, panel);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (group != longest) add_group(groups, group, panel);
    }
    remarks_.report(panel.series.size() > 1, assumptions, details);
    return panel;
  }

 private:
  [[nodiscard]] std::string id_of(const std::string& group, std::size_t column) const {
    if (roles_.id.empty())
      return frame_.columns[column].name.empty() && roles_.values.size() == 1 ? "y" : name_of(frame_, column);
    return roles_.values.size() == 1 ? group : group + "/" + name_of(frame_, column);
  }

  void add_group(const Groups& groups, std::size_t group, Panel& panel) {
    const auto series = std::span(panel.series).subspan(group * roles_.values.size(), roles_.values.size());
    for (std::size_t k = 0; k < series.size(); ++k) series[k].id = id_of(groups.id(group), roles_.values[k].column());
    groups.rows(group, placement_.rows);
    std::vector<std::string> keys;
    keys.reserve(roles_.id.size());
    for (const std::size_t column : roles_.id)
      keys.push_back(roles_.id.size() == 1 ? groups.id(group) : frame_.text(placement_.rows[0], column));
    const std::string problem = attempt([&] {
      if (series[0].id.empty()) {
        throw InputError(fmt::format("{}, column {}: the id is empty", frame_.place(placement_.rows[0]),
                                     frame_.title(roles_.id[0])));
      }
      const auto is_void = [&](auto row) { return placer_.times()[row] == TimeColumn::absent && is_blank(row); };
      if (!roles_.time.empty()) std::erase_if(placement_.rows, is_void);
      if (placement_.rows.empty()) throw InputError("there are no values");
      placer_.place(placement_, series[0].id);
    });
    // The columns of a wide table share their rows, so a fault in the times is a fault of the input.
    if (!problem.empty() && groups.size() == 1) throw InputError(problem);
    for (std::size_t k = 0; k < series.size(); ++k) {
      series[k].problem = problem.empty() ? attempt([&] { fill(series[k], roles_.values[k], placement_); }) : problem;
      if (!series[k].problem.empty()) series[k] = {.id = series[k].id, .problem = series[k].problem};
      series[k].keys = keys;
    }
  }

  template <class Step>
  static std::string attempt(const Step& step) {
    try {
      step();
    } catch (const UsageError&) {
      throw;
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  [[nodiscard]] bool is_blank(std::size_t row) const {
    return std::ranges::all_of(roles_.values, [&](const auto& column) { return std::isnan(column[row]); });
  }

  /// Puts the column's cells in `cells_`, in the order of the rows.
  void gather(const NumberColumn& column, const Placement& placement, const std::string& id) {
    cells_.resize(placement.rows.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_[i] = column[placement.rows[i]];
      if (std::isinf(cells_[i])) throw InputError(column.refusal(placement.rows[i]));
    }
    const auto stand_in = keeps_stand_ins(options_) ? std::nullopt : remove_stand_ins(cells_);
    if (stand_in) remarks_.add(Remarks::stand_in, id, stand_in_remark(*stand_in));
  }

  /// `cells_` on the slots from `first` to `last`.
  [[nodiscard]] std::vector<double> spread(std::span<const std::int64_t> slots, std::int64_t first,
                                           std::int64_t last) const {
    std::int64_t strays = 0;
    for (std::int64_t i = 0; i < std::ssize(slots); ++i) strays |= slots[i] ^ i;
    if (strays == 0) return {cells_.begin() + first, cells_.begin() + last + 1};
    std::vector<double> values(last - first + 1, missing);
    double count = 0;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (slots[i] < first || slots[i] > last || std::isnan(cells_[i])) continue;
      double& value = values[slots[i] - first];
      count = std::isnan(value) ? 1 : count + 1;
      if (count == 1 || options_.aggregate == Aggregate::last) {
        value = cells_[i];
      } else {
        value += options_.aggregate == Aggregate::sum ? cells_[i] : (cells_[i] - value) / count;
      }
    }
    return values;
  }

  /// A quarterly column in a monthly table is a quarterly series: gives the rows that have values, if they are such.
  [[nodiscard]] std::optional<Placement> coarser_rows(const Placement& placement) const {
    if (!roles_.regressors.empty() || options_.resample || !placement.calendar.dated()) return std::nullopt;
    Placement coarser;
    std::int64_t divisor = 0;
    for (std::size_t i = 0, first = 0; i < cells_.size() && divisor != 1; ++i) {
      if (std::isnan(cells_[i])) continue;
      if (coarser.rows.empty()) first = i;
      divisor = std::gcd(divisor, placement.slots[i] - placement.slots[first]);
      coarser.rows.push_back(placement.rows[i]);
    }
    return divisor > 1 && coarser.rows.size() >= 8 && coarser.rows.size() < cells_.size() ? std::optional(coarser)
                                                                                          : std::nullopt;
  }

  void fill(Series& series, const NumberColumn& column, const Placement& placement) {
    const auto& [rows, slots, calendar] = placement;
    gather(column, placement, series.id);
    if (auto coarser = coarser_rows(placement);
        coarser && attempt([&] { placer_.place(*coarser, series.id); }).empty()) {
      return fill(series, column, *coarser);
    }
    const auto present = [](double x) { return !std::isnan(x); };
    const std::size_t begin = options_.rows_as_given ? 0 : std::ranges::find_if(cells_, present) - cells_.begin();
    if (begin == cells_.size())
      throw InputError(fmt::format("there are no values in column {}", frame_.title(column.column())));
    const std::size_t end = cells_.rend() - std::find_if(cells_.rbegin(), cells_.rend(), present);
    const std::int64_t first = slots[begin];
    const std::int64_t last_value = end > 0 ? slots[end - 1] : first - 1;
    const std::int64_t last = roles_.regressors.empty() ? last_value : slots.back();
    const auto absent = last - first + 1 - static_cast<std::int64_t>(rows.size());
    placer_.spend_absent_slots(absent, 1 + roles_.regressors.size());

    series.values = spread(slots, first, last_value);
    series.timed = !roles_.time.empty();
    series.calendar = calendar.from(first);
    series.lines.resize(frame_.lines.empty() ? 0 : last - first + 1);
    for (std::size_t i = begin; i < rows.size() && slots[i] <= last && !series.lines.empty(); ++i) {
      series.lines[slots[i] - first] = frame_.lines[rows[i]];
    }
    for (const auto& regressor : roles_.regressors) {
      gather(regressor, placement, series.id);
      if (!options_.rows_as_given && std::ranges::none_of(cells_, present))
        throw InputError(fmt::format("there are no values in column {}", frame_.title(regressor.column())));
      series.regressors.push_back({name_of(frame_, regressor.column()), spread(slots, first, last)});
    }
  }

  const Frame& frame_;
  const PanelOptions& options_;
  Roles roles_;
  Remarks remarks_;
  Placer placer_;
  Placement placement_;
  std::vector<double> cells_;
};

/// All that was skipped or assumed, as one notice.
void summarise(const Notices& assumptions, Notices& notices) {
  std::string line;
  for (const auto& assumption : assumptions) line += (line.empty() ? "In reading: " : "; ") + assumption.sentence;
  if (!line.empty()) notices.push_back(line + ".");
}

}  // namespace

Panel make_panel(const Frame& frame, const PanelOptions& options) {
  if (frame.rows == 0 || frame.columns.empty()) throw InputError("there are no rows of data");
  if (const auto melted = to_long_form(frame, options)) {
    PanelOptions rest = options;
    rest.time = {"ds"};
    rest.value = {"y"};
    rest.id.assign(melted->columns.size() - 2, "unique_id");
    return make_panel(*melted, rest);
  }
  if (frame.rows > std::numeric_limits<std::uint32_t>::max())
    throw InputError("there are too many rows; split the input");
  Notices assumptions = frame.assumptions;
  Notices details = frame.details;
  Panel panel =
      Assembler(frame, find_roles(frame, options, assumptions, details), options).assemble(assumptions, details);
  if (panel.series.size() == 1 && !panel.series[0].problem.empty()) throw InputError(panel.series[0].problem);
  summarise(assumptions, panel.notices);
  panel.reading = std::move(assumptions);
  panel.reading.insert(panel.reading.end(), details.begin(), details.end());
  return panel;
}

Table make_table(const Frame& frame, const PanelOptions& options, Notices& notices) {
  Notices assumptions = frame.assumptions;
  Table table;
  // Without a header, columns are known by their places, so an empty one keeps its place.
  const bool has_header = std::ranges::any_of(frame.columns, [](const auto& column) { return !column.name.empty(); });
  for (std::size_t j = 0; j < frame.columns.size(); ++j) {
    const NumberColumn column(frame, j, options);
    if (column.is_empty() && frame.columns[j].name.empty() && has_header) continue;
    const auto* texts = std::get_if<Texts>(&frame.columns[j].cells);
    const bool labels = texts && (holds_written_times(*texts) || kind_of_name(frame.columns[j].name) == NameKind::id);
    if (labels || !(column.is_numeric() || column.is_empty())) {
      std::vector<std::string> cells(frame.rows);
      for (std::size_t row = 0; row < frame.rows; ++row) cells[row] = frame.text(row, j);
      table.columns.push_back({name_of(frame, j), std::move(cells)});
      continue;
    }
    column.accept(assumptions);
    std::vector<double> cells(frame.rows);
    for (std::size_t row = 0; row < frame.rows; ++row) {
      cells[row] = column[row];
      if (std::isinf(cells[row])) throw InputError(column.refusal(row));
    }
    const auto stand_in = keeps_stand_ins(options) ? std::nullopt : remove_stand_ins(cells);
    if (stand_in && std::ranges::count(assumptions, stand_in_remark(*stand_in), &Notice::sentence) == 0)
      assumptions.push_back(stand_in_remark(*stand_in));
    table.columns.push_back({name_of(frame, j), std::move(cells)});
  }
  summarise(assumptions, notices);
  return table;
}

}  // namespace nonstat
