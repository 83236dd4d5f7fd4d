#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "io/number_column.hpp"
#include "io/time_column.hpp"

namespace nonstat {

using Columns = std::vector<std::size_t>;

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
