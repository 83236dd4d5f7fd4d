#include "nonstat/io/panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/series_filler.hpp"
#include "io/shapes.hpp"
#include "io/text.hpp"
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
  [[nodiscard]] bool may_repeat() const { return may_repeat_; }
  [[nodiscard]] std::size_t length(std::size_t group) const { return starts_[group + 1] - starts_[group]; }

  void rows(std::size_t group, std::vector<std::uint32_t>& rows) const {
    rows.resize(length(group));
    std::iota(rows.begin(), rows.end(), starts_[group]);
    if (!order_.empty()) std::ranges::transform(rows, rows.begin(), [&](auto i) { return order_[i]; });
  }

 private:
  void add_id(std::string_view id) {
    // The CSV writer puts an apostrophe before what begins like a formula.
    const bool guarded = id.starts_with('\'') && begins_like_formula(id.substr(1));
    may_repeat_ |= guarded || (id.find('/') != id.npos && id.find(Labels::joint) != id.npos);
    std::ranges::replace(ids_.emplace_back(id.substr(guarded ? 1 : 0)), Labels::joint, '/');
    starts_.push_back(0);
  }

  std::vector<std::string> ids_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> order_;  ///< Empty if the groups follow each other.
  bool may_repeat_ = false;
};

class Assembler {
 public:
  Assembler(const Frame& frame, Roles roles, const PanelOptions& options)
      : frame_(frame),
        options_(options),
        roles_(std::move(roles)),
        placer_(frame, roles_.time, std::move(roles_.times), options, remarks_),
        filler_(frame, roles_, options, placer_, remarks_) {}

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
    if (roles_.values.size() > 1 || groups.may_repeat()) {
      std::vector<std::string*> ids;
      ids.reserve(panel.series.size());
      for (auto& series : panel.series) ids.push_back(&series.id);
      if (make_distinct(ids)) assumptions.emplace_back("repeated_names", "numbered the series whose names repeat");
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
      placement_.sparse = std::ranges::any_of(
          roles_.values, [&](const auto& column) { return filler_.absent_is_zero(column, placement_.rows); });
      placer_.place(placement_, series[0].id);
    });
    // The columns of a wide table share their rows, so a fault in the times is a fault of the input.
    if (!problem.empty() && groups.size() == 1) throw InputError(problem);
    for (std::size_t k = 0; k < series.size(); ++k) {
      series[k].problem =
          problem.empty() ? attempt([&] { filler_.fill(series[k], roles_.values[k], placement_); }) : problem;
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

  const Frame& frame_;
  const PanelOptions& options_;
  Roles roles_;
  Remarks remarks_;
  Placer placer_;
  SeriesFiller filler_;
  Placement placement_;
};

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

}  // namespace nonstat
