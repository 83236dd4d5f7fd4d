#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "io/text.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat {
namespace {

constexpr int significant_digits = 6;

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string rounded(double number) {
  if (std::isnan(number)) return "";
  if (std::abs(number) >= 1e5 && std::abs(number) < 1e15) return fmt::format("{:.0f}", number);
  return fmt::format("{:.{}g}", number + 0.0, significant_digits);
}

/// One count of decimals for the column, so that the points line up, unless a number would then lose its digits.
std::vector<std::string> rounded(std::span<const double> numbers) {
  double largest = 0;
  for (const double x : numbers) largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
  const int whole_digits = largest > 0 ? static_cast<int>(std::floor(std::log10(largest))) + 1 : 1;
  int decimals = std::clamp(significant_digits - whole_digits, 0, 9);
  const auto exact_with = [&](int places) {
    const double scale = std::pow(10, places);
    return std::ranges::all_of(numbers,
                               [&](double x) { return !std::isfinite(x) || std::round(x * scale) / scale == x; });
  };
  while (decimals > 0 && exact_with(decimals - 1)) --decimals;
  const double smallest = exact_with(decimals) ? 0 : 10 * std::pow(10, -decimals);
  std::vector<std::string> cells;
  for (const double x : numbers) {
    if (!std::isfinite(x) || largest >= 1e15) {
      cells.push_back(rounded(x));
    } else {
      cells.push_back(x != 0 && std::abs(x) < smallest ? fmt::format("{:.3g}", x)
                                                       : fmt::format("{:.{}f}", x + 0.0, decimals));
    }
  }
  return cells;
}

/// The value as words, or nothing if it needs lines of its own.
std::optional<std::string> inline_text(const Value& value) {
  if (value.as<std::monostate>()) return "";
  if (const auto* truth = value.as<bool>()) return *truth ? "yes" : "no";
  if (const auto* integer = value.as<std::int64_t>()) return std::to_string(*integer);
  if (const auto* number = value.as<double>()) return rounded(*number);
  if (const auto* text = value.as<std::string>()) return printable(*text);
  const auto* numbers = value.as<std::vector<double>>();
  if (!numbers) return std::nullopt;
  std::string text;
  for (const double number : *numbers) text += (text.empty() ? "" : ", ") + rounded(number);
  return numbers->empty() ? "none" : text;
}

/// A table with a row for each of `rows`, if all are records of plain values.
std::optional<Table> records_as_table(const std::vector<const Value*>& rows) {
  std::vector<std::string> names;
  for (const Value* row : rows) {
    if (!row->as<Record>()) return std::nullopt;
    for (const auto& [name, value] : *row->as<Record>()) {
      if (!inline_text(value)) return std::nullopt;
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  Table table;
  for (const auto& name : names) {
    std::vector<double> numbers;
    std::vector<std::string> texts;
    for (const Value* row : rows) {
      const Value* cell = find(*row->as<Record>(), name);
      texts.push_back(cell ? *inline_text(*cell) : "");
      if (texts.back().empty()) {
        numbers.push_back(missing);
      } else if (cell->as<double>() || cell->as<std::int64_t>()) {
        numbers.push_back(cell->as<double>() ? *cell->as<double>() : static_cast<double>(*cell->as<std::int64_t>()));
      }
    }
    table.columns.push_back(numbers.size() == rows.size() ? Column{name, numbers} : Column{name, texts});
  }
  return table;
}

class TextWriter : public Writer {
 public:
  TextWriter(TextSink sink, TextStyle style) : sink_(std::move(sink)), style_(std::move(style)) {}

  void write(const Document& document) override {
    if (!document.failure.empty()) return;
    gap();
    if (!document.id.empty()) {
      const std::string title = printable(document.id);
      line(bold(title));
      line(std::string(std::min(characters(title), style_.width), '='));
    }
    chart_ = style_.chart ? style_.chart(document) : "";
    if (document.prose.empty()) put_fields(document.fields);
    const auto is_item = [](const Value& part) {
      return part.as<std::string>() && part.as<std::string>()->starts_with("- ");
    };
    for (bool after_text = false; const auto& part : document.prose) {
      if (is_item(part) && after_text) gap_due_ = false;
      const Value& block = part.as<std::monostate>() ? *find(document.fields, document.main_table) : part;
      is_item(part) ? paragraph("- ", std::string_view(*part.as<std::string>()).substr(2)) : put_block("", block);
      after_text = part.as<std::string>() != nullptr;
      gap();
    }
    sink_(out_);
    out_.clear();
  }

 private:
  [[nodiscard]] std::string bold(const std::string& text) const {
    return style_.colour ? "\x1b[1m" + text + "\x1b[0m" : text;
  }

  void gap() { gap_due_ = started_; }

  void line(std::string_view text) {
    if (gap_due_) out_ += '\n';
    gap_due_ = false;
    started_ = true;
    (out_ += text.substr(0, text.find_last_not_of(' ') + 1)) += '\n';
    if (out_.size() < chunk_size) return;
    sink_(out_);
    out_.clear();
  }

  /// Wraps at spaces. Later lines are indented to the end of `lead`.
  void paragraph(std::string lead, std::string_view text) {
    const std::size_t indent = characters(lead);
    for (std::size_t used = indent; !text.empty();) {
      const std::string_view word = text.substr(0, text.find_first_of(" \n"));
      const bool breaks = word.size() < text.size() && text[word.size()] == '\n';
      const auto next_line = [&] {
        line(lead);
        lead.assign(used = indent, ' ');
      };
      if (used > indent && used + characters(word) > style_.width) next_line();
      (lead += printable(word)) += ' ';
      used += characters(word) + 1;
      if (breaks) next_line();
      text.remove_prefix(std::min(text.size(), word.size() + 1));
    }
    line(lead);
  }

  void put_table(const Table& table) {
    if (!chart_.empty() && table.find("forecast") != nullptr) line(std::exchange(chart_, ""));
    std::vector<std::string> lines(table.rows() + 1);
    for (const auto& column : table.columns) {
      auto cells = readable_cells(column);
      const bool numbers = std::holds_alternative<std::vector<double>>(column.cells);
      cells.insert(cells.begin(), printable(column.name));
      std::size_t width = 0;
      for (const auto& cell : cells) width = std::max(width, characters(cell));
      for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string padding(width - characters(cells[i]), ' ');
        lines[i] += (numbers ? padding + cells[i] : cells[i] + padding) + "  ";
      }
    }
    lines[0] = bold(lines[0]);
    for (const auto& text : lines) line(text);
  }

  void put_record(const std::string& name, const Record& record) {
    std::vector<const Value*> rows;
    std::vector<std::string> names;
    for (const auto& field : record) {
      rows.push_back(&field.value);
      names.push_back(field.name);
    }
    if (auto table = records_as_table(rows)) {
      table->columns.insert(table->columns.begin(), {name, names});
      if (!rows.empty()) put_table(*table);
    } else {
      heading(name);
      put_fields(record);
    }
  }

  void put_list(const List& list) {
    std::vector<const Value*> rows;
    for (const auto& item : list) rows.push_back(&item);
    if (const auto table = records_as_table(rows)) return put_table(*table);
    for (const auto& item : list) {
      if (const auto text = inline_text(item)) {
        paragraph("- ", *text);
      } else {
        put_block("", item);
        gap();
      }
    }
  }

  void heading(const std::string& name) {
    if (!name.empty()) line(printable(name) + ":");
  }

  void put_block(const std::string& name, const Value& value) {
    if (const auto* record = value.as<Record>()) return put_record(name, *record);
    if (const auto* list = value.as<List>()) {
      if (list->empty()) return;
      heading(name);
      return put_list(*list);
    }
    heading(name);
    if (const auto* table = value.as<Table>()) return put_table(*table);
    if (const auto* text = value.as<std::string>()) return paragraph("", *text);
    if (const auto* matrix = value.as<Matrix>()) {
      Table table;
      for (std::size_t j = 0; j < matrix->columns(); ++j) {
        table.columns.push_back(
            {std::to_string(j + 1), std::vector(matrix->column(j).begin(), matrix->column(j).end())});
      }
      return put_table(table);
    }
    paragraph("", *inline_text(value));
  }

  void put_fields(const Record& fields) {
    std::size_t width = 0;
    for (const auto& field : fields) width = std::max(width, characters(field.name));
    for (const auto& [name, value] : fields) {
      if (const auto text = inline_text(value)) {
        if (!text->empty()) paragraph(printable(name) + std::string(width + 2 - characters(name), ' '), *text);
      } else {
        gap();
        put_block(name, value);
        gap();
      }
    }
  }

  TextSink sink_;
  TextStyle style_;
  std::string chart_;
  std::string out_;
  bool started_ = false;
  bool gap_due_ = false;
};

}  // namespace

std::vector<std::string> readable_cells(const Column& column) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) return rounded(*numbers);
  std::vector<std::string> cells;
  if (const auto* times = std::get_if<Times>(&column.cells)) {
    for (const auto slot : times->slots) cells.push_back(times->calendar.label(slot));
  } else {
    for (const auto& text : std::get<std::vector<std::string>>(column.cells)) cells.push_back(printable(text));
  }
  return cells;
}

std::unique_ptr<Writer> text_writer(TextSink sink, TextStyle style) {
  return std::make_unique<TextWriter>(std::move(sink), std::move(style));
}

}  // namespace nonstat
