// Written straight from the document: a tree of JSON values in between would cost more than the forecast it holds.
#include <fmt/core.h>

#include <cmath>

#include "io/text.hpp"
#include "nonstat/io/writer.hpp"

namespace nonstat {
namespace {

class Json {
 public:
  explicit Json(TextSink sink) : sink_(std::move(sink)) {}

  void raw(std::string_view text) { out_ += text; }

  void pass_on() {
    sink_(out_);
    out_.clear();
  }

  void put(std::monostate) { out_ += "null"; }
  void put(bool truth) { out_ += truth ? "true" : "false"; }
  void put(std::int64_t integer) { out_ += std::to_string(integer); }

  void put(double number) {
    if (std::isfinite(number)) return append_number(out_, number);
    out_ += "null";
  }

  void put(const std::string& whole) {
    out_ += '"';
    for (std::string_view text = whole; !text.empty();) {
      const auto c = static_cast<unsigned char>(text.front());
      const std::size_t length = c < 0x80 ? 1 : utf8_length(text);
      if (c == '"' || c == '\\') out_ += '\\';
      if (c < ' ' || c == 0x7f) {
        out_ += fmt::format("\\u{:04x}", c);
      } else {
        out_ += length > 0 ? text.substr(0, length) : "\ufffd";
      }
      text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    out_ += '"';
  }

  template <class T>
  void put(const std::vector<T>& items) {
    sequence("[]", items.size(), [&](std::size_t i) { put(items[i]); });
  }

  void put(const Record& record) {
    sequence("{}", record.size(), [&](std::size_t i) { field(record[i].name, record[i].value); });
  }

  void put(const Matrix& matrix) {
    sequence("[]", matrix.rows(),
             [&](std::size_t i) { sequence("[]", matrix.columns(), [&](std::size_t j) { put(matrix(i, j)); }); });
  }

  void put(const Table& table) {
    sequence("[]", table.rows(), [&](std::size_t row) {
      sequence("{}", table.columns.size(), [&](std::size_t j) { cell(table.columns[j], row); });
    });
  }

  void put(const Value& value) {
    std::visit([this](const auto& held) { put(held); }, value.held);
  }

  void put(const Document& document) {
    bool first = true;
    const auto add = [&](const std::string& name, const auto& value) {
      if (!first) out_ += ',';
      first = false;
      field(name, value);
    };
    out_ += '{';
    if (!document.id.empty()) add("unique_id", document.id);
    if (!document.failure.empty()) add("error", document.failure);
    for (const auto& [name, value] : document.fields) add(name, value);
    add("notices", sentences_of(document.notices));
    add("notice_codes", codes_of(document.notices));
    out_ += '}';
  }

 private:
  template <class T>
  void field(const std::string& name, const T& value) {
    put(name);
    out_ += ':';
    put(value);
  }

  void cell(const Column& column, std::size_t row) {
    put(column.name);
    out_ += ':';
    if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
      put((*numbers)[row]);
    } else if (const auto* times = std::get_if<Times>(&column.cells)) {
      const std::string_view mark = times->calendar.dated() ? "\"" : "";
      out_ += mark;
      times->calendar.append_label(out_, times->slots[row]);
      out_ += mark;
    } else {
      put(std::get<std::vector<std::string>>(column.cells)[row]);
    }
  }

  template <class PutItem>
  void sequence(std::string_view brackets, std::size_t count, const PutItem& put_item) {
    out_ += brackets[0];
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) out_ += ',';
      put_item(i);
    }
    out_ += brackets[1];
    if (out_.size() > chunk_size) pass_on();
  }

  TextSink sink_;
  std::string out_;
};

class JsonWriter : public Writer {
 public:
  JsonWriter(TextSink sink, bool one_object) : json_(std::move(sink)), one_object_(one_object) {}

  void write(const Document& document) override {
    if (!one_object_) json_.raw(started_ ? ",\n" : "[\n");
    started_ = true;
    json_.put(document);
  }

  void finish() override {
    json_.raw(one_object_ ? "\n" : started_ ? "\n]\n" : "[]\n");
    json_.pass_on();
  }

 private:
  Json json_;
  bool one_object_;
  bool started_ = false;
};

}  // namespace

std::string to_json(const Value& value) {
  std::string text;
  Json json([&](std::string_view part) { text += part; });
  json.put(value);
  json.pass_on();
  return text;
}

std::unique_ptr<Writer> json_writer(TextSink sink, bool one_object) {
  return std::make_unique<JsonWriter>(std::move(sink), one_object);
}

}  // namespace nonstat
