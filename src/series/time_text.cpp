#include "series/time_text.hpp"

#include <array>

#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat::inline series_detail {
namespace {

constexpr std::size_t longest_time = 64;

constexpr std::array<std::string_view, 84> month_names{
    "january", "february",  "march",     "april",   "may",      "june",      "july",    "august",    "september",
    "october", "november",  "december",  "januar",  "februar",  "märz",      "april",   "mai",       "juni",
    "juli",    "august",    "september", "oktober", "november", "dezember",  "janvier", "février",   "mars",
    "avril",   "mai",       "juin",      "juillet", "août",     "septembre", "octobre", "novembre",  "décembre",
    "enero",   "febrero",   "marzo",     "abril",   "mayo",     "junio",     "julio",   "agosto",    "septiembre",
    "octubre", "noviembre", "diciembre", "gennaio", "febbraio", "marzo",     "aprile",  "maggio",    "giugno",
    "luglio",  "agosto",    "settembre", "ottobre", "novembre", "dicembre",  "janeiro", "fevereiro", "março",
    "abril",   "maio",      "junho",     "julho",   "agosto",   "setembro",  "outubro", "novembro",  "dezembro",
    "januari", "februari",  "maart",     "april",   "mei",      "juni",      "juli",    "augustus",  "september",
    "oktober", "november",  "december"};
constexpr std::array<std::string_view, 7> weekday_names{"monday", "tuesday",  "wednesday", "thursday",
                                                        "friday", "saturday", "sunday"};

bool abbreviates(std::string_view word, std::string_view name) {
  return word.size() >= 3 && equal_in_any_case(word, name.substr(0, word.size()));
}

/// Takes up to `most` digits off the front.
std::optional<int> take_digits(std::string_view& text, std::size_t least, std::size_t most) {
  std::size_t count = 0;
  int value = 0;
  for (; count < most && count < text.size() && is_digit(text[count]); ++count)
    value = value * 10 + (text[count] - '0');
  if (count < least) return std::nullopt;
  text.remove_prefix(count);
  return value;
}

bool take(std::string_view& text, std::string_view word) {
  if (!equal_in_any_case(text.substr(0, word.size()), word)) return false;
  text.remove_prefix(word.size());
  return true;
}

/// Takes hh:mm[:ss] or hh[mm[ss]], a fraction of the last of these, and AM or PM, off the front.
std::optional<std::int64_t> take_clock(std::string_view& text) {
  auto hour = take_digits(text, 1, 2);
  const bool colons = take(text, ":");
  const std::size_t after_hour = text.size();
  const auto minute = take_digits(text, colons ? 2 : 0, 2);
  const std::size_t after_minute = text.size();
  const auto second = take_digits(text, colons && take(text, ":") ? 2 : 0, 2);
  if (!hour || !minute || !second || *minute > 59 || *second > 59) return std::nullopt;
  std::int64_t part = 0;
  if (take(text, ".") || take(text, ",")) {
    const std::size_t before_mark = text.size() + 1;
    const int seconds = before_mark == after_hour ? 3600 : before_mark == after_minute ? 60 : 1;
    for (std::int64_t unit = micros_per_second / 10; !text.empty() && is_digit(text.front()); unit /= 10) {
      part += seconds * unit * *take_digits(text, 1, 1);
    }
  }
  text = trim(text);
  if (const bool afternoon = take(text, "pm"); afternoon || take(text, "am")) {
    if (*hour > 12) return std::nullopt;
    hour = *hour % 12 + (afternoon ? 12 : 0);
  }
  const std::int64_t clock = ((*hour * 60 + *minute) * 60 + *second) * micros_per_second + part;
  return clock <= micros_per_day ? std::optional(clock) : std::nullopt;
}

/// Reads all of Z, UTC, +01:00, GMT-0500 or a common zone's letters, as seconds east of UTC.
std::optional<int> scan_offset(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, int>, 13> zones{{{"z", 0},
                                                                           {"cet", 1},
                                                                           {"cest", 2},
                                                                           {"eet", 2},
                                                                           {"eest", 3},
                                                                           {"bst", 1},
                                                                           {"est", -5},
                                                                           {"edt", -4},
                                                                           {"cdt", -5},
                                                                           {"mst", -7},
                                                                           {"mdt", -6},
                                                                           {"pst", -8},
                                                                           {"pdt", -7}}};
  for (const auto& [name, hours] : zones) {
    if (equal_in_any_case(text, name)) return hours * 3600;
  }
  if ((take(text, "utc") || take(text, "gmt")) && text.empty()) return 0;
  const bool west = take(text, "-");
  if (!west && !take(text, "+")) return std::nullopt;
  const auto hours = take_digits(text, 1, 2);
  const auto minutes = take_digits(text, take(text, ":") ? 2 : 0, 2);
  if (!hours || !minutes || *hours > 23 || *minutes > 59 || !text.empty()) return std::nullopt;
  return (west ? -60 : 60) * (*hours * 60 + *minutes);
}

/// A date as a shape and its numbers. In the shape, n is a number of one or two digits, another digit is the length of
/// a longer number, M is a month's name, and q, h, m, d and w are the markers of 2020Q1 and its like.
struct DateParts {
  std::string shape;
  std::array<int, 6> numbers{};
  std::size_t count = 0;

  void add(char kind, int number) {
    shape += kind;
    numbers[count++] = number;
  }
};

bool add_word(DateParts& parts, std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 19> markers{{{"q", "q"},
                                                                                          {"qtr", "q"},
                                                                                          {"quarter", "q"},
                                                                                          {"h", "h"},
                                                                                          {"s", "h"},
                                                                                          {"m", "m"},
                                                                                          {"d", "d"},
                                                                                          {"w", "w"},
                                                                                          {"week", "w"},
                                                                                          {"st", ""},
                                                                                          {"nd", ""},
                                                                                          {"rd", ""},
                                                                                          {"th", ""},
                                                                                          {"de", ""},
                                                                                          {"t", "q"},
                                                                                          {"fy", "f"},
                                                                                          {"年", ""},
                                                                                          {"月", ""},
                                                                                          {"日", ""}}};
  for (const auto& [marker, kind] : markers) {
    if (!equal_in_any_case(word, marker)) continue;
    parts.shape += kind;
    return true;
  }
  if (const auto month = month_number(word)) {
    parts.add('M', *month);
    return true;
  }
  return std::ranges::any_of(weekday_names, [&](auto name) { return abbreviates(word, name); });
}

std::optional<DateParts> split_date(std::string_view text) {
  DateParts parts;
  if (text.empty() || !(is_digit(text.front()) || is_letter(text.front()))) return std::nullopt;
  while (!text.empty()) {
    if (parts.count == parts.numbers.size()) return std::nullopt;
    const std::size_t before = text.size();
    if (const auto number = take_digits(text, 1, 9)) {
      const std::size_t digits = before - text.size();
      parts.add(digits <= 2 ? 'n' : static_cast<char>('0' + digits), *number);
    } else if (is_letter(text.front())) {
      const std::size_t length = std::ranges::find_if_not(text, is_letter) - text.begin();
      if (!add_word(parts, text.substr(0, length))) return std::nullopt;
      text.remove_prefix(length);
    } else if (std::string_view("-/., _'").find(text.front()) != std::string_view::npos) {
      text.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return parts;
}

std::optional<TimeText> on_day(std::optional<std::int64_t> start, int days_later, Precision precision) {
  if (!start) return std::nullopt;
  const Civil date = civil_of(*start + days_later * micros_per_day);
  return TimeText{date.year, date.month, date.day, precision};
}

std::optional<TimeText> scan_date(std::string_view text) {
  // In "2020,1,5" and "Jan,15" the commas separate cells.
  if (text.find(',') != std::string_view::npos && text.find(' ') == std::string_view::npos) return std::nullopt;
  const auto parts = split_date(text);
  if (!parts) return std::nullopt;
  const std::string_view shape = parts->shape;
  const int a = parts->numbers[0];
  const int b = parts->numbers[1];
  const int c = parts->numbers[2];
  const bool short_year = shape.find('4') == std::string_view::npos;
  const auto is = [&](auto... shapes) { return ((shape == shapes) || ...); };
  using enum Precision;
  if (is("4nn", "4Mn", "4mndn")) return TimeText{a, b, c};
  if (is("nn4", "nnn")) return TimeText{c, b, a, day, true, short_year, 0, {}, short_year};
  if (is("nM4", "nMn")) return TimeText{c, b, a, day, false, short_year, 0, {}, short_year};
  if (is("Mn4", "Mnn")) return TimeText{c, a, b, day, false, short_year};
  if (is("4M", "nM", "4mn")) return TimeText{a, b, 1, month, false, short_year};
  if (is("M4", "Mn")) return TimeText{b, a, 1, month, false, short_year};
  if (is("4qn")) return TimeText{a, 3 * b - 2, 1, quarter};
  if (is("qn4", "nq4", "qnn", "nqn")) return TimeText{b, 3 * a - 2, 1, quarter, false, short_year};
  if (is("4hn")) return TimeText{a, 6 * b - 5, 1, half};
  if (is("f4") || (is("44") && b == a + 1)) return TimeText{a, 1, 1, year};
  if (is("fn")) return TimeText{a, 1, 1, year, false, true};
  if (is("hn4")) return TimeText{b, 6 * a - 5, 1, half};
  if (is("4wn")) return on_day(iso_week(a, b), 0, week);
  if (is("wn4")) return on_day(iso_week(b, a), 0, week);
  if (is("4wnn") && c >= 1 && c <= 7) return on_day(iso_week(a, b), c - 1, day);
  if (text.find_first_of(".,") != std::string_view::npos && !(is("n4") && text.size() == 7)) return std::nullopt;
  if (is("4n")) return TimeText{a, b, 1, month};
  if (is("n4")) return TimeText{b, a, 1, month};
  if (is("4") && text.size() == 4) return TimeText{a, 1, 1, year};
  if (is("6")) return TimeText{a / 100, a % 100, 1, month};
  if (is("8")) return TimeText{a / 10000, a / 100 % 100, a % 100};
  return std::nullopt;
}

/// Where the time of day starts: at the digits before the first colon, or after a T between digits.
std::size_t clock_start(std::string_view text) {
  std::size_t start = text.find('T', 8);
  if (start < text.size() - 1 && is_digit(text[start - 1]) && is_digit(text[start + 1])) return start + 1;
  start = text.find(':');
  while (start != std::string_view::npos && start > 0 && is_digit(text[start - 1])) --start;
  return start;
}

}  // namespace

std::optional<std::int64_t> TimeText::wall() const {
  const auto start = checked_midnight(short_year ? 2000 + year : year, month, day);
  return start && *start + clock <= latest_wall ? std::optional(*start + clock) : std::nullopt;
}

std::optional<TimeText> scan_time(std::string_view text) {
  if (text.size() < 4 || text.size() > longest_time) return std::nullopt;
  if (const std::size_t dash = text.find(" - "); dash != std::string_view::npos && scan_time(text.substr(dash + 3))) {
    return scan_time(text.substr(0, dash));  // An interval stands for its start.
  }
  // XML Schema lets a date name its zone, which leaves it the same day.
  if (text.size() > 10 && (text[10] == '+' || text[10] == 'Z') && text[4] == '-' && scan_offset(text.substr(10)))
    return scan_date(text.substr(0, 10));
  const std::size_t start = clock_start(text);
  if (start == std::string_view::npos) return scan_date(text);
  if (start == 0) return std::nullopt;
  const std::string_view date = text.substr(0, start - 1);
  text.remove_prefix(start);
  auto time = scan_date(date);
  if (const std::size_t last = text.rfind(' ');
      last != std::string_view::npos && text.size() == last + 5 && is_digit(text[last + 1])) {
    time = scan_date(std::string(date).append(text.substr(last)));  // Mon Jan 6 10:00:00 2020
    text.remove_suffix(5);
  }
  const auto clock = take_clock(text);
  if (!time || !clock || time->precision != Precision::day) return std::nullopt;
  time->clock = *clock;
  text = trim(text);
  if (text.empty()) return time;
  time->offset = scan_offset(text);
  return time->offset ? time : std::nullopt;
}

std::optional<std::int64_t> scan_clock(std::string_view text) {
  if (text.find(':') == std::string_view::npos) return std::nullopt;
  const auto clock = take_clock(text);
  return text.empty() ? clock : std::nullopt;
}

std::optional<int> month_number(std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  if (equal_in_any_case(word, "mrz") || equal_in_any_case(word, "mrt")) return 3;
  const auto* found = std::ranges::find_if(month_names, [&](auto name) { return abbreviates(word, name); });
  if (found == month_names.end()) return std::nullopt;
  return static_cast<int>(found - month_names.begin()) % 12 + 1;
}

std::optional<int> month_or_season(std::string_view word) {
  const std::size_t season =
      word.size() == 3 ? std::string_view("djfmamjjasondj").find(to_lower(word)) : std::string_view::npos;
  return season == std::string_view::npos ? month_number(word) : static_cast<int>(season) + 1;
}

std::optional<std::int64_t> iso_week(std::int64_t year, std::int64_t week) {
  const auto fourth = checked_midnight(year, 1, 4);
  if (!fourth || week < 1 || week > 53) return std::nullopt;
  const std::int64_t monday = *fourth + ((week - 1) * 7 - weekday_of(*fourth)) * micros_per_day;
  return civil_of(monday + 3 * micros_per_day).year == year ? std::optional(monday) : std::nullopt;
}

}  // namespace nonstat::inline series_detail
