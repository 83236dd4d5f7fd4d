#pragma once
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "nonstat/numeric/error.hpp"

namespace nonstat::testing {

/// The path of a file of the project, such as "tests/data/nile.csv".
std::string source_path(const std::string& relative);

std::string read_file(const std::string& path);

/// The last column of NAME.csv in examples/ or tests/data/, below its header. An empty cell is NaN.
std::vector<double> load_series(const std::string& name);

/// Matches a function that throws an InputError whose message holds `text`.
inline auto IsRefusedWith(const std::string& text) {
  return ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(text));
}

}  // namespace nonstat::testing
