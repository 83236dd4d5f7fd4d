#include "io/cells.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "series/ascii.hpp"
#include "series/civil.hpp"
#include "series/time_text.hpp"

namespace nonstat {
namespace {

constexpr std::size_t longest_number = 400;

using Marks = std::initializer_list<std::string_view>;
const Marks currencies{"$", "€", "£", "¥", "₹"};
const Marks spaces{" ", "\u00a0", "\u202f", "\u2009"};

bool take_first(std::string_view& text, Marks marks) {
  const auto* mark = std::ranges::find_if(marks, [&](auto m) { return text.starts_with(m); });
  if (mark != marks.end()) text.remove_prefix(mark->size());
  return mark != marks.end();
}

void skip_spaces(std::string_view& text) {
  while (take_first(text, spaces)) {
  }
}

std::size_t take_digits(std::string_view& text, std::string& digits) {
  const std::size_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
  digits += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

/// Takes the digits before the decimal mark. Groups have three digits, or as in India two before the last.
bool take_whole_part(std::string_view& text, char decimal, std::string& digits) {
  const bool zero_first = text.starts_with('0');
  std::size_t group = take_digits(text, digits);
  if (group == 0 || group > 3 || zero_first) return true;
  for (bool grouped = false;; grouped = true) {
    std::string_view rest = text;
    const bool marked = take_first(rest, {decimal == '.' ? "," : ".", "'", "’"}) || take_first(rest, spaces);
    if (!marked || rest.empty() || !is_digit(rest.front())) return !grouped || group == 3;
    text = rest;
    group = take_digits(text, digits);
    if (group != 3 && !(group == 2 && decimal == '.')) return false;
  }
}

/// Eurostat's letters after a space; p, r or E for provisional, revised or estimated; a note in brackets; stars.
/// Letters that could be multipliers, such as k or M, are not flags.
bool is_flag(std::string_view text) {
  const auto only = [&](std::string_view allowed) { return text.find_first_not_of(allowed) == std::string_view::npos; };
  const bool spaced = take_first(text, spaces);
  skip_spaces(text);
  if (text.size() > 4) return false;
  if (only("*†") || (text.size() == 1 && only("prPRE"))) return true;
  if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) return true;
  return spaced && text != "bn" && only("bcdefinprsuzEFPR");
}

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

}  // namespace

[[gnu::flatten]] double plain_number_or_nan(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number) ? number : NAN;
}

std::optional<double> written_number(std::string_view text, char decimal) {
  if (text.size() > longest_number) return std::nullopt;
  skip_spaces(text);
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  if (take_first(text, currencies)) skip_spaces(text);
  const bool negative = bracketed || take_first(text, {"-", "−", "–"});
  if (!negative) take_first(text, {"+"});
  take_first(text, currencies);
  std::string plain = negative ? "-" : "";
  if (!take_whole_part(text, decimal, plain)) return std::nullopt;
  if (take_first(text, {{&decimal, 1}})) take_digits(text, plain += '.');
  const bool fortran = text.size() > 2 && text[0] == 'D' && (text[1] == '+' || text[1] == '-');
  if (text.size() > 1 && (to_lower(text.front()) == 'e' || fortran) && is_digit(text.back())) {
    return plain_number((plain += 'e') += text.substr(1));
  }
  if (const auto size = text == "-" && !negative ? plain_number(plain) : std::nullopt) return -*size;
  std::string_view rest = text;
  skip_spaces(rest);
  if (take_first(rest, currencies) || take_first(rest, {"%"})) text = rest;
  return is_flag(text) ? plain_number(plain) : std::nullopt;
}

bool is_decorated(std::string_view text) {
  return !text.empty() && (!(is_digit(text.back()) || text.back() == '.' || text.back() == '-') ||
                           std::ranges::any_of(currencies, [&](auto c) { return text.find(c) != text.npos; }));
}

bool is_missing(std::string_view text, std::span<const std::string> further) {
  if (text.empty() || std::ranges::find(further, text) != further.end()) return true;
  if (text.size() > 9 || is_digit(text.front())) return false;
  if (text.find_first_not_of(".*-?") == std::string_view::npos) return true;
  if (text.front() == ':') return is_flag(text.substr(1));
  return is_one_of(to_lower(text), "na nan -nan n/a n.a. #n/a #na <na> null none nil missing \\n nd – — … [x] (na)");
}

CellKind kind_of(std::string_view text, std::span<const std::string> missing) {
  if (text.empty()) return CellKind::empty;
  if (is_missing(text, missing)) return CellKind::missing;
  if (plain_number(text)) return CellKind::number;
  if (std::ranges::none_of(text, is_digit)) return CellKind::text;
  if (written_number(text, '.') || written_number(text, ',')) return CellKind::number;
  if (const auto time = scan_time(text); time && (time->order_open || time->wall())) return CellKind::time;
  return scan_clock(text) ? CellKind::clock : CellKind::text;
}

bool resembles_data(std::string_view text) {
  if (text.size() <= 10 && !text.empty() && is_digit(text.front()) && is_digit(text.back())) return true;
  const auto digits = std::ranges::count_if(text, is_digit);
  return digits > 0 && (digits > std::ranges::count_if(text, is_letter) || kind_of(text) != CellKind::text);
}

NameKind kind_of_name(std::string_view name) {
  static constexpr std::array<std::pair<NameKind, std::string_view>, 12> names{{
      {NameKind::id, "uniqueid id seriesid series seriesname itemid"},
      {NameKind::value, "y value obsvalue target"},
      {NameKind::time,
       "ds date dates time timestamp datetime period timeperiod observationdate refdate datum fecha "
       "zeit epoch unix unixtime ts yearmonth yyyymm yyyymmdd decimaldate decimalyear mjd"},
      {NameKind::step, "t step index timestep"},
      {NameKind::year, "year yr yyyy jahr année annee año ano"},
      {NameKind::quarter, "quarter qtr quartal"},
      {NameKind::month, "month mon mo mm monat mois mes"},
      {NameKind::week, "week wk woche"},
      {NameKind::day, "day dy dd doy tag jour"},
      {NameKind::hour, "hour hr hh"},
      {NameKind::minute, "minute"},
      {NameKind::second, "second"},
  }};
  std::string key = to_lower(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  const auto* found = std::ranges::find_if(names, [&](const auto& entry) { return is_one_of(key, entry.second); });
  return found == names.end() ? NameKind::other : found->first;
}

std::optional<std::int64_t> serial_wall(double serial) {
  if (!(serial > -690'000 && serial < 2'958'465)) return std::nullopt;
  // Day 1 is 1900-01-01, and Excel counts a 29 February 1900. Only other programs write earlier days, and do not.
  const double seconds = (serial - (serial >= 1 && serial < 60 ? 25568 : 25569)) * 86400;
  // A column filled by adding 1/24 drifts off the whole second.
  const bool whole = std::abs(seconds - std::round(seconds)) < 0.0095;
  return 1000 * std::llround(1000 * (whole ? std::round(seconds) : seconds));
}

std::string_view time_in_name(std::string_view name) {
  if (kind_of(name) == CellKind::time) return name;
  const std::size_t start = name.find_first_not_of("XYRFyr_");
  if (start > 3) return {};
  const std::string_view year = name.substr(start, 4);
  const std::string_view rest = name.substr(start + year.size());
  const bool fits = year.size() == 4 && std::ranges::all_of(year, is_digit) && could_be_year(*plain_number(year));
  return fits && (is_flag(rest) || rest.starts_with(" [YR")) ? year : std::string_view();
}

bool is_summary(std::string_view label) {
  const std::string word = to_lower(label.substr(0, label.find_first_of(" :(")));
  return is_one_of(word, "total totals grand sum mean average avg annual ytd summe gesamt insgesamt");
}

bool refers_to(std::string_view reference, std::string_view name, std::size_t index) {
  return equal_in_any_case(reference, name) || reference == std::to_string(index + 1);
}

}  // namespace nonstat
