#include "report/fields.hpp"

namespace nonstat {
namespace {

template <class T>
const T* cells_of(const Table& table, std::string_view name) {
  const Column* column = table.find(name);
  return column != nullptr ? std::get_if<T>(&column->cells) : nullptr;
}

template <class T>
const T& held_or_empty(const T* held) {
  static const T none{};
  return held != nullptr ? *held : none;
}

template <class T>
const T* as(const Value* value) {
  return value != nullptr ? value->as<T>() : nullptr;
}

}  // namespace

Part::Part(const Value* value) : value_(value), record_(as<Record>(value)) {}

std::string Part::text() const { return held_or_empty(as<std::string>(value_)); }

double Part::number() const {
  if (const auto* whole = as<std::int64_t>(value_)) return static_cast<double>(*whole);
  return as<double>(value_) != nullptr ? *as<double>(value_) : missing;
}

bool Part::truth() const { return held_or_empty(as<bool>(value_)); }

std::span<const double> Part::numbers() const { return held_or_empty(as<std::vector<double>>(value_)); }

std::vector<Part> Part::items() const {
  std::vector<Part> parts;
  for (const Value& item : held_or_empty(as<List>(value_))) parts.emplace_back(&item);
  return parts;
}

const Table& Part::table() const { return held_or_empty(as<Table>(value_)); }

std::span<const double> Part::numbers(std::string_view column) const {
  return held_or_empty(cells_of<std::vector<double>>(table(), column));
}

std::span<const std::string> Part::texts(std::string_view column) const {
  return held_or_empty(cells_of<std::vector<std::string>>(table(), column));
}

std::vector<double> Part::positions(std::string_view column, int slots) const {
  const auto* times = cells_of<Times>(table(), column);
  if (times == nullptr) return {numbers(column).begin(), numbers(column).end()};
  std::vector<double> positions;
  positions.reserve(times->slots.size());
  const Calendar& calendar = times->calendar;
  for (std::int64_t slot : times->slots) {
    if (calendar.even()) slot += slots;
    const Instant instant = calendar.dated() ? calendar.instant(slot) : Instant();
    const auto wall = static_cast<double>(instant.micros + instant.offset.value_or(0) * micros_per_second);
    positions.push_back(calendar.dated() ? wall / micros_per_day : calendar.time(slot));
  }
  return positions;
}

AxisKind Part::axis_kind(std::string_view column) const {
  const auto* times = cells_of<Times>(table(), column);
  return times != nullptr && times->calendar.dated() ? AxisKind::time : AxisKind::plain;
}

std::vector<double> plus(std::span<const double> a, double factor, std::span<const double> b) {
  std::vector<double> sum(b.size());
  for (std::size_t i = 0; i < b.size(); ++i) sum[i] = (a.empty() ? 0 : a[i]) + factor * b[i];
  return sum;
}

}  // namespace nonstat
