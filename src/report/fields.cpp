#include "report/fields.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace nonstat::inline report_detail {
namespace {

/// A fault of the figure or of the command that fills its document, never of the input.
[[noreturn]] void lacks(std::string_view what, std::string_view name) {
  throw std::logic_error(fmt::format("a figure asks for the {} \"{}\", which the result lacks", what, name));
}

}  // namespace

Part::Part(const Value* value, std::string_view name)
    : value_(value), record_(value != nullptr ? value->as<Record>() : nullptr), name_(name) {}

template <class T>
const T& Part::held(std::string_view kind) const {
  static const T none{};
  if (!*this) return none;
  if (value_ == nullptr || value_->as<T>() == nullptr) lacks(kind, name_);
  return *value_->as<T>();
}

template <class T>
const T& Part::cells(std::string_view column) const {
  static const T none{};
  if (!*this) return none;
  const auto* found = std::get_if<T>(&this->column(column).cells);
  if (found == nullptr) lacks("column", column);
  return *found;
}

Part Part::optional(std::string_view name) const {
  if (*this && record_ == nullptr) lacks("record", name_);
  return {record_ != nullptr ? find(*record_, name) : nullptr, name};
}

Part Part::operator[](std::string_view name) const {
  Part field = optional(name);
  if (*this && field.value_ == nullptr) lacks("field", name);
  return field;
}

std::string Part::text() const { return held<std::string>("text"); }

double Part::number() const {
  if (!*this) return missing;
  const auto* whole = value_ != nullptr ? value_->as<std::int64_t>() : nullptr;
  return whole != nullptr ? static_cast<double>(*whole) : held<double>("number");
}

bool Part::truth() const { return held<bool>("truth value"); }

std::span<const double> Part::numbers() const { return held<std::vector<double>>("numbers"); }

const Matrix& Part::matrix() const { return held<Matrix>("matrix"); }

std::vector<Part> Part::items() const {
  std::vector<Part> parts;
  for (const Value& item : held<List>("list")) parts.push_back({&item, name_});
  return parts;
}

const Table& Part::table() const { return held<Table>("table"); }

const Column& Part::column(std::string_view name) const {
  const Column* found = table().find(name);
  if (found == nullptr) lacks("column", name);
  return *found;
}

std::span<const double> Part::numbers(std::string_view column) const { return cells<std::vector<double>>(column); }

std::span<const std::string> Part::texts(std::string_view column) const {
  return cells<std::vector<std::string>>(column);
}

const Times* Part::times(std::string_view column) const {
  return *this ? std::get_if<Times>(&this->column(column).cells) : nullptr;
}

std::vector<double> Part::positions(std::string_view column, int slots) const {
  const Times* times = this->times(column);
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
  const Times* times = this->times(column);
  return times != nullptr && times->calendar.dated() ? AxisKind::time : AxisKind::plain;
}

std::vector<double> plus(std::span<const double> a, double factor, std::span<const double> b) {
  std::vector<double> sum(b.size());
  for (std::size_t i = 0; i < b.size(); ++i) sum[i] = (a.empty() ? 0 : a[i]) + factor * b[i];
  return sum;
}

}  // namespace nonstat::inline report_detail
