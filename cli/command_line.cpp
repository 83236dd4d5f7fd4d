#include "command_line.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "nonstat/numeric/error.hpp"

namespace nonstat::cli {
namespace {

constexpr std::size_t help_indent = 32;

std::string overview() {
  std::string text =
      "Analyse and forecast time series that do not sit still.\n\nUsage: nonstat COMMAND FILE [options]\n\nCommands:\n";
  for (const auto& command : commands()) text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  return text +
         "\nExamples:\n"
         "  nonstat analyze examples/air_passengers.csv\n"
         "  nonstat forecast examples/air_passengers.csv --horizon 12 --output forecast.csv\n"
         "\nFILE is delimited text or an xlsx workbook; - is standard input.\n"
         "nonstat COMMAND --help lists a command's options, and nonstat --version prints the version.\n"
         "Exit status: 0 done, 1 input refused, 2 usage, 3 some series failed and the others were written.\n";
}

const Command& find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  std::string names;
  for (const auto& command : commands()) names += (names.empty() ? "" : ", ") + command.name;
  throw UsageError(fmt::format("there is no command \"{}\"; give one of {}", name, names));
}

/// CLI11 indents the lines of a description but does not break them.
std::string wrapped(std::string text) {
  constexpr std::size_t width = 100 - help_indent;
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

void add_options(CLI::App& app, const std::vector<Option>& options, const std::string& group, Arguments& arguments) {
  for (const auto& option : options) {
    const auto store = [&arguments, name = option.name](const std::string& value) { arguments.set(name, value); };
    const std::string name = "--" + option.name;
    const std::string help = wrapped(spell_as_flags(option.help()));
    CLI::Option* added = option.kind == OptionKind::flag
                             ? app.add_flag_callback(
                                   name, [store] { store("yes"); }, help)
                             : app.add_option_function<std::string>(name, store, help)->type_name(option.takes());
    added->group(group);
  }
}

void describe(CLI::App& app, Request& request) {
  const Command& command = *request.command;
  app.get_formatter()->column_width(help_indent);
  app.get_formatter()->label("REQUIRED", "");
  app.get_formatter()->label("Positionals", "Arguments");
  if (const auto& subject = command.subject) {
    const auto store = [&](const std::string& word) { request.arguments.set(subject->name, word); };
    app.add_option_function<std::string>(subject->name, store, wrapped(subject->help()))->type_name("")->required();
  }
  if (command.input != InputKind::none) {
    const auto store = [&](const std::string& path) { request.file = path; };
    app.add_option_function<std::string>("FILE", store, "Delimited text or an xlsx workbook; - is standard input")
        ->type_name("")
        ->required(!command.input_optional);
  }
  add_options(app, command.options, "Options", request.arguments);
  add_options(app, common_options(command), "Common options", request.arguments);
  add_options(app,
              {Option::choice("format", {"table", "csv", "json"},
                              "Default: by the extension of --output, a table on a terminal, else CSV"),
               Option::output("output", "PATH", "Write the results to this file, whole or not at all")},
              "Common options", request.arguments);
  std::string examples = "Examples:";
  for (const auto& example : command.examples) examples += "\n  " + example;
  app.footer(examples);
}

}  // namespace

std::optional<Request> parse_command_line(int argc, const char* const* argv) {
  if (argc < 2) {
    fmt::print(stderr, "{}\n", overview());
    throw UsageError("give a command");
  }
  const std::string_view first = argv[1];
  const bool wants_help = first == "--help" || first == "-h" || first == "help";
  if (first == "--version" || (wants_help && argc == 2)) {
    fmt::print("{}", wants_help ? overview() : "nonstat " NONSTAT_VERSION "\n");
    return std::nullopt;
  }
  // Only the named command's parser is built, which keeps the start quick.
  Request request{&find_command(wants_help ? argv[2] : first)};
  CLI::App app(request.command->summary, "nonstat " + request.command->name);
  describe(app, request);
  try {
    if (wants_help) throw CLI::CallForHelp();
    app.parse(argc - 1, argv + 1);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see nonstat {} --help", error.what(), request.command->name));
  }
  check_arguments(*request.command, request.arguments);
  return request;
}

}  // namespace nonstat::cli
