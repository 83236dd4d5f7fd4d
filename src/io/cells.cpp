#include "io/cells.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "series/ascii.hpp"
#include "series/civil.hpp"
#include "series/time_text.hpp"

namespace nonstat::inline io_detail {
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
  if (only("*†#") || (text.size() == 1 && only("prPRE"))) return true;
  if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) return true;
  return spaced && text != "bn" && only("bcdefinprsuzEFPR");
}

/// Takes K, M or B off the front, and gives its exponent. After a space it could be a unit, and m always could.
std::string_view take_multiplier(std::string_view& text) {
  if (take_first(text, {"k", "K"})) return "e3";
  if (take_first(text, {"Mn", "mn", "M"})) return "e6";
  if (take_first(text, {"Bn", "bn", "B"})) return "e9";
  return "";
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
  plain += take_multiplier(text);
  std::string_view rest = text;
  skip_spaces(rest);
  if (take_first(rest, currencies) || take_first(rest, {"%"})) text = rest;
  return is_flag(text) ? plain_number(plain) : std::nullopt;
}

bool has_multiplier(std::string_view number) {
  std::string_view rest = number.substr(number.find_last_of("0123456789") + 1);
  return !take_multiplier(rest).empty();
}

bool could_be_code(std::string_view number) {
  return has_multiplier(number) && number.find_first_of(".,") == std::string_view::npos;
}

std::optional<double> truth_value(std::string_view text) {
  if (equal_in_any_case(text, "true")) return 1;
  return equal_in_any_case(text, "false") ? std::optional(0.0) : std::nullopt;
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
  if (written_number(text, '.') || written_number(text, ','))
    return could_be_code(text) ? CellKind::text : CellKind::number;
  if (const auto time = scan_time(text); time && time->could_exist()) return CellKind::time;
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
      {NameKind::year, "year yr yy yyyy jahr année annee año ano"},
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

std::int64_t without_drift(std::int64_t wall) {
  // A column filled by adding 1/24 drifts off the whole second.
  const auto nearest = [&](std::int64_t unit) { return floor_divide(wall + unit / 2, unit) * unit; };
  return std::abs(wall - nearest(micros_per_second)) < 9500 ? nearest(micros_per_second) : nearest(1000);
}

std::optional<std::int64_t> serial_wall(double serial) {
  if (!(serial > -690'000 && serial < 2'958'465)) return std::nullopt;
  // Day 1 is 1900-01-01, and Excel counts a 29 February 1900. Only other programs write earlier days, and do not.
  return without_drift(std::llround((serial - (serial >= 1 && serial < 60 ? 25568 : 25569)) * micros_per_day));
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

bool names_a_total(std::string_view label) {
  std::string name = to_lower(label);
  if (is_one_of(name.substr(0, name.find_first_of(" :(")), "total totals subtotal summe gesamt insgesamt")) return true;
  std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
  return is_one_of(
      name, "grandtotal subtotal sum mean average avg median overall all allstations allsites mittel mittelwert");
}

bool is_unit(std::string_view cell) {
  constexpr std::size_t longest_symbol = 8;
  const bool has_sign = cell.find_first_of("%/") != std::string_view::npos || cell.find("°") != std::string_view::npos;
  if (cell.starts_with('(') || cell.starts_with('[') || (has_sign && cell.size() <= longest_symbol)) return true;
  return is_one_of(to_lower(cell),
                   "ts rn - degc degf deg degt degrees celsius fahrenheit kelvin metres meters millimetres "
                   "millimeters inches mm cm km in ft kg m3 pa hpa kpa mb mbar bar psi ppm ppb "
                   "mv volts ma kw mw kwh mwh hz sec min hours days knots mph percent pct count units index "
                   "usd eur gbp $ € £ thousands millions");
}

bool counts_rows(std::string_view name, std::span<const double> numbers) {
  constexpr std::size_t least_unnamed = 8;
  std::string key = to_lower(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '.'; });
  const bool named =
      is_one_of(key, "# no nr num obs observation rec recno record recordno row rowid rownum line seq idx counter");
  if (numbers.size() < (named ? 2 : least_unnamed) || !(named || numbers[0] == 0 || numbers[0] == 1)) return false;
  // A logger's count may start anywhere, skip and start again.
  std::size_t breaks_left = named ? numbers.size() / 10 : 0;
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    if (numbers[i] != numbers[i - 1] + 1 && breaks_left-- == 0) return false;
  }
  return true;
}

}  // namespace nonstat::inline io_detail
