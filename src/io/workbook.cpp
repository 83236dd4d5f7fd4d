#include "io/workbook.hpp"

#include <charconv>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::size_t most_sheets = 10'000;
constexpr std::size_t most_relationships = 100'000;

/// ECMA-376 part 1, 18.8.30. 27 to 36 and 50 to 58 are Chinese, Japanese and Korean, and 71 to 81 are Thai.
/// 46 and 79 are elapsed times, which stay numbers.
Style built_in_style(std::uint32_t id) {
  const auto within = [&](std::uint32_t first, std::uint32_t last) { return id >= first && id <= last; };
  if (within(18, 21) || within(32, 33) || id == 45 || id == 47 || within(75, 76) || id == 78 || id == 80)
    return Style::clock;
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 77) || id == 81 ? Style::date : Style::number;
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

/// Calls a function for each opening tag of a part.
void for_each_tag(Archive& archive, const std::string& part, std::function<void(const XmlTag&)> visit) {
  struct Tags : XmlPart {
    using XmlPart::XmlPart;
    void open(const XmlTag& tag) override { visit(tag); }
    std::function<void(const XmlTag&)> visit;
  } tags(archive, part);
  tags.visit = std::move(visit);
  tags.parse();
}

/// The parts that a part refers to. "" is the package itself.
class Relationships {
 public:
  Relationships(Archive& archive, const std::filesystem::path& part) {
    const auto folder = part.parent_path();
    for_each_tag(archive, folder / "_rels" / (part.filename() += ".rels"), [&](const XmlTag& tag) {
      if (tag.name != "Relationship" || tag["TargetMode"] == "External") return;
      if (links_.size() == most_relationships) refuse_damaged("it has too many parts");
      // The transitional and the strict forms differ only before the last slash.
      const std::string_view type = tag["Type"];
      std::string target(tag["Target"]);
      std::ranges::replace(target, '\\', '/');
      links_[std::string(tag["Id"])] = {std::string(type.substr(type.rfind('/') + 1)),
                                        ("/" / folder / target).lexically_normal().relative_path()};
    });
  }

  /// A part of this type, or empty.
  [[nodiscard]] std::string of_type(std::string_view type) const {
    const auto found = std::ranges::find_if(links_, [&](const auto& link) { return link.second.type == type; });
    return found == links_.end() ? "" : found->second.part;
  }

  [[nodiscard]] std::string worksheet(std::string_view id) const {
    const auto found = links_.find(id);
    return found == links_.end() || found->second.type != "worksheet" ? "" : found->second.part;
  }

 private:
  struct Link {
    std::string type;
    std::string part;
  };
  std::map<std::string, Link, std::less<>> links_;
};

bool is_true(std::string_view text) { return text == "1" || text == "true"; }

void append_utf8(std::string& text, std::uint32_t code) {
  const auto put = [&](std::uint32_t byte) { text += static_cast<char>(byte); };
  if (code < 0x80) return put(code);
  const std::uint32_t later = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  put((0xFF80U >> later & 0xFFU) | code >> 6 * later);
  for (std::uint32_t k = later; k-- > 0;) put(0x80U | (code >> 6 * k & 0x3FU));
}

/// The UTF-16 unit of the escape at the start of the text, if there is one.
std::optional<std::uint32_t> escaped_unit(std::string_view text) {
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  std::uint32_t unit = 0;
  return std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? std::optional(unit) : std::nullopt;
}

}  // namespace

void decode_escapes(std::string& text) {
  if (text.find("_x") == std::string::npos) return;
  std::string decoded;
  for (std::string_view rest = text; !rest.empty();) {
    auto code = escaped_unit(rest);
    if (!code) decoded += rest.front();
    rest.remove_prefix(code ? 7 : 1);
    if (!code) continue;
    if (const std::uint32_t low = escaped_unit(rest).value_or(0); *code >> 10U == 0x36 && low >> 10U == 0x37) {
      code = 0x10000 + ((*code & 0x3FFU) << 10U | (low & 0x3FFU));
      rest.remove_prefix(7);
    }
    append_utf8(decoded, *code);
  }
  text = std::move(decoded);
}

std::uint32_t whole_number(std::string_view text, std::uint32_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

Workbook::Workbook(std::string_view bytes) : archive(bytes) {
  const std::string part = Relationships(archive, "").of_type("officeDocument");
  if (part.ends_with(".bin")) throw InputError("the file is a binary workbook (xlsb); save it as xlsx or CSV");
  if (archive.has(part)) read_sheets(part);
  if (sheets.empty())
    throw InputError("the file is a zip archive but no xlsx workbook; unzip it, or save it as xlsx or CSV");
}

void Workbook::read_sheets(const std::string& part) {
  const Relationships links(archive, part);
  for_each_tag(archive, part, [&](const XmlTag& tag) {
    if (tag.depth == 1 && tag.name == "workbookPr") from_1904 = is_true(tag["date1904"]);
    if (tag.depth == 1 && tag.name == "calcPr") wants_calculation = is_true(tag["fullCalcOnLoad"]);
    if (tag.depth != 2 || tag.name != "sheet") return;
    if (sheets.size() == most_sheets) refuse_damaged("it has too many sheets");
    const bool hidden = !tag["state"].empty() && tag["state"] != "visible";
    sheets.push_back({std::string(tag["name"]), links.worksheet(tag["id"]), hidden});
    archive.spend(sheets.back().part.size());
    decode_escapes(sheets.back().name);
  });
  read_styles(links.of_type("styles"));
  read_strings(links.of_type("sharedStrings"));
}

void Workbook::read_styles(const std::string& part) {
  std::map<std::uint32_t, Style> custom;
  std::string list;
  for_each_tag(archive, part, [&](const XmlTag& tag) {
    if (tag.depth == 1) list = tag.name;
    if (tag.depth != 2) return;
    const std::uint32_t id = whole_number(tag["numFmtId"]);
    if (list == "numFmts") custom[id] = style_of(tag["formatCode"]);
    if (list == "cellXfs") styles.push_back(custom.contains(id) ? custom[id] : built_in_style(id));
  });
}

void Workbook::read_strings(const std::string& part) {
  // A string is one text, or runs that have one each. Its phonetic reading, in rPh, is no part of it.
  struct Strings : XmlPart {
    Strings(Workbook& workbook, const std::string& name) : XmlPart(workbook.archive, name), book(workbook) {}
    void open(const XmlTag& tag) override {
      if (tag.depth == 1) is_string = tag.name == "si";
      if (tag.depth == 2) phonetic = tag.name == "rPh";
      if (is_string && !phonetic && tag.name == "t") collect(text);
    }
    void close(int depth) override {
      if (depth != 1 || !is_string) return;
      decode_escapes(text);
      book.strings_ += text;
      book.string_ends_.push_back(book.strings_.size());
      text.clear();
    }
    Workbook& book;
    std::string text;
    bool is_string = false;
    bool phonetic = false;
  };
  Strings(*this, part).parse();
}

}  // namespace nonstat::inline io_detail
