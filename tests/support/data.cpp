#include "support/data.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "nonstat/series/series.hpp"

namespace nonstat::testing {

std::string source_path(const std::string& relative) { return NONSTAT_SOURCE_DIR "/" + relative; }

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::vector<double> load_series(const std::string& name) {
  const std::string example = source_path("examples/" + name + ".csv");
  std::ifstream file(std::filesystem::exists(example) ? example : source_path("tests/data/" + name + ".csv"));
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("no test data called " + name);
  std::vector<double> values;
  while (std::getline(file, line)) {
    const std::string cell = line.substr(line.rfind(',') + 1);
    values.push_back(cell.empty() ? missing : std::stod(cell));
  }
  return values;
}

}  // namespace nonstat::testing
