#include "io/roles.hpp"

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

std::optional<std::size_t> find_column(const Frame& frame, std::string_view reference) {
  const auto& columns = frame.columns;
  const auto exact = [&](const auto& column) { return column.name == reference; };
  if (std::ranges::count_if(columns, exact) > 1) {
    throw InputError(fmt::format("several columns are called {}; give the number of one", quote(reference)));
  }
  auto found = std::ranges::find_if(columns, exact);
  if (found == columns.end()) {
    found =
        std::ranges::find_if(columns, [&](const auto& column) { return equal_in_any_case(column.name, reference); });
  }
  if (found != columns.end()) return found - columns.begin();
  const double number = plain_number(reference).value_or(0);
  if (number < 1 || number > static_cast<double>(columns.size()) || number != std::floor(number)) return std::nullopt;
  return static_cast<std::size_t>(number) - 1;
}

class RoleFinder {
 public:
  RoleFinder(const Frame& frame, const PanelOptions& options, Notices& assumptions)
      : frame_(frame),
        options_(options),
        assumptions_(assumptions),
        taken_(frame.columns.size()),
        numbers_(taken_.size()) {
    for (const auto& column : frame.columns) names_.push_back(kind_of_name(column.name));
  }

  Roles find(Notices& details) {
    Roles roles{.time = take(find_columns(frame_, options_.time, "time")),
                .id = take(find_columns(frame_, options_.id, "id"))};
    Columns values = take(find_columns(frame_, options_.value, "value"));
    const Columns regressors = take(find_columns(frame_, options_.regressors, "regressors"));
    for (const std::size_t j : regressors) {
      if (std::ranges::count(values, j) > 0)
        throw UsageError(fmt::format("column {} is both the value and a regressor", frame_.title(j)));
    }
    if (values.empty() && named(NameKind::value).size() == 1 && !is_wide()) values = take(named(NameKind::value));
    if (roles.time.empty()) roles.time = take(find_time(!values.empty()));
    roles.times = read_times(frame_, roles.time, options_, assumptions_);
    take(spare([&](auto j) { return is_row_number(j); }));
    if (roles.id.empty()) roles.id = take(find_id(roles, !values.empty()));
    if (values.empty()) values = take(find_values(roles));
    for (const std::size_t j : values) roles.values.push_back(accepted(j));
    for (const std::size_t j : regressors) roles.regressors.push_back(accepted(j));

    const Columns unused = spare([&](auto j) { return !is_empty(j); });
    if (!unused.empty())
      (options_.value.empty() ? assumptions_ : details).push_back("did not use " + described(unused));
    details.push_back(roles.time.empty() ? "the rows are steps 1, 2, 3, ..." : "times are in " + described(roles.time));
    details.push_back("values are in " + described(values));
    if (!roles.id.empty()) details.push_back("ids are in " + described(roles.id));
    return roles;
  }

 private:
  [[nodiscard]] std::string described(const Columns& columns) const {
    return (columns.size() == 1 ? "column " : "columns ") + titles(frame_, columns);
  }

  Columns take(Columns columns) {
    for (const std::size_t j : columns) taken_[j] = true;
    return columns;
  }

  [[nodiscard]] Columns spare(const std::function<bool(std::size_t)>& wanted) const {
    Columns columns;
    for (std::size_t j = 0; j < taken_.size(); ++j) {
      if (!taken_[j] && wanted(j)) columns.push_back(j);
    }
    return columns;
  }

  [[nodiscard]] Columns named(NameKind kind) const {
    return spare([&](auto j) { return names_[j] == kind; });
  }

  /// Columns x, y, z are three series, or else coordinates; "y" marks no single value among them.
  [[nodiscard]] bool is_wide() const {
    const auto has = [&](std::string_view name) {
      return std::ranges::count(frame_.columns, name, &FrameColumn::name) > 0;
    };
    return has("x") && has("y") && has("z") && options_.regressors.empty();
  }

  const NumberColumn& numbers(std::size_t j) {
    if (!numbers_[j]) numbers_[j].emplace(frame_, j, options_);
    return *numbers_[j];
  }

  NumberColumn accepted(std::size_t j) {
    numbers(j).accept(assumptions_);
    return numbers(j);
  }

  [[nodiscard]] const Texts* texts(std::size_t j) const { return std::get_if<Texts>(&frame_.columns[j].cells); }

  [[nodiscard]] bool holds_dates(std::size_t j) const {
    return std::holds_alternative<Instants>(frame_.columns[j].cells) || (texts(j) && holds_written_times(*texts(j)));
  }

  bool is_numeric(std::size_t j) { return !holds_dates(j) && numbers(j).is_numeric(); }
  bool is_empty(std::size_t j) { return !holds_dates(j) && numbers(j).is_empty(); }

  /// Whether the numbers rise from row to row, or fall.
  bool is_monotonic(std::size_t j, bool may_fall) {
    const auto& x = numbers(j);
    const double sign = may_fall && frame_.rows > 1 && x[1] < x[0] ? -1 : 1;
    for (std::size_t row = 1; row < frame_.rows; ++row) {
      if (!(sign * x[row] > sign * x[row - 1])) return false;
    }
    return true;
  }

  bool is_row_number(std::size_t j) {
    const std::string& name = frame_.columns[j].name;
    if (j > 0 || !(name.empty() || name == "Unnamed: 0" || name == "rownames" || names_[j] == NameKind::step ||
                   names_[j] == NameKind::id))
      return false;
    return taken_.size() > 1 && frame_.rows > 1 && is_numeric(j) && numbers(j)[0] <= 1 && is_monotonic(j, false) &&
           numbers(j)[frame_.rows - 1] - numbers(j)[0] == static_cast<double>(frame_.rows - 1);
  }

  /// The columns named as the parts of a date that follow `last`, each within the one before.
  Columns finer_parts(NameKind last) {
    using enum NameKind;
    Columns parts;
    for (const auto& [part, within] : {std::pair{month, year},
                                       {quarter, year},
                                       {week, year},
                                       {day, month},
                                       {day, year},
                                       {hour, day},
                                       {minute, hour},
                                       {second, minute}}) {
      const Columns found = named(part);
      if (last != within || found.size() != 1 || (part == day && !is_numeric(found[0]))) continue;
      parts.push_back(found[0]);
      last = part;
    }
    return parts;
  }

  Columns with_clock(std::size_t date) {
    const auto first_cell = [&](std::size_t j) { return frame_.text(0, j); };
    const Columns clocks = spare([&](auto j) { return texts(j) && scan_clock(first_cell(j)); });
    Columns columns{date};
    const bool repeats =
        frame_.rows > 2 && (frame_.text(1, date) == first_cell(date) || frame_.text(1, date) == frame_.text(2, date));
    if (first_cell(date).find(':') != std::string::npos) return columns;
    if (!clocks.empty()) return {date, clocks[0]};
    for (const std::size_t j : repeats ? finer_parts(NameKind::day) : Columns()) columns.push_back(j);
    return columns;
  }

  Columns find_time(bool has_value) {
    Columns dates = spare([&](auto j) { return holds_dates(j); });
    if (dates.size() > 1) {
      const Columns called_so = spare([&](auto j) { return holds_dates(j) && names_[j] == NameKind::time; });
      const Columns ds =
          spare([&](auto j) { return holds_dates(j) && equal_in_any_case(frame_.columns[j].name, "ds"); });
      if (ds.size() != 1 && called_so.size() != 1) {
        throw InputError(fmt::format("{} hold dates; choose one with --time", described(dates)));
      }
      dates = ds.size() == 1 ? ds : called_so;
    }
    if (dates.size() == 1) return with_clock(dates[0]);
    if (Columns parts = named(NameKind::year); parts.size() == 1) {
      for (const std::size_t j : finer_parts(NameKind::year)) parts.push_back(j);
      if (parts.size() > 1 || named(NameKind::time).empty()) return parts;
    }
    const Columns filled = spare([&](auto j) { return !is_empty(j); });
    if (filled.size() < (has_value ? 1 : 2)) return {};
    using enum NameKind;
    for (const NameKind kind : {time, step, quarter, month, week, day, hour, minute, second}) {
      const Columns found = named(kind);
      if (found.size() > 1)
        throw InputError(fmt::format("{} could be the times; choose one with --time", described(found)));
      if (found.size() == 1 && (kind == time || is_numeric(found[0]))) return with_clock(found[0]);
    }
    return unnamed_time(filled);
  }

  /// The first column of numbers, if it counts in whole numbers or holds years, with a column of months after it or
  /// not.
  Columns unnamed_time(const Columns& filled) {
    const auto first = std::ranges::find_if(filled, [&](auto j) { return is_numeric(j) && names_[j] != NameKind::id; });
    if (first == filled.end() || (first + 1 == filled.end() && *first > 0)) return {};
    const std::size_t j = *first;
    const auto all = [&](std::size_t k, auto test) { return std::ranges::all_of(numbers(k).values(), test); };
    const auto is_month = [](double x) { return x >= 1 && x <= 12 && x == std::floor(x); };
    const bool years = all(j, could_be_year);
    if (years && first + 1 != filled.end() && all(first[1], is_month) && !is_monotonic(j, true)) return {j, first[1]};
    const bool steps = all(j, [](double x) { return x == std::floor(x); }) || frame_.columns[j].name.empty();
    if (!(years || steps) || !is_monotonic(j, years)) return {};
    assumptions_.push_back(fmt::format("took column {} for the times", frame_.title(j)));
    return {j};
  }

  /// Whether so many times repeat that there must be several series.
  [[nodiscard]] bool times_repeat(const TimeColumn& times) const {
    if (!times.codes.empty()) return 4 * times.ticks.size() <= 3 * frame_.rows + 3 && times.ticks.size() < frame_.rows;
    std::vector<std::int64_t> ticks(frame_.rows);
    for (std::size_t row = 0; row < frame_.rows; ++row) ticks[row] = times[row];
    std::ranges::sort(ticks);
    return 4 * std::ranges::unique(ticks).size() >= frame_.rows;
  }

  Columns find_id(const Roles& roles, bool has_value) {
    const auto label_count = [&](std::size_t j) { return texts(j) ? texts(j)->words->size() : frame_.rows; };
    Columns ids = spare([&](auto j) {
      return names_[j] == NameKind::id &&
             (frame_.rows < 3 || !texts(j) || label_count(j) < frame_.rows || frame_.columns[j].name == "unique_id");
    });
    if (ids.size() == 1) return ids;
    const Columns candidates = spare([&](auto j) { return !holds_dates(j) && !is_empty(j) && label_count(j) > 1; });
    if (candidates.size() < (has_value ? 1 : 2)) return {};
    ids = spare([&](auto j) {
      const auto padded = [&] { return frame_.text(0, j).starts_with("00"); };
      return texts(j) && std::ranges::binary_search(candidates, j) && (!is_numeric(j) || padded());
    });
    if (roles.time.empty()) {
      std::erase_if(ids, [&](auto j) { return 2 * label_count(j) > frame_.rows; });
      if (ids.empty()) return {};
    } else if (!times_repeat(roles.times)) {
      return {};
    }
    if (ids.size() == 1 && !roles.time.empty()) {
      assumptions_.push_back(fmt::format("took column {} for the ids", frame_.title(ids[0])));
      return ids;
    }
    if (options_.resample) return {};
    throw InputError(
        fmt::format("{}, and {} could tell the series apart; choose with --id, or name the times with --time",
                    roles.time.empty() ? "no column holds times" : "the times have duplicates",
                    described(ids.empty() ? candidates : ids)));
  }

  Columns find_values(const Roles& roles) {
    const auto is_part = [&](std::size_t j) { return names_[j] >= NameKind::year && roles.times.dated; };
    Columns values = spare([&](auto j) { return is_numeric(j) && !is_part(j); });
    if (values.empty()) values = spare([&](auto j) { return is_numeric(j); });
    if (values.empty()) values = spare([&](auto j) { return !holds_dates(j) && !is_empty(j); });
    if (values.empty()) throw InputError("no column holds values; check --delimiter, or choose one with --value");
    if (values.size() == 1) return values;
    const bool all_named = std::ranges::none_of(values, [&](auto j) { return frame_.columns[j].name.empty(); });
    if (!roles.id.empty() || !options_.regressors.empty() || !all_named || !is_numeric(values[0])) {
      throw InputError(fmt::format("{} could be the values; choose with --value", described(values)));
    }
    assumptions_.push_back(fmt::format("read {} as {} series (--value chooses)", described(values), values.size()));
    return values;
  }

  const Frame& frame_;
  const PanelOptions& options_;
  Notices& assumptions_;
  std::vector<bool> taken_;
  std::vector<NameKind> names_;
  std::vector<std::optional<NumberColumn>> numbers_;
};

}  // namespace

std::string titles(const Frame& frame, const Columns& columns) {
  constexpr std::size_t most_shown = 12;
  std::string text;
  for (std::size_t k = 0; k < std::min(columns.size(), most_shown); ++k)
    text += (k > 0 ? ", " : "") + frame.title(columns[k]);
  return columns.size() > most_shown ? fmt::format("{} and {} more", text, columns.size() - most_shown) : text;
}

Columns find_columns(const Frame& frame, const std::vector<std::string>& references, std::string_view option) {
  for (const std::string_view comma : {",", ", "}) {
    std::string whole;
    for (const auto& reference : references) (whole += whole.empty() ? "" : comma) += reference;
    if (const auto column = references.size() > 1 ? find_column(frame, whole) : std::nullopt) return {*column};
  }
  Columns columns;
  for (const auto& reference : references) {
    const auto column = find_column(frame, reference);
    if (!column) {
      Columns all(frame.columns.size());
      std::iota(all.begin(), all.end(), 0);
      throw InputError(
          fmt::format("--{} has {}, but the columns are {}", option, quote(reference), titles(frame, all)));
    }
    columns.push_back(*column);
  }
  return columns;
}

Labels::Labels(const Frame& frame, const Columns& columns) {
  if (const auto* own = columns.size() == 1 ? std::get_if<Texts>(&frame.columns[columns[0]].cells) : nullptr) {
    texts = *own;
    return;
  }
  Words words;
  std::vector<std::uint32_t> codes(frame.rows);
  for (std::size_t row = 0; row < frame.rows; ++row) {
    std::string label;
    for (const std::size_t j : columns) (label += j == columns[0] ? "" : "/") += frame.text(row, j);
    codes[row] = words.add(label);
  }
  auto column = owned_column("", std::move(codes), std::move(words));
  texts = std::get<Texts>(column.cells);
  storage = std::move(column.storage);
}

Roles find_roles(const Frame& frame, const PanelOptions& options, Notices& assumptions, Notices& details) {
  return RoleFinder(frame, options, assumptions).find(details);
}

}  // namespace nonstat
