#include <fmt/core.h>

#include "nonstat/command/command.hpp"
#include "nonstat/command/outputs.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat {
namespace {

void run_and_plot(const Command& command, Run run, const std::string& path) {
  if (!path.ends_with(".svg"))
    throw UsageError(fmt::format("`--plot` has \"{}\"; plots are SVG, so end the name in .svg", path));

  OutputFile file(path, run.inputs.paths());
  std::vector<Document> shown;
  std::size_t results = 0;
  run.wants_evidence = true;
  run.emit = [&, emit = std::move(run.emit)](Document&& document) {
    if (document.failure.empty() && ++results <= most_plotted_series) shown.push_back(document);
    emit(std::move(document));
  };
  command.run(run);
  if (shown.empty()) return;
  if (results > shown.size()) {
    run.notify({"plot_shortened",
                fmt::format("The plot shows the first {} of {} series.", shown.size(), results),
                {{"shown", shown.size()}, {"series", results}}});
  }
  file.write(plot_svg(command.name, shown));
  file.commit();
}

}  // namespace

void spell_options(Document& document, Spelling spell) {
  for (Notice& notice : document.notices) notice.sentence = spell(notice.sentence);
  if (!document.failure.empty()) document.failure = spell(document.failure);
}

void emit_result(Run& run, Document&& document) {
  spell_options(document, run.spell);
  run.emit(std::move(document));
}

void run_command(const Command& command, Run& run) {
  check_arguments(command, run.arguments);
  const auto plot = run.arguments.text("plot");
  plot ? run_and_plot(command, run, *plot) : command.run(run);
}

}  // namespace nonstat
