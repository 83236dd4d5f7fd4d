#pragma once
#include <optional>

#include "nonstat/io/panel.hpp"

namespace nonstat::inline io_detail {

/// The long form, [id,] time and value, of a table with times across, or with years down and months or quarters across.
/// Nothing for any other table.
[[nodiscard]] std::optional<Frame> to_long_form(const Frame& frame, const PanelOptions& options);

}  // namespace nonstat::inline io_detail
