// SpreadsheetML (ECMA-376). Cells become the text that a CSV would hold, with dates in ISO form, so that one set of
// rules finds the layout of both.
#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <map>

#include "io/cells.hpp"
#include "io/rows.hpp"
#include "io/text.hpp"
#include "io/xml_part.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

constexpr std::size_t sheet_columns = 16'384;
constexpr std::uint32_t sheet_rows = 1 << 20;
constexpr std::size_t most_sheets = 10'000;
const std::string workbook_part = "xl/workbook.xml";

enum class Style : std::uint8_t { number, date, clock };

Style built_in_style(unsigned id) {
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) return Style::clock;
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Style::date : Style::number;
}

/// What a format such as `[$-409]mmm\-yy` or `0.0 "days"` shows. Elapsed time, `[h]:mm`, stays a number.
Style style_of(std::string_view code) {
  std::string letters;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const char c = code[i];
    if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      if (c == '[' && inside.find_first_not_of("hmsHMS") == std::string_view::npos) return Style::number;
      i = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++i;
    } else {
      letters += to_lower(c);
    }
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("#?") || letters.starts_with('0') || letters.starts_with("general")) return Style::number;
  return has("yd") ? Style::date : has("hs") ? Style::clock : has("m") ? Style::date : Style::number;
}

/// The text of a string, whole or in runs, without its phonetic reading.
std::string rich_text(pugi::xml_node string) {
  std::string text;
  for (const auto part : string.children()) {
    if (is_named(part.name(), "t")) text += part.child_value();
    if (is_named(part.name(), "r")) text += child_named(part, "t").child_value();
  }
  return text;
}

struct Sheet {
  std::string name;
  std::string part;
  bool hidden;
};

struct Workbook {
  explicit Workbook(std::string_view bytes) : archive(bytes) {
    if (!archive.has(workbook_part)) {
      throw InputError("the file is a zip archive but no xlsx workbook; unzip it, or save it as xlsx or CSV");
    }
    read_sheets();
    read_styles();
    from_1904 = Elements(archive, workbook_part, "workbookPr").next().attribute("date1904").as_bool();
    for (Elements all(archive, "xl/sharedStrings.xml", "si"); const auto string = all.next();) {
      archive.spend(sizeof(std::string));
      strings.push_back(rich_text(string));
    }
  }

  void read_sheets() {
    std::map<std::string, std::string> parts;
    for (Elements all(archive, "xl/_rels/workbook.xml.rels", "Relationship"); const auto link = all.next();) {
      const std::string target = link.attribute("Target").value();
      if (parts.size() > 2 * most_sheets) refuse_damaged("it has too many parts");
      parts[link.attribute("Id").value()] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    for (Elements all(archive, workbook_part, "sheet"); const auto sheet = all.next();) {
      const std::string_view state = sheet.attribute("state").as_string("visible");
      if (sheets.size() == most_sheets) refuse_damaged("it has too many sheets");
      sheets.push_back(
          {sheet.attribute("name").value(), parts[attribute_named(sheet, "id").value()], state != "visible"});
    }
  }

  void read_styles() {
    std::map<unsigned, Style> custom;
    Elements formats(archive, "xl/styles.xml", "numFmts");
    for (const auto format : formats.next().children()) {
      if (const auto id = format.attribute("numFmtId"))
        custom[id.as_uint()] = style_of(format.attribute("formatCode").value());
    }
    Elements cell_formats(archive, "xl/styles.xml", "cellXfs");
    for (const auto format : cell_formats.next().children()) {
      const unsigned id = format.attribute("numFmtId").as_uint();
      if (format.type() == pugi::node_element) styles.push_back(custom.contains(id) ? custom[id] : built_in_style(id));
    }
  }

  Archive archive;
  std::vector<Sheet> sheets;
  std::vector<Style> styles;
  std::deque<std::string> strings;
  bool from_1904 = false;
};

/// Those of a cell, found in one pass.
struct Attributes {
  explicit Attributes(pugi::xml_node cell) {
    for (auto each = cell.first_attribute(); each; each = each.next_attribute()) {
      const char* name = each.name();
      const char letter = name[0] != 0 && name[1] == 0 ? name[0] : ' ';
      if (letter == 'r') place = each;
      if (letter == 't') type = each;
      if (letter == 's') style = each;
    }
  }

  pugi::xml_attribute place, type, style;
};

class SheetRows : public RowSource {
 public:
  SheetRows(Workbook& book, const Sheet& sheet) : book_(book), rows_(book.archive, sheet.part, "row") {}

  bool next(Row& row) override {
    if (waiting_.empty()) waiting_ = rows_.next();
    if (waiting_.empty()) return false;
    row.cells.clear();
    row.line = ++line_;
    const unsigned number = waiting_.attribute("r").as_uint(line_);
    if (number < line_ || number > sheet_rows) refuse_damaged(fmt::format("row {} is out of order", number));
    if (number > line_) return true;  // Empty rows are not stored.
    read_cells(std::exchange(waiting_, {}), row);
    return true;
  }

 private:
  void read_cells(pugi::xml_node cells, Row& row) {
    made_.clear();
    std::size_t column = 0;
    std::size_t length = 0;
    std::size_t filled = 0;
    for (auto cell = cells.first_child(); cell; cell = cell.next_sibling()) {
      if (!is_named(cell.name(), "c")) continue;
      const Attributes attributes(cell);
      std::size_t named = 0;
      for (const char* at = attributes.place.value(); *at >= 'A' && *at <= 'Z' && named <= sheet_columns; ++at) {
        named = 26 * named + (*at - 'A' + 1);
      }
      column = named > 0 ? named : column + 1;
      if (column > sheet_columns) refuse_damaged(fmt::format("row {} has a cell beyond the sheet", line_));
      const std::string_view text = trim(text_of(cell, attributes));
      if (text.empty()) continue;
      if (column > row.cells.size()) row.cells.resize(column);
      row.cells[column - 1] = text;
      length += text.size();
      ++filled;
    }
    if (length > longest_line) {
      throw InputError(fmt::format("line {} is longer than the limit of {} MB", line_, longest_line >> 20));
    }
    // Shared strings and absent cells are a second kind of compression.
    book_.archive.spend(length + sizeof(std::string_view) * (row.cells.size() - std::min(filled, row.cells.size())));
  }

  std::string_view text_of(pugi::xml_node cell, const Attributes& attributes) {
    const std::string_view type = attributes.type.value();
    if (type == "inlineStr") return made_.emplace_back(rich_text(child_named(cell, "is")));
    const std::string_view value = child_named(cell, "v").child_value();
    if (value.empty()) {
      // A formula that was never calculated must not pass for a missing value.
      const auto formula = child_named(cell, "f");
      if (formula.empty() || type == "str") return "";
      return made_.emplace_back(std::string("=") + formula.child_value());
    }
    if (type == "s") {
      const double index = plain_number(value).value_or(-1);
      if (index < 0 || index >= static_cast<double>(book_.strings.size())) {
        refuse_damaged(fmt::format("row {} refers to a text that is absent", line_));
      }
      return book_.strings[static_cast<std::size_t>(index)];
    }
    const unsigned style = attributes.style.as_uint();
    if ((!type.empty() && type != "n") || style >= book_.styles.size() || book_.styles[style] == Style::number) {
      return value;
    }
    const auto serial = plain_number(value);
    const auto wall = serial ? serial_wall(*serial + (book_.from_1904 ? 1462 : 0)) : std::nullopt;
    if (!wall) return value;
    const std::string label = Calendar::dates({.first = *wall}).label(0);
    if (book_.styles[style] == Style::date || *serial < 0 || *serial > 1) return made_.emplace_back(label);
    if (clock_of(*wall) == 0) return *serial < 0.5 ? "00:00:00" : "24:00:00";
    return made_.emplace_back(label.substr(label.find('T') + 1));
  }

  Workbook& book_;
  Elements rows_;
  pugi::xml_node waiting_;
  std::uint32_t line_ = 0;
  std::deque<std::string> made_;
};

/// Empty sheets, charts and pages of notes have no numbers near their top.
bool has_data(Workbook& book, const Sheet& sheet) {
  SheetRows rows(book, sheet);
  int count = 0;
  for (Row row; count < 2 && rows.next(row) && row.line < 1000;) {
    count += std::ranges::any_of(row.cells, resembles_data) ? 1 : 0;
  }
  return count == 2;
}

std::string names_of(const std::vector<Sheet>& sheets) {
  std::string names;
  for (const auto& sheet : sheets) (names += names.empty() ? "" : ", ") += quote(sheet.name);
  return names;
}

Sheet choose_sheet(Workbook& book, const std::optional<std::string>& wanted) {
  const auto& sheets = book.sheets;
  if (sheets.empty()) refuse_damaged("it has no sheets");
  if (wanted) {
    const auto named = std::ranges::find_if(sheets, [&](const Sheet& s) { return equal_in_any_case(*wanted, s.name); });
    if (named != sheets.end()) return *named;
    for (std::size_t k = 0; k < sheets.size(); ++k) {
      if (refers_to(*wanted, sheets[k].name, k)) return sheets[k];
    }
    throw InputError(fmt::format("--sheet has {}, but the sheets are {}", quote(*wanted), names_of(sheets)));
  }
  std::vector<Sheet> filled;
  for (const auto& sheet : sheets) {
    if (sheets.size() > 1 && !sheet.hidden && has_data(book, sheet)) filled.push_back(sheet);
  }
  if (filled.size() > 1)
    throw InputError(fmt::format("sheets {} hold data; choose one with --sheet", names_of(filled)));
  return filled.empty() ? sheets[0] : filled[0];
}

}  // namespace

Frame read_workbook(std::string_view bytes, const ReadOptions& options) {
  Workbook book(bytes);
  const Sheet sheet = choose_sheet(book, options.sheet);
  if (!book.archive.has(sheet.part)) refuse_damaged(fmt::format("sheet {} is absent", quote(sheet.name)));
  SheetRows rows(book, sheet);
  Frame frame = build_frame(rows, options, 0);
  auto& said = book.sheets.size() > 1 && !options.sheet ? frame.assumptions : frame.details;
  said.insert(said.begin(), "took sheet " + quote(sheet.name));
  return frame;
}

}  // namespace nonstat
