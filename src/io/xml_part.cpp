#include "io/xml_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "io/text.hpp"
#include "nonstat/io/reader.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::size_t piece_size = 1 << 17;
constexpr int deepest_element = 200;
/// Expat puts this between a namespace and a name.
constexpr char separator = '\n';

[[noreturn]] void refuse_size() {
  throw InputError(fmt::format("the workbook unzips to more than the limit of {} MB; save the sheet as CSV",
                               largest_unzipped >> 20));
}

std::string_view local_name(std::string_view name) { return name.substr(name.rfind(separator) + 1); }

}  // namespace

void check_element_size(std::size_t size) {
  if (size <= largest_element) return;
  throw InputError(fmt::format("a row of the workbook is longer than the limit of {} MB; save the sheet as CSV",
                               largest_element >> 20));
}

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

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** each = attributes; *each != nullptr; each += 2) {
    if (local_name(*each) == attribute) return each[1];
  }
  return {};
}

/// An exception must not pass through Expat, which is C.
template <auto step, class... Values>
void XmlPart::guarded(void* self, Values... values) noexcept {
  auto& part = *static_cast<XmlPart*>(self);
  if (part.failure_) return;
  try {
    part.unparsed_ = 0;
    (part.*step)(values...);
  } catch (...) {
    part.failure_ = std::current_exception();
    XML_StopParser(part.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(Archive& archive, std::string part, std::string_view boundary)
    : archive_(archive),
      part_(std::move(part)),
      file_(nullptr, zip_fclose),
      parser_(XML_ParserCreateNS(nullptr, separator), XML_ParserFree),
      boundary_(boundary) {
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(parser_.get(), guarded<&XmlPart::on_open>, guarded<&XmlPart::on_close>);
  XML_SetCharacterDataHandler(parser_.get(), guarded<&XmlPart::on_text>);
  XML_SetStartDoctypeDeclHandler(parser_.get(), guarded<&XmlPart::on_doctype>);
  zip_stat_t status;
  finished_ = zip_stat(archive.zip_.get(), part_.c_str(), ZIP_FL_NOCASE, &status) != 0 || status.size == 0;
  if (finished_) return;
  if (status.size > largest_unzipped) refuse_size();
  file_.reset(zip_fopen_index(archive.zip_.get(), status.index, 0));
  if (!file_) refuse_damaged(quote(part_) + " cannot be unzipped");
}

void XmlPart::on_open(const char* name, const char** attributes) {
  const int depth = depth_++;
  if (depth == deepest_element) refuse_damaged(quote(part_) + " is nested too deeply");
  const std::string_view whole = name;
  const std::string_view local = local_name(whole);
  const std::string_view space = whole.substr(0, whole.size() - local.size());
  if (depth == 0) namespace_ = space;
  collected_ = nullptr;
  if (foreign_depth_ > 0 || space != namespace_) {
    ++foreign_depth_;
  } else {
    open({local, depth, attributes});
  }
}

void XmlPart::on_close(const char* /*name*/) {
  --depth_;
  collected_ = nullptr;
  if (foreign_depth_ > 0) {
    --foreign_depth_;
  } else {
    close(depth_);
  }
}

void XmlPart::on_text(const char* text, int size) {
  if (collected_ != nullptr) check_element_size(collected_->append(text, size).size());
}

/// The format forbids one, and its entities could multiply the text.
void XmlPart::on_doctype(const char* /*name*/, const char* /*system_id*/, const char* /*public_id*/, int /*internal*/) {
  refuse_damaged(quote(part_) + " declares a document type");
}

void XmlPart::pause() {
  at_boundary_ = XML_GetCurrentByteIndex(parser_.get()) + XML_GetCurrentByteCount(parser_.get()) == given_ &&
                 std::string_view(unzipped_).substr(0, start_).ends_with(boundary_);
  XML_StopParser(parser_.get(), XML_TRUE);
}

std::string_view XmlPart::ahead() {
  if (!at_boundary_ || failure_) return {};
  if (unzipped_.size() - start_ < piece_size / 4 && file_) unzip_more();
  return std::string_view(unzipped_).substr(start_);
}

void XmlPart::unzip_more() try {
  unzipped_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = unzipped_.size();
  // Expat scans an unfinished tag again from its start, so the pieces grow with it.
  unzipped_.resize(kept + std::max(unparsed_, piece_size));
  const zip_int64_t count = zip_fread(file_.get(), unzipped_.data() + kept, unzipped_.size() - kept);
  if (count < 0) refuse_damaged(quote(part_) + " cannot be unzipped");
  archive_.spend(count);
  unzipped_.resize(kept + count);
  if (count == 0) file_.reset();
} catch (...) {
  failure_ = std::current_exception();
  throw;
}

XML_Status XmlPart::parse_piece() {
  check_element_size(unparsed_);
  if (start_ == unzipped_.size() && file_) unzip_more();
  std::string_view piece = std::string_view(unzipped_).substr(start_);
  const std::size_t found = boundary_.empty() || unparsed_ > piece_size ? piece.npos : piece.find(boundary_);
  if (found != piece.npos) piece = piece.substr(0, found + boundary_.size());
  start_ += piece.size();
  given_ += static_cast<XML_Index>(piece.size());
  unparsed_ += piece.size();
  finished_ = piece.empty();
  return XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), finished_ ? 1 : 0);
}

bool XmlPart::parse() try {
  at_boundary_ = false;
  while (!failure_ && (paused_ || !finished_)) {
    const XML_Status status = paused_ ? XML_ResumeParser(parser_.get()) : parse_piece();
    if (failure_) break;
    paused_ = status == XML_STATUS_SUSPENDED;
    if (paused_) return true;
    if (status != XML_STATUS_ERROR) continue;
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    refuse_damaged(fmt::format("{} is not XML: {}", quote(part_), XML_ErrorString(error)));
  }
  if (failure_) std::rethrow_exception(failure_);
  return false;
} catch (...) {
  failure_ = std::current_exception();
  throw;
}

}  // namespace nonstat::inline io_detail
