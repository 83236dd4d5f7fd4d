#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/number_column.hpp"
#include "io/time_column.hpp"

namespace nonstat::inline io_detail {

/// What each column of a long or wide table is for.
struct Roles {
  Columns time;
  Columns id;
  std::vector<NumberColumn> values;
  std::vector<NumberColumn> regressors;
  TimeColumn times;
};

/// Takes the roles that the options give, and finds the others if only one reading makes sense.
[[nodiscard]] Roles find_roles(const Frame& frame, const PanelOptions& options, Notices& assumptions, Notices& details);

}  // namespace nonstat::inline io_detail
