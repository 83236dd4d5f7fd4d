#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/command/command.hpp"

/// Tables that hold a matrix: fields, covariances and sets of functions.
namespace nonstat::inline command_detail {

struct WideTable {
  Table labels;  ///< The columns that name the rows, such as their times.
  std::vector<std::string> names;
  Matrix values;
};

/// Reads the input that `option` names. The labels are the columns of --time, those of text, and leading ones that are
/// named like times or only count the rows. The values are the columns of `wanted`, or all the others.
[[nodiscard]] WideTable read_wide_table(Run& run, std::string_view option, const std::vector<std::string>& wanted = {});

/// A number for each of `names`, from a list, or from a table of one row or column. Empty if the option is absent.
/// A table that holds all the names is matched by them.
[[nodiscard]] std::vector<double> numbers_by_name(Run& run, std::string_view option,
                                                  const std::vector<std::string>& names);

/// prefix1, prefix2, ...
[[nodiscard]] std::vector<std::string> numbered_names(std::string_view prefix, std::size_t count);

/// `labels`, followed by the matrix's columns.
[[nodiscard]] Table wide_table(Table labels, const Matrix& values, const std::vector<std::string>& names);

}  // namespace nonstat::inline command_detail
