#pragma once
#include <map>
#include <string>

namespace nonstat::testing {

/// The bytes of a zip archive of these named parts.
[[nodiscard]] std::string zip_of(const std::map<std::string, std::string>& parts, bool compressed = true);

}  // namespace nonstat::testing
