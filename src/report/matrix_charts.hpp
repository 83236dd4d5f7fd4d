#pragma once
#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/fields.hpp"

/// Charts of fields, modes and matrices.
namespace nonstat::inline report_detail {

/// With the first row at the top. A large matrix is shown by the entry of greatest size in each block.
[[nodiscard]] Chart matrix_chart(const std::string& title, const Matrix& matrix);

/// The estimates and their standard errors, as maps or along a line, and the variogram.
[[nodiscard]] std::vector<Chart> kriging_charts(const Document& document);

/// The variance fractions, and the leading modes with their scores.
[[nodiscard]] std::vector<Chart> mode_charts(const Document& document);

}  // namespace nonstat::inline report_detail
