#pragma once
#include <cmath>
#include <cstdlib>

#include "nonstat/io/panel.hpp"
#include "nonstat/numeric/error.hpp"

/// Input may be refused with an InputError. Any other exception, and a broken promise, is a fault.
namespace nonstat::fuzz {

inline void require(bool promise) {
  if (!promise) std::abort();
}

inline void exercise(const Series& series) {
  if (!series.problem.empty()) return;
  require(!series.values.empty() && std::isfinite(series.values.front()) && std::isfinite(series.values.back()));
  const Calendar& calendar = series.calendar;
  const auto last = std::ssize(series.values) - 1;
  require(!calendar.frequency().empty() && calendar.time(0) <= calendar.time(last));
  static_cast<void>(calendar.natural_periods());
  static_cast<void>(calendar.slot_of(calendar.label(last)));
  if (calendar.even()) require(Calendar::decode(calendar.encode()).label(last + 1) == calendar.label(last + 1));
}

inline void exercise(const Frame& frame, const PanelOptions& options = {}) {
  for (const auto& series : make_panel(frame, options).series) exercise(series);
}

/// Runs a step that may refuse its input.
template <class Step>
void attempt(const Step& step) {
  try {
    step();
  } catch (const InputError& error) {
    require(*error.what() != '\0');
  }
}

}  // namespace nonstat::fuzz
