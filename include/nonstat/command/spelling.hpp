#pragma once
#include <string>
#include <string_view>

/// The library names an option between backticks, as in "use `--method arima`". These turn every such mention in a
/// text into what the user of one front end would type, and leave the rest as it is.
namespace nonstat {

using Spelling = std::string (*)(std::string_view text);

/// For the command line: use --method arima; give --time-zone.
[[nodiscard]] std::string spell_as_flags(std::string_view text);

/// For Python: use method="arima"; give `time_zone`.
[[nodiscard]] std::string spell_as_keywords(std::string_view text);

/// An option's name in Python: time_zone, lambda_.
[[nodiscard]] std::string keyword_of(std::string_view option);

}  // namespace nonstat
