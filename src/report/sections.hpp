#pragma once
#include <string>
#include <vector>

#include "report/page.hpp"

namespace nonstat::inline report_detail {

/// The findings and the forecast, and then the evidence, as far as the series gave any.
[[nodiscard]] std::vector<Section> all_sections(const Document& analysis);

/// The findings, the forecast and the check of the residuals, for one series of a panel.
[[nodiscard]] Section brief_section(const Document& analysis, const std::string& id);

}  // namespace nonstat::inline report_detail
