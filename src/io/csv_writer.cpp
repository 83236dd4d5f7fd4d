#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "io/text.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat {
namespace {

/// Quotes as RFC 4180 asks, and also around the separators that spreadsheets use in other countries.
void append_text(std::string& out, std::string_view text) {
  const bool quoted =
      text.find_first_of(",\"\r\n;\t") != std::string_view::npos || text.starts_with(' ') || text.ends_with(' ');
  if (quoted) out += '"';
  if (begins_like_formula(text)) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (quoted) out += '"';
}

void append_cell(std::string& out, const Column& column, std::size_t row) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    append_number(out, (*numbers)[row]);
  } else if (const auto* times = std::get_if<Times>(&column.cells)) {
    times->calendar.append_label(out, times->slots[row]);
  } else {
    append_text(out, std::get<std::vector<std::string>>(column.cells)[row]);
  }
}

bool is_scalar(const Value& value) {
  return value.as<std::monostate>() || value.as<bool>() || value.as<std::int64_t>() || value.as<double>() ||
         value.as<std::string>();
}

std::string scalar_text(const Value& value) {
  std::string text;
  if (const auto* truth = value.as<bool>()) text = *truth ? "true" : "false";
  if (const auto* integer = value.as<std::int64_t>()) text = std::to_string(*integer);
  if (const auto* number = value.as<double>()) append_number(text, *number);
  if (const auto* words = value.as<std::string>()) text = *words;
  return text;
}

/// Numbers and single words are set apart by spaces, and phrases by semicolons.
template <class Items>
std::string join(const Items& items) {
  const auto is_phrase = [](const Value& item) { return scalar_text(item).find(' ') != std::string::npos; };
  const std::string_view between = std::ranges::any_of(items, is_phrase) ? "; " : " ";
  std::string text;
  for (const auto& item : items) (text += text.empty() ? "" : between) += scalar_text(item);
  return text;
}

void add_plain_fields(Record& plain, const std::string& prefix, const Record& fields) {
  for (const auto& [name, value] : fields) {
    if (is_scalar(value)) {
      plain.push_back({prefix + name, value});
    } else if (const auto* record = value.as<Record>()) {
      add_plain_fields(plain, prefix + name + ".", *record);
    } else if (const auto* numbers = value.as<std::vector<double>>()) {
      plain.push_back({prefix + name, join(*numbers)});
    } else if (const auto* list = value.as<List>(); list && std::ranges::all_of(*list, is_scalar)) {
      plain.push_back({prefix + name, join(*list)});
    }
  }
}

class CsvWriter : public Writer {
 public:
  explicit CsvWriter(TextSink sink) : sink_(std::move(sink)) {}

  void write(const Document& document) override {
    if (!document.failure.empty()) return;
    if (const Value* table = find(document.fields, document.main_table)) {
      write_table(document.id, std::get<Table>(table->held));
    } else {
      hold_row(document);
    }
  }

  void finish() override {
    if (rows_.empty()) return;
    write_header();
    for (auto& row : rows_) {
      row.resize(names_.size());
      for (const auto& cell : row) (out_ += cell) += ',';
      end_row();
    }
    pass_on();
  }

 private:
  void pass_on() {
    sink_(out_);
    out_.clear();
  }

  void end_row() {
    if (out_.empty()) return;
    out_.back() = '\n';
    if (out_.size() > chunk_size) pass_on();
  }

  void write_header() {
    for (const auto& name : names_) {
      append_text(out_, name);
      out_ += ',';
    }
    end_row();
  }

  void write_table(const std::string& id, const Table& table) {
    if (names_.empty()) {
      leads_with_id_ = !id.empty() && !table.find("unique_id");
      if (leads_with_id_) names_.emplace_back("unique_id");
      for (const auto& column : table.columns) names_.push_back(column.name);
      write_header();
    }
    std::string lead;
    if (leads_with_id_) {
      append_text(lead, id);
      lead += ',';
    }
    const auto columns = in_header_order(table);
    for (std::size_t row = 0, rows = table.rows(); row < rows; ++row) {
      out_ += lead;
      for (const Column* column : columns) {
        if (column) append_cell(out_, *column, row);
        out_ += ',';
      }
      end_row();
    }
    pass_on();
  }

  /// Null where this table lacks a column of the first.
  [[nodiscard]] std::vector<const Column*> in_header_order(const Table& table) const {
    const auto first = names_.begin() + (leads_with_id_ ? 1 : 0);
    std::vector<const Column*> columns(names_.end() - first);
    auto name = first;
    for (const auto& column : table.columns) {
      name = std::find(name, names_.end(), column.name);
      if (name == names_.end()) throw std::logic_error("the series differ in the column " + column.name);
      columns[name++ - first] = &column;
    }
    return columns;
  }

  void hold_row(const Document& document) {
    Record fields;
    if (!document.id.empty()) fields.push_back({"unique_id", document.id});
    add_plain_fields(fields, "", document.fields);
    auto& row = rows_.emplace_back();
    for (const auto& [name, value] : fields) {
      const auto [place, added] = places_.try_emplace(name, names_.size());
      if (added) names_.push_back(name);
      row.resize(names_.size());
      std::string cell;
      if (const auto* text = value.as<std::string>()) {
        append_text(cell, *text);
      } else {
        cell = scalar_text(value);
      }
      row[place->second] = std::move(cell);
    }
  }

  TextSink sink_;
  std::string out_;
  std::vector<std::string> names_;
  bool leads_with_id_ = false;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace

Record plain_fields(const Record& fields) {
  Record plain;
  add_plain_fields(plain, "", fields);
  return plain;
}

std::unique_ptr<Writer> csv_writer(TextSink sink) { return std::make_unique<CsvWriter>(std::move(sink)); }

}  // namespace nonstat
