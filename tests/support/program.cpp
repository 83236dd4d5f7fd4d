#include "support/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "nonstat/series/series.hpp"
#include "support/data.hpp"

namespace nonstat::testing {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "nonstat-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Scratch::~Scratch() { std::filesystem::remove_all(folder_); }

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return read_file(path(name)); }

std::vector<std::string> Outcome::texts(const std::string& column) const {
  const auto lines = split(out, '\n');
  const auto header = split(lines.empty() ? "" : lines.front(), ',');
  const std::size_t index = std::ranges::find(header, column) - header.begin();
  if (index == header.size()) throw std::runtime_error("no column " + column + " in:\n" + out + err);
  std::vector<std::string> cells;
  for (std::size_t i = 1; i < lines.size(); ++i) cells.push_back(split(lines[i] + ",", ',').at(index));
  return cells;
}

std::vector<double> Outcome::numbers(const std::string& column) const {
  std::vector<double> values;
  for (const auto& cell : texts(column)) values.push_back(cell.empty() ? missing : std::strtod(cell.c_str(), nullptr));
  return values;
}

Outcome run_nonstat(const std::string& arguments, const std::string& input) {
  const Scratch scratch;
  const std::string line = "cd '" NONSTAT_SOURCE_DIR "' && { '" NONSTAT_PROGRAM "' " + arguments + "; } <" +
                           scratch.write("in", input) + " >" + scratch.path("out") + " 2>" + scratch.path("err");
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), scratch.read("out"), scratch.read("err")};
}

}  // namespace nonstat::testing
