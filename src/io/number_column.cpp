#include "io/number_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/cells.hpp"
#include "io/columns.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/lane_kernel.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr double unreadable = std::numeric_limits<double>::infinity();

/// -99, 999 and longer runs of nines, with or without decimal nines; -8888 and its like; the fill values of netCDF,
/// GrADS and 16-bit or 32-bit storage.
bool looks_like_stand_in(double x) {
  const double size = std::abs(x);
  if (size < 99) return false;
  if (size >= 1e20 || x == -32768 || x == -32767 || x == -2147483648.0 || x == -8888 || x == -7777) return true;
  const double whole = std::floor(size);
  if (whole != 99 && std::fmod(whole, 1000) != 999) return false;
  const std::string digits = fmt::format("{}", size);
  return digits.find_first_not_of("9.") == std::string::npos && (x < 0 || size > 99);
}

/// The least and the greatest, passing over NaN. Eight of each run side by side.
std::pair<double, double> extremes(std::span<const double> values) {
  std::array<double, 8> lows{}, highs{};
  lows.fill(unreadable);
  highs.fill(-unreadable);
  const auto take = [&]<class V>(std::size_t i, std::size_t lane) {
    const V x = load<V>(&values[i]), low = load<V>(&lows[lane]), high = load<V>(&highs[lane]);
    store(&lows[lane], x < low ? x : low);
    store(&highs[lane], x > high ? x : high);
  };
  std::size_t i = 0;
  for (; i + lows.size() <= values.size(); i += lows.size()) {
    for (std::size_t lane = 0; lane < lows.size(); lane += 2) take.operator()<Lanes2>(i + lane, lane);
  }
  for (; i < values.size(); ++i) take.operator()<double>(i, 0);
  return {std::ranges::min(lows), std::ranges::max(highs)};
}

/// Whether the first row shows the habits of those who write 1.200 for 1200: a date 01.02.2020, or a decimal comma.
bool is_continental(const Frame& frame) {
  for (std::size_t j = 0; j < std::min<std::size_t>(frame.columns.size(), 20); ++j) {
    const std::string cell = frame.text(0, j);
    const bool dotted_date = cell.find('.') <= 2 && kind_of(cell) == CellKind::time;
    if (dotted_date || (written_number(cell, ',') && !written_number(cell, '.'))) return true;
  }
  return false;
}

}  // namespace

NumberColumn::NumberColumn(const Frame& frame, std::size_t column, const PanelOptions& options)
    : frame_(&frame), column_(column) {
  const auto& cells = frame.columns[column].cells;
  if (const auto* numbers = std::get_if<Numbers>(&cells)) {
    cells_ = *numbers;
  } else if (const auto* texts = std::get_if<Texts>(&cells)) {
    codes_ = texts->codes;
    read_words(*texts->words, options);
  } else {
    hold(std::vector(frame.rows, unreadable));
  }
  for (const auto& marker : options.missing) {
    const auto number = plain_number(marker);
    if (!number || std::ranges::find(cells_, *number) == cells_.end()) continue;
    std::vector<double> cleared(cells_.begin(), cells_.end());
    std::ranges::replace(cleared, *number, missing);
    hold(std::move(cleared));
  }
}

void NumberColumn::hold(std::vector<double> cells) {
  storage_ = std::make_shared<std::vector<double>>(std::move(cells));
  cells_ = *storage_;
}

char NumberColumn::settle_decimal(const Words& words) {
  std::size_t sure_points = 0;
  std::size_t sure_commas = 0;
  std::size_t doubtful_points = 0;
  std::size_t small_integers = 0;
  std::string_view doubtful;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = words[code];
    if (word.find_first_of(".,") == std::string_view::npos) {
      small_integers += word.size() <= 3 && plain_number(word) ? 1 : 0;
      continue;
    }
    const bool with_point = written_number(word, '.').has_value();
    const bool with_comma = written_number(word, ',').has_value();
    if (with_point != with_comma) ++(with_point ? sure_points : sure_commas);
    if (with_point && with_comma) doubtful = word;
    if (with_point && with_comma && word.find('.') != std::string_view::npos) ++doubtful_points;
  }
  // One stray comma among numbers like 104.845 is a slip to be refused, and no reason to multiply them by 1000.
  if (sure_commas > sure_points && 10 * sure_commas > doubtful_points) return ',';
  if (sure_points > 0 || sure_commas > 0 || doubtful.empty()) return '.';
  const char delimiter = frame_->delimiter;
  if (doubtful_points == 0 && delimiter == ';') return ',';
  if (doubtful_points > 0 ? delimiter == ';' && (small_integers > 0 || is_continental(*frame_))
                          : delimiter != ',' && small_integers == 0) {
    ambiguous_ = doubtful;
  } else if (doubtful_points == 0 || delimiter == ';') {
    assumptions_.emplace_back("thousands_mark", fmt::format("read {} as {} (else give `--decimal comma`)",
                                                            quote(doubtful), *written_number(doubtful, '.')));
  }
  return '.';
}

void NumberColumn::read_words(const Words& words, const PanelOptions& options) {
  const char decimal = options.decimal ? *options.decimal : settle_decimal(words);
  if (decimal == ',' && !options.decimal) assumptions_.emplace_back("decimal_comma", "read commas as decimal marks");
  std::vector<double> numbers(words.size());
  bool decorated = false;
  bool multiplied = false;
  std::size_t truths = 0;
  std::size_t codes = 0;
  std::size_t figures = 0;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = trim(words[code]);
    numbers[code] = is_missing(word, options.missing) ? missing : written_number(word, decimal).value_or(unreadable);
    if (const auto truth = std::isinf(numbers[code]) ? truth_value(word) : std::nullopt) {
      numbers[code] = *truth;
      ++truths;
      continue;
    }
    if (!std::isfinite(numbers[code])) continue;
    const auto reading = [&] { return fmt::format("{} as {}", quote(word), numbers[code]); };
    ++(could_be_code(word) ? codes : figures);
    if (has_multiplier(word)) {
      if (!std::exchange(multiplied, true)) assumptions_.emplace_back("multipliers", "read " + reading());
    } else if (!decorated && is_decorated(word)) {
      decorated = true;
      assumptions_.emplace_back("flags_dropped", "dropped flags and signs beside numbers, reading " + reading());
    }
  }
  // A stray TRUE among numbers is a slip.
  for (std::size_t code = 0; truths > 0 && figures > 2 && code < words.size(); ++code) {
    if (truth_value(trim(words[code]))) numbers[code] = unreadable;
  }
  constexpr std::size_t most_codes = 20;
  could_be_labels_ = figures == 0 && codes <= most_codes && 3 * codes <= frame_->rows;
  hold(std::move(numbers));
}

bool NumberColumn::is_numeric() const {
  if (could_be_labels_) return false;
  std::size_t good = 0;
  std::size_t bad = 0;
  const std::size_t voters = std::min<std::size_t>(frame_->rows, 10'000);
  for (std::size_t row = 0; row < frame_->rows && good + bad < voters && 2 * good <= voters; ++row) {
    if (!std::isnan((*this)[row])) ++(std::isfinite((*this)[row]) ? good : bad);
  }
  return good > 0 && good >= bad;
}

bool NumberColumn::is_empty() const {
  return std::ranges::all_of(cells_, [](double x) { return std::isnan(x); });
}

void NumberColumn::accept(Notices& assumptions) const {
  if (!ambiguous_.empty()) {
    throw InputError(
        fmt::format("column {}: {} is ambiguous, as its mark may set off decimals or thousands; give "
                    "`--decimal point` or `--decimal comma`",
                    frame_->title(column_), quote(ambiguous_)));
  }
  for (const auto& assumption : assumptions_) {
    if (std::ranges::count(assumptions, assumption.code, &Notice::code) == 0) assumptions.push_back(assumption);
  }
}

std::string NumberColumn::refusal(std::size_t row) const {
  const std::string text = frame_->text(row, column_);
  const bool other_mark = written_number(text, '.') || written_number(text, ',');
  return cell_refusal(
      *frame_, row, column_, quote(text),
      other_mark ? "is not a finite number with the decimal mark of its column; correct it, or give `--decimal`"
                 : "is not a finite number; correct it, or name it with `--missing`");
}

std::optional<Notice> remove_stand_ins(std::span<double> values, const PanelOptions& options) {
  if (std::ranges::count(options.missing, "none") > 0) return std::nullopt;
  auto [low, high] = extremes(values);
  if (low > high || !(looks_like_stand_in(low) || looks_like_stand_in(high))) return std::nullopt;
  const auto is_suspect = [&, ends = std::pair(low, high)](double x) {
    return (x == ends.first || x == ends.second || x < 0) && looks_like_stand_in(x);
  };
  std::swap(low, high);
  std::size_t others = 0;
  for (const double x : values) {
    if (std::isnan(x) || is_suspect(x)) continue;
    low = std::min(low, x);
    high = std::max(high, x);
    ++others;
  }
  std::optional<double> found;
  for (double& x : values) {
    if (others < 3 || !(x < low || x > high) || !is_suspect(x)) continue;
    const double distance = std::max(low - x, x - high);
    const double ranges = std::abs(x) >= 1e20 ? 1e6 : x < 0 ? 1 : 3;
    if ((x < 0 && low >= 0) || (distance > ranges * (high - low) && distance > std::abs(x) / 2)) {
      found = std::exchange(x, missing);
    }
  }
  if (!found) return std::nullopt;
  return Notice("stand_in",
                fmt::format("read {} as missing, being far outside the data (`--missing none` keeps it)", *found));
}

}  // namespace nonstat::inline io_detail
