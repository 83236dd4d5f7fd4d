#pragma once
#include <zip.h>

#include <cstddef>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

/// The XML parts of a zip archive, read in pieces so that memory does not grow with their size.
namespace nonstat {

class Archive {
 public:
  /// The bytes must outlive this. Throws InputError.
  explicit Archive(std::string_view bytes);

  [[nodiscard]] bool has(const std::string& part) const;
  /// Counts bytes against `largest_unzipped`.
  void spend(std::size_t bytes);

 private:
  friend class Elements;

  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
  std::size_t spent_ = 0;
};

/// The elements of one name in a part, in order. They must be siblings. An absent part has none.
class Elements {
 public:
  Elements(Archive& archive, std::string part, std::string name);

  /// Null at the end. The node is valid until the next call.
  pugi::xml_node next();

 private:
  bool read_more();
  bool parse_piece();

  Archive& archive_;
  std::string part_;
  std::string name_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::string text_;
  pugi::xml_document piece_;
  pugi::xml_node node_;
};

/// These ignore the prefix of a namespace, which writers choose freely.
[[nodiscard]] inline bool is_named(const char* whole, std::string_view name) {
  std::size_t matched = 0;  // Past the name's length once they differ.
  for (; *whole != 0; ++whole) {
    matched = *whole == ':' ? 0 : matched < name.size() && *whole == name[matched] ? matched + 1 : name.size() + 1;
  }
  return matched == name.size();
}
[[nodiscard]] pugi::xml_node child_named(pugi::xml_node node, std::string_view name);
[[nodiscard]] pugi::xml_attribute attribute_named(pugi::xml_node node, std::string_view name);

[[noreturn]] void refuse_damaged(std::string_view what);

}  // namespace nonstat
