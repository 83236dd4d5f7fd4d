#pragma once
#include <span>
#include <string>
#include <vector>

#include "io/layout.hpp"

/// The names of the columns, from a header of one row or several.
namespace nonstat::inline io_detail {

/// `width` is the usual number of cells in the data.
[[nodiscard]] std::vector<std::string> names_of(const HeldRow& header, std::span<const HeldRow> data,
                                                std::size_t width);

/// Joins names that repeat with the cells above and below them, as in north/sales, and fills in empty ones from there.
void complete_names(Layout& layout, std::span<const HeldRow> rows);

}  // namespace nonstat::inline io_detail
