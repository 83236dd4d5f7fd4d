// The library's side of run.py, which times these lines of standard input from outside:
//   load PATH | repeat COUNT CALL | write PATH | echo
// A CALL is "command NAME OPTION=TEXT...", the same with "read" if reading is the job, or one of library_calls.cpp.
// The first run of a call after `load` reads the input, and later ones find it in memory.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>

#include "library_calls.hpp"
#include "nonstat/command/file_inputs.hpp"

namespace nonstat::bench {
namespace {

void ignore(const Notice& /*notice*/) {}

class KeptInputs : public FileInputs {
 public:
  using FileInputs::FileInputs;

  Panel panel(const Arguments& arguments, const PanelNeeds& needs) override {
    if (!panel_) panel_ = FileInputs::panel(arguments, needs);
    return *panel_;
  }
  Table table(const Arguments& arguments, std::string_view option) override {
    if (!table_) table_ = FileInputs::table(arguments, option);
    return *table_;
  }

 private:
  std::optional<Panel> panel_;
  std::optional<Table> table_;
};

Call command_call(std::istream& words, const std::shared_ptr<Inputs>& inputs) {
  std::string word;
  words >> word;
  const Command& command = *std::ranges::find(commands(), word, &Command::name);
  Arguments arguments;
  while (words >> word) arguments.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  return [&command, arguments, inputs] {
    const auto emit = [](Document&& document) {
      if (!document.failure.empty()) throw std::runtime_error(document.failure);
    };
    Run run{.arguments = arguments, .inputs = *inputs, .execution = {1}, .emit = emit, .notify = ignore};
    run_command(command, run);
    return 0.0;
  };
}

Call parse_call(std::istream& words, const std::string& path) {
  const auto file = std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
  std::string name;
  words >> name;
  if (name == "command") return command_call(words, std::make_shared<KeptInputs>(file, ignore));
  if (name == "read") return command_call(words, std::make_shared<FileInputs>(file, ignore));
  std::size_t states = 0;
  words >> states;
  return library_call(name, FileInputs(file, ignore).table({}, ""), states);
}

void serve() {
  std::string path;
  Call call;
  double answer = 0;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string verb, object;
    words >> verb >> object;
    if (verb == "load") {
      path = object;
      call = nullptr;
    } else if (verb == "repeat") {
      if (!call) call = parse_call(words, path);
      for (int count = std::stoi(object); count > 0; --count) answer = call();
    } else if (verb == "write") {
      std::ofstream(object) << fmt::format("{}\n", answer);
    } else if (verb == "echo") {
      std::cout << "@done\n" << std::flush;
    }
  }
}

}  // namespace
}  // namespace nonstat::bench

int main() {
  try {
    nonstat::bench::serve();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
