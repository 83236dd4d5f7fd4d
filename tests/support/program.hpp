#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace nonstat::testing {

/// A fresh folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Writes a file and gives its path.
  std::string write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

struct Outcome {
  int status;
  std::string out;
  std::string err;

  /// A column of the CSV on standard output, which must have no quoted commas.
  [[nodiscard]] std::vector<std::string> texts(const std::string& column) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& column) const;
};

/// Runs the built command in the project's root. `arguments` is shell text; `input` is its standard input.
Outcome run_nonstat(const std::string& arguments, const std::string& input = "");

}  // namespace nonstat::testing
