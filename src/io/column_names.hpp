#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nonstat::inline io_detail {

/// Finds columns as users refer to them: by name, by name in any case, or by number from 1, in that order.
/// A name that several columns have is an InputError.
class ColumnNames {
 public:
  explicit ColumnNames(std::vector<std::string> names);
  /// Of anything with a `name`.
  template <class Named>
  [[nodiscard]] static ColumnNames of(const std::vector<Named>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const Named& column : columns) names.push_back(column.name);
    return ColumnNames(std::move(names));
  }

  [[nodiscard]] std::optional<std::size_t> by_name(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> find(std::string_view reference) const;

  /// The columns that an option lists. A name that was split at its commas is put together again, unless every piece
  /// is a name too. Throws InputError, naming `option` if there is one, for a column that is not there.
  [[nodiscard]] std::vector<std::size_t> require(std::span<const std::string> references,
                                                 std::string_view option = "") const;

 private:
  [[noreturn]] void refuse(std::string_view reference, std::string_view option) const;

  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> exact_;
  std::unordered_map<std::string, std::size_t> loose_;  ///< In lower case, and without spaces around commas.
  std::size_t most_commas_ = 0;
};

}  // namespace nonstat::inline io_detail
