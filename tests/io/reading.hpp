#pragma once
#include <fmt/core.h>

#include <cmath>
#include <string>

#include "nonstat/command/spelling.hpp"
#include "nonstat/io/panel.hpp"
#include "nonstat/io/reader.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::testing {

/// A panel as "ID FIRST FREQUENCY: 1 2 _ 4", with " | " between its series.
inline std::string shown(const Panel& panel) {
  std::string text;
  for (const auto& series : panel.series) {
    (text += text.empty() ? "" : " | ") += series.id;
    if (!series.problem.empty()) return series.problem;
    text += fmt::format(" {} {}:", series.calendar.label(0), series.calendar.frequency());
    for (const double x : series.values) text += std::isnan(x) ? " _" : fmt::format(" {}", x);
  }
  return text;
}

/// What a file is read as, or why it is refused.
inline std::string reading_of(std::string_view bytes, const PanelOptions& options = {}, const ReadOptions& how = {}) {
  try {
    return shown(make_panel(parse_frame(bytes, how), options));
  } catch (const InputError& error) {
    return spell_as_flags(error.what());
  }
}

/// The one series of a file.
inline Series series_of(std::string_view bytes, const PanelOptions& options = {}) {
  return make_panel(parse_frame(bytes), options).series.at(0);
}

/// What the reader says that it skipped or assumed.
inline std::string note_on(std::string_view bytes, const PanelOptions& options = {}) {
  const Notices notices = make_panel(parse_frame(bytes), options).notices;
  return notices.empty() ? "" : spell_as_flags(notices[0].sentence);
}

/// The ISO date so many days after Monday, 1 January 2024.
inline std::string day(int later) { return Calendar::dates({.first = 19723 * micros_per_day}).label(later); }

}  // namespace nonstat::testing
