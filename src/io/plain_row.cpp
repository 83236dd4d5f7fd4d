#include "io/plain_row.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '<' && c != '&' && c != '"'; }

/// Takes its text apart from the front. Once it has failed, it takes nothing more.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  void require(bool sound) {
    failed_ |= !sound;
    if (!sound) rest_ = {};
  }

  template <class Test>
  std::string_view take_while(const Test& test) {
    std::size_t size = 0;
    while (size < rest_.size() && test(rest_[size])) ++size;
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  /// The rest of an opening tag, after its name. True if content follows.
  bool take_attributes(CellAttributes& attributes) {
    while (take(" ") && !rest_.starts_with('/')) {
      const auto name = take_while([](char c) { return c >= '0' && c <= 'z' && c != '=' && c != '<' && c != '>'; });
      require(take("=\"") && !name.starts_with("xmlns"));
      attributes.set(name, take_while([](char c) { return is_plain(c); }));
      require(take("\""));
    }
    if (take(">")) return true;
    require(take("/>"));
    return false;
  }

  /// The rest of an element that holds only text, after its name.
  std::string_view take_text(std::string_view closing) {
    CellAttributes ignored;
    if (!take_attributes(ignored)) return {};
    const std::string_view text = take_while([](char c) { return is_plain(c) || c == '"'; });
    require(take(closing));
    return text;
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

[[gnu::flatten]] std::size_t PlainRow::read(std::string_view text) {
  Scanner scanner(text);
  cells.clear();
  attributes = {};
  scanner.take_while([](char c) { return c == '\n' || c == '\r'; });
  scanner.require(scanner.take("<row"));
  if (scanner.take_attributes(attributes)) {
    while (scanner.take("<c")) {
      Cell& cell = cells.emplace_back();
      if (!scanner.take_attributes(cell.attributes)) continue;
      if (scanner.take("<f")) cell.formula = scanner.take_text("</f>");
      if (cell.attributes.type != "inlineStr") {
        if (scanner.take("<v")) cell.value = scanner.take_text("</v>");
      } else if (scanner.take("<is><t")) {
        cell.value = scanner.take_text("</t>");
        scanner.require(scanner.take("</is>"));
      }
      scanner.require(scanner.take("</c>"));
    }
    scanner.require(scanner.take("</row>"));
  }
  return scanner.failed() ? 0 : text.size() - scanner.left();
}

}  // namespace nonstat::inline io_detail
