#pragma once
#include <expat.h>
#include <zip.h>

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

/// The XML parts of a zip archive, parsed as they are unzipped, so that memory does not grow with their size.
namespace nonstat::inline io_detail {

/// The most text that one tag, string or row of a workbook may hold.
inline constexpr std::size_t largest_element = std::size_t{16} << 20;

[[noreturn]] void refuse_damaged(std::string_view what);
/// Throws InputError if `size` is past `largest_element`.
void check_element_size(std::size_t size);

class Archive {
 public:
  /// The bytes must outlive this. Throws InputError.
  explicit Archive(std::string_view bytes);

  [[nodiscard]] bool has(const std::string& part) const;
  /// Counts bytes against `largest_unzipped`.
  void spend(std::size_t bytes);
  /// Starts the count again, before a part is read for the second time.
  void forget_spending() { spent_ = 0; }

 private:
  friend class XmlPart;

  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
  std::size_t spent_ = 0;
};

/// An opening tag. It is valid during the call that receives it.
struct XmlTag {
  std::string_view name;    ///< Without its namespace.
  int depth;                ///< The root has 0.
  const char** attributes;  ///< Names and values in turn, then null.

  /// The value of the attribute with this name in any namespace, or empty.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
};

/// Passes the content of a part to the functions of a derived class. Elements outside the namespace of the root are
/// extensions, and are skipped with all that they hold. An absent part has no content.
class XmlPart {
 public:
  /// With a `boundary`, the parser is given the text up to each one in turn, so that `ahead` can be used there.
  XmlPart(Archive& archive, std::string part, std::string_view boundary = {});
  XmlPart(const XmlPart&) = delete;
  XmlPart& operator=(const XmlPart&) = delete;
  virtual ~XmlPart() = default;

  /// Parses until `pause` is called, or else to the end, and then gives false.
  /// Throws InputError, and the same again if it is called after that.
  bool parse();

 protected:
  virtual void open(const XmlTag& tag) = 0;
  virtual void close(int /*depth*/) {}
  void pause();
  /// The next stretch of text, if the parser has paused at a boundary; else nothing. It is valid until the next call.
  [[nodiscard]] std::string_view ahead();
  /// Keeps so much of `ahead` from the parser. It must be whole elements.
  void pass_over(std::size_t size) { start_ += size; }
  /// Appends the text of the element that was just opened.
  void collect(std::string& text) { collected_ = &text; }

 private:
  template <auto step, class... Values>
  static void guarded(void* self, Values... values) noexcept;
  void on_open(const char* name, const char** attributes);
  void on_close(const char* name);
  void on_text(const char* text, int size);
  void on_doctype(const char* name, const char* system_id, const char* public_id, int internal);
  void unzip_more();
  XML_Status parse_piece();

  Archive& archive_;
  std::string part_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::string_view boundary_;
  std::string unzipped_;
  std::size_t start_ = 0;  ///< Of what the parser has not been given.
  XML_Index given_ = 0;
  bool at_boundary_ = false;
  bool finished_ = false;
  std::string namespace_;
  std::string* collected_ = nullptr;
  int depth_ = 0;
  int foreign_depth_ = 0;     ///< How many of the open elements are being skipped.
  std::size_t unparsed_ = 0;  ///< About the bytes that the parser holds of a tag that has not ended.
  bool paused_ = false;
  std::exception_ptr failure_;
};

}  // namespace nonstat::inline io_detail
