#include <fmt/core.h>

#include "nonstat/command/command.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat {

void run_command(const Command& command, Run& run) {
  const auto path = run.arguments.text("plot");
  if (!path) return command.run(run);
  if (!path->ends_with(".svg"))
    throw UsageError(fmt::format("--plot has \"{}\"; plots are SVG, so end the name in .svg", *path));

  OutputFile file(*path, run.inputs.paths());
  std::vector<Document> shown;
  std::size_t results = 0;
  Run watched = run;
  watched.wants_evidence = true;
  watched.emit = [&](Document&& document) {
    if (document.failure.empty() && ++results <= most_plotted_series) shown.push_back(document);
    run.emit(std::move(document));
  };
  command.run(watched);
  if (shown.empty()) return;
  if (results > shown.size())
    run.notify(fmt::format("The plot shows the first {} of {} series.", shown.size(), results));
  file.write(plot_svg(command.name, shown));
  file.commit();
}

}  // namespace nonstat
