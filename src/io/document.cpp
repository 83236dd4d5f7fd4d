#include "nonstat/io/document.hpp"

#include <algorithm>
#include <numeric>

namespace nonstat {

Times Times::range(const Calendar& calendar, std::int64_t first, std::size_t count) {
  Times times{calendar, std::vector<std::int64_t>(count)};
  std::iota(times.slots.begin(), times.slots.end(), first);
  return times;
}

std::size_t Column::size() const {
  if (const auto* times = std::get_if<Times>(&cells)) return times->slots.size();
  if (const auto* numbers = std::get_if<std::vector<double>>(&cells)) return numbers->size();
  return std::get<std::vector<std::string>>(cells).size();
}

const Column* Table::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

Value::Value() = default;
Value::Value(bool truth) : held(truth) {}
Value::Value(std::int64_t integer) : held(integer) {}
Value::Value(double number) : held(number) {}
Value::Value(std::string text) : held(std::move(text)) {}
Value::Value(const char* text) : held(std::string(text)) {}
Value::Value(std::vector<double> numbers) : held(std::move(numbers)) {}
Value::Value(Matrix matrix) : held(std::move(matrix)) {}
Value::Value(Table table) : held(std::move(table)) {}
Value::Value(List list) : held(std::move(list)) {}
Value::Value(Record record) : held(std::move(record)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

const Value* find(const Record& record, std::string_view name) {
  const auto found = std::ranges::find(record, name, &Field::name);
  return found == record.end() ? nullptr : &found->value;
}

}  // namespace nonstat
