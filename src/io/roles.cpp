#include "io/roles.hpp"

#include <fmt/core.h>

#include <functional>

#include "io/cells.hpp"
#include "io/numbered_times.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

class RoleFinder {
 public:
  RoleFinder(const Frame& frame, const PanelOptions& options, Notices& assumptions)
      : frame_(frame),
        options_(options),
        assumptions_(assumptions),
        taken_(frame.columns.size()),
        numbers_(taken_.size()) {
    for (const auto& column : frame.columns) {
      // After the hour, mm is no month, and min no minimum.
      const bool after_hour = !names_.empty() && names_.back() == NameKind::hour;
      const std::string name = after_hour ? to_lower(column.name) : "";
      names_.push_back(name == "mm" || name == "mn" || name == "min" ? NameKind::minute : kind_of_name(column.name));
    }
  }

  Roles find(Notices& details) {
    const bool count_rows = options_.time == std::vector<std::string>{"none"} && !find_column(frame_, "none");
    Roles roles{.time = count_rows ? Columns() : take(find_columns(frame_, options_.time, "time")),
                .id = take(find_columns(frame_, options_.id, "id"))};
    Columns values = take(find_columns(frame_, options_.value, "value"));
    // Commands add columns of their own to these, such as that of --sigma, so no one option is to blame.
    const Columns regressors = take(find_columns(frame_, options_.regressors, ""));
    for (const std::size_t j : regressors) {
      if (std::ranges::count(values, j) > 0)
        throw UsageError(fmt::format("column {} is both the value and a regressor", frame_.title(j)));
    }
    if (values.empty() && named(NameKind::value).size() == 1 && !is_wide()) values = take(named(NameKind::value));
    if (roles.time.empty() && !count_rows) roles.time = take(find_time(!values.empty()));
    roles.times = read_times(frame_, roles.time, options_, assumptions_);
    take(spare([&](auto j) { return is_row_number(j); }));
    if (roles.id.empty()) roles.id = take(find_id(roles, !values.empty()));
    if (values.empty()) values = take(find_values(roles));
    for (const std::size_t j : values) roles.values.push_back(accepted(j));
    for (const std::size_t j : regressors) roles.regressors.push_back(accepted(j));

    const Columns unused = spare([&](auto j) { return !is_empty(j); });
    if (!unused.empty())
      (options_.value.empty() ? assumptions_ : details)
          .emplace_back("unused_columns", "did not use " + described(unused));
    if (roles.time.empty() && !count_rows && !unused.empty()) {
      assumptions_.emplace_back("no_times", "found no times, and took the first row for the oldest");
    }
    details.emplace_back(
        "roles", roles.time.empty() ? "the rows are steps 1, 2, 3, ..." : "times are in " + described(roles.time));
    details.emplace_back("roles", "values are in " + described(values));
    if (!roles.id.empty()) details.emplace_back("roles", "ids are in " + described(roles.id));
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
    if (j > 0 || name == "unique_id" ||
        !(name.empty() || name == "Unnamed: 0" || name == "rownames" || names_[j] == NameKind::step ||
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

  /// A column of years, and the one column that names months, quarters or seasons, whatever it is called.
  Columns with_named_months(std::size_t years) {
    const auto names_months = [&](std::size_t j) {
      constexpr std::size_t most_spellings = 40;
      if (!texts(j) || texts(j)->words->size() > most_spellings) return false;
      const Words& words = *texts(j)->words;
      std::size_t months = 0;
      for (std::size_t code = 0; code < words.size(); ++code) {
        const std::string word = to_lower(words[code]);
        months += month_or_season(word) || (word.size() == 2 && word >= "q1" && word <= "q4") ? 1 : 0;
      }
      return months >= 2 && 4 * months >= 3 * words.size();
    };
    const Columns found = spare(names_months);
    if (found.size() != 1) return {years};
    Columns parts{years, found[0]};
    for (const std::size_t j : finer_parts(NameKind::month)) parts.push_back(j);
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
    Columns dates = spare([&](auto j) { return holds_dates(j) && frame_.columns[j].name != "unique_id"; });
    if (dates.size() > 1) {
      const Columns called_so = spare([&](auto j) { return holds_dates(j) && names_[j] == NameKind::time; });
      const Columns ds =
          spare([&](auto j) { return holds_dates(j) && equal_in_any_case(frame_.columns[j].name, "ds"); });
      if (ds.size() != 1 && called_so.size() != 1) {
        throw InputError(fmt::format("{} hold dates; choose one with `--time`", described(dates)));
      }
      dates = ds.size() == 1 ? ds : called_so;
    }
    if (dates.size() == 1) return with_clock(dates[0]);
    if (Columns parts = named(NameKind::year); parts.size() == 1) {
      for (const std::size_t j : finer_parts(NameKind::year)) parts.push_back(j);
      const Columns periods = named(NameKind::time);  // M01, Q1 or Jan, as the Bureau of Labor Statistics has them.
      if (parts.size() == 1 && periods.size() == 1 && texts(periods[0]) && !is_numeric(periods[0]))
        parts.push_back(periods[0]);
      if (parts.size() == 1) parts = with_named_months(parts[0]);
      if (parts.size() > 1 || periods.empty()) return parts;
    }
    const Columns filled = spare([&](auto j) { return !is_empty(j); });
    if (filled.size() < (has_value ? 1 : 2)) return {};
    using enum NameKind;
    for (const NameKind kind : {time, step, quarter, month, week, day, hour, minute, second}) {
      const Columns found = named(kind);
      if (found.size() > 1)
        throw InputError(fmt::format("{} could be the times; choose one with `--time`", described(found)));
      if (found.size() == 1 && (kind == time || is_numeric(found[0]))) return with_clock(found[0]);
    }
    const Columns compact = spare([&](auto j) { return holds_compact_dates(numbers(j)); });
    if (compact.size() != 1) return unnamed_time(filled, has_value);
    assumptions_.emplace_back("roles", fmt::format("took column {} for the times", frame_.title(compact[0])));
    return with_clock(compact[0]);
  }

  /// After a column of years: the month, day and hour, as far as they are needed to tell the first rows apart.
  Columns unnamed_parts(std::span<const std::size_t> columns) {
    Columns parts{columns[0]};
    for (const auto& [least, most] : {std::pair{1, 12}, {1, 31}, {0, 24}, {0, 59}}) {
      const auto repeats = [&](std::size_t row) {
        return row < frame_.rows &&
               std::ranges::all_of(parts, [&](auto j) { return numbers(j)[row] == numbers(j)[row - 1]; });
      };
      if (parts.size() == columns.size() || !(repeats(1) || repeats(2))) break;
      const auto fits = [low = least, high = most](double x) { return x >= low && x <= high && x == std::floor(x); };
      if (!std::ranges::all_of(numbers(columns[parts.size()]).values(), fits)) break;
      parts.push_back(columns[parts.size()]);
    }
    return parts;
  }

  /// Whether most rows rise by the same step, as a count of time does and a running total does not.
  bool is_regular(std::size_t j) {
    std::size_t equal = 0;
    const auto& x = numbers(j);
    for (std::size_t row = 2; row < frame_.rows; ++row) equal += x[row] - x[row - 1] == x[row - 1] - x[row - 2] ? 1 : 0;
    return 2 * equal + 2 >= frame_.rows;
  }

  /// The first column of numbers, if it counts in whole numbers or holds years, with the parts of a date after it.
  Columns unnamed_time(const Columns& filled, bool has_value) {
    const auto first = std::ranges::find_if(filled, [&](auto j) { return is_numeric(j) && names_[j] != NameKind::id; });
    if (first == filled.end() || (first + 1 == filled.end() && *first > 0)) return {};
    const std::size_t j = *first;
    const auto all = [&](std::size_t k, auto test) { return std::ranges::all_of(numbers(k).values(), test); };
    const bool years = all(j, could_be_year);
    const auto year_or_blank = [](double x) { return could_be_year(x) || std::isnan(x); };
    if (Columns parts = all(j, year_or_blank) ? with_named_months(j) : Columns(); parts.size() > 1) return parts;
    if (Columns parts = years ? unnamed_parts({first, filled.end()}) : Columns(); parts.size() > 1) return parts;
    const bool steps = frame_.columns[j].name.empty() ||
                       (all(j, [](double x) { return x == std::floor(x); }) && (has_value || is_regular(j)));
    if (!(years || steps) || !is_monotonic(j, years)) return {};
    assumptions_.emplace_back("roles", fmt::format("took column {} for the times", frame_.title(j)));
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

  /// Whether each label of `key` goes with one label of `j`, as a country's name does with its code.
  [[nodiscard]] bool follows_from(std::size_t j, std::size_t key) const {
    std::vector<std::optional<std::uint32_t>> partners(texts(key)->words->size());
    for (std::size_t row = 0; row < frame_.rows; ++row) {
      auto& partner = partners[texts(key)->codes[row]];
      if (partner && partner != texts(j)->codes[row]) return false;
      partner = texts(j)->codes[row];
    }
    return true;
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
    // A store's number stands before the date, and its sales after it.
    if (ids.empty() && !options_.resample && candidates[0] < roles.time[0] &&
        (candidates.size() == 1 || candidates[1] > roles.time[0]))
      ids = {candidates[0]};
    if (ids.size() > 1 && std::ranges::all_of(ids, [&](auto j) { return follows_from(j, ids[0]); })) ids.resize(1);
    if (ids.size() == 1 && !roles.time.empty()) {
      assumptions_.emplace_back("roles", fmt::format("took column {} for the ids", frame_.title(ids[0])));
      return ids;
    }
    if (options_.resample) return {};
    throw InputError(
        fmt::format("{}, and {} could tell the series apart; choose with `--id`, or name the times with `--time`",
                    roles.time.empty() ? "no column holds times" : "the times have duplicates",
                    described(ids.empty() ? candidates : ids)));
  }

  Columns find_values(const Roles& roles) {
    const auto is_part = [&](std::size_t j) { return names_[j] >= NameKind::year && roles.times.dated; };
    Columns values = spare([&](auto j) { return is_numeric(j) && !is_part(j); });
    // A station's number stands before the date, and never changes. A count of the rows is no series
    // either, nor the unnamed index that pandas writes.
    const auto is_label = [&](std::size_t j) {
      const auto cells = numbers(j).values();
      if (cells.size() == frame_.rows && counts_rows(frame_.columns[j].name, cells)) return true;
      if (j == 0 && !roles.time.empty() && frame_.columns[0].name.empty() && !frame_.columns[1].name.empty() &&
          is_monotonic(j, false))
        return true;
      return !roles.time.empty() && j < roles.time[0] && std::ranges::count(cells, cells[0]) == std::ssize(cells);
    };
    if (frame_.rows > 1 && !std::ranges::all_of(values, is_label)) std::erase_if(values, is_label);
    if (values.empty()) values = spare([&](auto j) { return is_numeric(j); });
    const auto holds_numbers = [&](std::size_t j) { return !holds_dates(j) && std::isfinite(numbers(j)[0]); };
    if (values.empty()) values = spare(holds_numbers);
    if (values.empty()) values = spare([&](auto j) { return !holds_dates(j) && !is_empty(j); });
    if (values.empty()) throw InputError("no column holds values; check `--delimiter`, or choose one with `--value`");
    if (values.size() == 1) return values;
    const bool all_named = std::ranges::none_of(values, [&](auto j) { return frame_.columns[j].name.empty(); });
    if (!roles.id.empty() || !options_.regressors.empty() || !all_named ||
        !(is_numeric(values[0]) || holds_numbers(values[0]))) {
      throw InputError(fmt::format("{} could be the values; choose with `--value`", described(values)));
    }
    assumptions_.emplace_back(
        "roles", fmt::format("read {} as {} series (`--value` chooses)", described(values), values.size()));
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

Roles find_roles(const Frame& frame, const PanelOptions& options, Notices& assumptions, Notices& details) {
  return RoleFinder(frame, options, assumptions).find(details);
}

}  // namespace nonstat::inline io_detail
