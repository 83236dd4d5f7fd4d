#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "command_line.hpp"
#include "console.hpp"
#include "nonstat/command/file_inputs.hpp"
#include "nonstat/command/outputs.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/io/writer.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat::cli {
namespace {

enum Status { done = 0, refused = 1, usage = 2, partly_done = 3 };
enum class Format { table, csv, json };

void stop(int signal) {
  discard_unfinished_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGPIPE, stop);
  std::signal(SIGXFSZ, SIG_IGN);
}

Format choose_format(const Request& request, bool terminal) {
  using enum Format;
  if (const auto format =
          request.arguments.choice<Format>("format", {{"table", table}, {"csv", csv}, {"json", json}})) {
    return *format;
  }
  const std::string path = request.arguments.text("output").value_or("");
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (extension == ".json") return json;
  if (extension == ".csv") return csv;
  if (names_foreign_format(path) || extension == ".html" || extension == ".htm" || extension == ".svg") {
    throw UsageError(
        fmt::format("`--output` has \"{}\", but results are not written as {}; end the name in .csv, which "
                    "spreadsheets and data frames open, or in .json or .txt",
                    path, extension));
  }
  return terminal || request.command->prose || extension == ".txt" ? table : csv;
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    (shown += printable(text.substr(0, end))) += '\n';
  }
  return shown + printable(text);
}

TextStyle text_style(bool terminal) {
  TextStyle style{.width = prose_width()};
  if (!terminal) return style;
  const auto variable = [](const char* name) {
    return std::string_view(std::getenv(name) != nullptr ? std::getenv(name) : "");
  };
  style.colour = variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  style.chart = [style](const Document& document) { return terminal_chart(document, style.width, style.colour); };
  return style;
}

std::unique_ptr<Writer> make_writer(const Request& request, Format format, OutputFile& output, Console& console) {
  // The text writer has made the users' text printable itself, and its own colours must pass.
  TextSink sink = [&, format](std::string_view text) {
    if (!output.is_terminal()) return output.write(text);
    console.clear_progress();
    format == Format::table ? output.write(text) : output.write(printable_lines(text));
  };
  if (format == Format::csv) return csv_writer(std::move(sink));
  if (format == Format::json) return json_writer(std::move(sink), request.command->one_object);
  return text_writer(std::move(sink), text_style(output.is_terminal()));
}

/// The files that the command line names for reading: the main one, and the value of every option that takes a FILE.
std::vector<std::string> input_paths(const Request& request) {
  std::vector<std::string> paths;
  if (request.file) paths.push_back(*request.file);
  for (const auto& option : request.command->options) {
    const bool is_read = option.kind == OptionKind::table || option.kind == OptionKind::model;
    if (is_read && request.arguments.has(option.name)) paths.push_back(*request.arguments.text(option.name));
  }
  return paths;
}

Status execute(const Request& request, Console& console) {
  const auto notify = [&](const Notice& notice) { console.say("note", notice.sentence); };
  FileInputs inputs(request.file, notify);
  auto outputs = side_outputs(*request.command, request.arguments);
  // A reader that leaves early, as head does, ends the run only if there is no file to finish.
  if (!outputs.empty()) std::signal(SIGPIPE, SIG_IGN);
  outputs.push_back({request.arguments.has("output") ? "output" : "", request.arguments.text("output").value_or("-")});
  refuse_shared_outputs(outputs);
  OutputFile output(outputs.back().path, input_paths(request));
  const Format format = choose_format(request, output.is_terminal());
  const auto writer = make_writer(request, format, output, console);

  std::size_t written = 0;
  std::size_t failed = 0;
  const auto emit = [&](Document&& document) {
    const bool named = (inputs.series_read() > 1 || !document.failure.empty()) && !document.id.empty();
    const std::string lead = named ? fmt::format("series \"{}\": ", document.id) : "";
    writer->write(document);
    for (const auto& notice : document.notices) console.say("note", lead + notice.sentence);
    if (!document.failure.empty()) console.say("error", lead + document.failure);
    ++(document.failure.empty() ? written : failed);
  };
  const Execution execution{.threads = request.arguments.integer("threads"),
                            .progress = [&](std::size_t count, std::size_t total) { console.progress(count, total); }};
  Run run{.arguments = request.arguments, .inputs = inputs, .execution = execution, .emit = emit, .notify = notify};
  run.wants_evidence = format == Format::table && output.is_terminal() &&
                       (request.command->name == "forecast" || request.command->name == "analyze");
  run_command(*request.command, run);

  if (failed > 0 && written == 0) throw InputError("no series could be used");
  writer->finish();
  output.commit();
  if (failed == 0) return done;
  console.say("error", fmt::format("{} of {} series failed; the others were written", failed, failed + written));
  return partly_done;
}

Status run_program(int argc, const char* const* argv) {
  handle_signals();
  Console console;
  try {
    const auto request = parse_command_line(argc, argv);
    return request ? execute(*request, console) : done;
  } catch (const UsageError& error) {
    console.say("error", error.what());
    return usage;
  } catch (const std::bad_alloc&) {
    console.say("error", "out of memory; split the input or ask for less");
  } catch (const std::exception& error) {
    console.say("error", error.what());
  }
  return refused;
}

}  // namespace
}  // namespace nonstat::cli

int main(int argc, char** argv) { return nonstat::cli::run_program(argc, argv); }
