#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/io/frame.hpp"

/// The columns of a frame as options name them and as messages show them.
namespace nonstat {

using Columns = std::vector<std::size_t>;

[[nodiscard]] std::optional<std::size_t> find_column(const Frame& frame, std::string_view reference);

/// The columns that an option names. A name wins over a number, and one with commas need not be escaped.
[[nodiscard]] Columns find_columns(const Frame& frame, const std::vector<std::string>& references,
                                   std::string_view option);

/// The first few titles, with commas between.
[[nodiscard]] std::string titles(const Frame& frame, const Columns& columns);

/// A label for each row from the cells of some columns, joined by slashes.
struct Labels {
  Labels(const Frame& frame, const Columns& columns);

  Texts texts;
  std::shared_ptr<const void> storage;
};

}  // namespace nonstat
