#include "io/xml_part.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "nonstat/io/reader.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

constexpr std::size_t piece_size = 1 << 16;
/// Its tree takes up to twenty times as much.
constexpr std::size_t largest_element = std::size_t{16} << 20;

[[noreturn]] void refuse_size() {
  throw InputError(fmt::format("the workbook unzips to more than the limit of {} MB; save the sheet as CSV",
                               largest_unzipped >> 20));
}

/// Whether the tag whose name starts at `at` is called `name`.
bool is_tag(std::string_view text, std::size_t at, std::string_view name) {
  const std::string_view ahead = text.substr(at, 64);
  const std::size_t end = ahead.find_first_of(" \t\r\n/><");
  if (end == std::string_view::npos) return false;
  const std::string_view tag = ahead.substr(0, end);
  return tag.substr(tag.find(':') + 1) == name;
}

/// The start of the first opening tag.
std::size_t first_opening(std::string_view text, std::string_view name) {
  std::size_t at = text.find('<');
  while (at != std::string_view::npos && !is_tag(text, at + 1, name)) at = text.find('<', at + 1);
  return at;
}

/// The end of the last element that is complete, or 0.
std::size_t last_closing(std::string_view text, std::string_view name) {
  for (std::size_t at = text.size(); at > 0;) {
    const std::size_t limit = at;
    at = text.rfind('<', at - 1);
    if (at == std::string_view::npos) break;
    const std::size_t end = text.substr(0, limit).find('>', at);
    if (end == std::string_view::npos) continue;
    if (text[at + 1] == '/' ? is_tag(text, at + 2, name) : text[end - 1] == '/' && is_tag(text, at + 1, name)) {
      return end + 1;
    }
  }
  return 0;
}

}  // namespace

void refuse_damaged(std::string_view what) {
  throw InputError(fmt::format("the workbook is damaged ({}); open it in a spreadsheet and save it again", what));
}

Archive::Archive(std::string_view bytes) : zip_(nullptr, zip_discard) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source != nullptr) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (zip_) return;
  zip_source_free(source);
  refuse_damaged("it cannot be unzipped");
}

bool Archive::has(const std::string& part) const {
  return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Archive::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spent_ > largest_unzipped) refuse_size();
}

Elements::Elements(Archive& archive, std::string part, std::string name)
    : archive_(archive), part_(std::move(part)), name_(std::move(name)), file_(nullptr, zip_fclose) {
  zip_stat_t status;
  if (zip_stat(archive.zip_.get(), part_.c_str(), ZIP_FL_NOCASE, &status) != 0) return;
  if (status.size > largest_unzipped) refuse_size();
  file_.reset(zip_fopen_index(archive.zip_.get(), status.index, 0));
  if (!file_) refuse_damaged(quote(part_) + " cannot be unzipped");
}

bool Elements::read_more() {
  if (!file_) return false;
  const std::size_t before = text_.size();
  if (before >= largest_element) {
    throw InputError(fmt::format("a row of the workbook is longer than the limit of {} MB; save the sheet as CSV",
                                 largest_element >> 20));
  }
  text_.resize(before + std::max(before, piece_size));
  const zip_int64_t count = zip_fread(file_.get(), text_.data() + before, text_.size() - before);
  if (count < 0) refuse_damaged(quote(part_) + " cannot be unzipped");
  archive_.spend(count);
  text_.resize(before + count);
  if (count == 0) file_.reset();
  return count > 0;
}

bool Elements::parse_piece() {
  while (read_more()) {
    const std::size_t start = first_opening(text_, name_);
    // The tail may hold the beginning of a tag.
    text_.erase(0, start != std::string::npos ? start : text_.size() - std::min<std::size_t>(text_.size(), 64));
    const std::size_t end = start == std::string::npos ? 0 : last_closing(text_, name_);
    if (end == 0) continue;
    constexpr unsigned options = pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata_single;
    const auto parsed = piece_.load_buffer(text_.data(), end, options, pugi::encoding_utf8);
    if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!parsed) refuse_damaged(quote(part_) + " is not XML");
    text_.erase(0, end);
    return true;
  }
  if (first_opening(text_, name_) != std::string::npos) refuse_damaged(quote(part_) + " is cut short");
  return false;
}

pugi::xml_node Elements::next() {
  do {
    node_ = node_.next_sibling();
    if (node_.empty()) {
      if (!parse_piece()) return {};
      node_ = piece_.first_child();
    }
  } while (!is_named(node_.name(), name_));
  return node_;
}

pugi::xml_node child_named(pugi::xml_node node, std::string_view name) {
  return node.find_child([&](pugi::xml_node child) { return is_named(child.name(), name); });
}

pugi::xml_attribute attribute_named(pugi::xml_node node, std::string_view name) {
  return node.find_attribute([&](pugi::xml_attribute attribute) { return is_named(attribute.name(), name); });
}

}  // namespace nonstat
