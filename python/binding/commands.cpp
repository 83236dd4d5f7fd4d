#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <chrono>

#include "documents.hpp"
#include "inputs.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/io/writer.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/report/plot.hpp"

namespace nonstat::python {
namespace {

using namespace nb::literals;

/// What the caller will use, and so what a run keeps.
enum class Keep { table, documents, models };

/// All that a run gave.
struct Outcome {
  const Command* command;
  std::vector<Document> documents;
  Notices notices;
  std::function<std::string()> models;
};

const Command& command_named(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found == commands().end()) throw UsageError("there is no command " + std::string(name));
  return *found;
}

/// Calls `tick` ten times a second. Running Python code is also what lets a pending Ctrl-C raise.
auto ticking(nb::handle tick) {
  using Clock = std::chrono::steady_clock;
  constexpr auto interval = std::chrono::milliseconds(100);
  return [tick, interval, next = Clock::now() + interval](std::size_t done, std::size_t total) mutable {
    if (Clock::now() < next) return;
    const nb::gil_scoped_acquire python;
    tick(done, total);
    next = Clock::now() + interval;
  };
}

Outcome run(std::string_view name, const nb::dict& options, const nb::dict& tables, std::optional<std::string> path,
            std::optional<std::string> models, Keep keep, const nb::callable& tick) {
  Outcome outcome{.command = &command_named(name)};
  Arguments arguments;
  for (const auto [option, text] : options) arguments.set(nb::cast<std::string>(option), nb::cast<std::string>(text));
  FrameInputs::Frames frames;
  for (const auto [option, columns] : tables) {
    frames[nb::cast<std::string>(option)] = view_columns(nb::cast<nb::list>(columns));
  }

  const nb::gil_scoped_release others_may_run;
  const auto notify = [&](const std::string& notice) { outcome.notices.push_back(notice); };
  std::size_t results = 0;
  const auto emit = [&](Document&& document) {
    if (document.failure.empty() && ++results > most_plotted_series) {
      document.evidence.clear();
      document.later_evidence = nullptr;
    }
    if (keep == Keep::table && !document.main_table.empty()) {
      const auto main = std::ranges::find(document.fields, document.main_table, &Field::name);
      if (main != document.fields.end()) {
        Record kept;
        kept.push_back(std::move(*main));
        document.fields = std::move(kept);
      }
    }
    outcome.documents.push_back(std::move(document));
  };
  FrameInputs inputs(std::move(frames), std::move(path), std::move(models), notify);
  const Execution execution{.threads = arguments.integer("threads", 1, 4096), .progress = ticking(tick)};
  Run job{.arguments = std::move(arguments),
          .inputs = inputs,
          .execution = execution,
          .wants_evidence = keep != Keep::table && can_plot(name),
          .emit = emit,
          .notify = notify};
  if (keep == Keep::models) job.keep_models = [&](LazyText text) { outcome.models = std::move(text.make); };
  run_command(*outcome.command, job);
  return outcome;
}

/// (id, text, whether it is a failure), with the id "" for what belongs to no one series.
nb::list messages(const Outcome& outcome) {
  nb::list result;
  for (const auto& notice : outcome.notices) result.append(nb::make_tuple("", to_text(notice), false));
  for (const Document& document : outcome.documents) {
    const auto add = [&](const std::string& text, bool failed) {
      result.append(nb::make_tuple(to_text(document.id), to_text(text), failed));
    };
    for (const auto& notice : document.notices) add(notice, false);
    if (!document.failure.empty()) add(document.failure, true);
  }
  return result;
}

std::vector<Document> first_results(const Outcome& outcome) {
  std::vector<Document> shown;
  for (const Document& document : outcome.documents) {
    if (document.failure.empty() && shown.size() < most_plotted_series) shown.push_back(document);
  }
  return shown;
}

nb::str readable_text(const Outcome& outcome) {
  std::string text;
  const auto writer = text_writer([&](std::string_view more) { text += more; });
  for (const Document& document : first_results(outcome)) writer->write(document);
  writer->finish();
  return to_text(text);
}

nb::object picture(const Outcome& outcome) {
  const std::string& name = outcome.command->name;
  return can_plot(name) ? nb::object(to_text(plot_svg(name, first_results(outcome)))) : nb::none();
}

nb::dict fields_by_series(const Outcome& outcome, const nb::callable& make_table) {
  nb::dict result;
  for (const Document& document : outcome.documents) {
    if (document.failure.empty()) result[to_text(document.id)] = to_dict(document.fields, make_table);
  }
  return result;
}

nb::dict description(std::string_view name) {
  const Command& command = command_named(name);
  const auto listed = [](const std::vector<Option>& options) {
    nb::list result;
    for (const auto& option : options) result.append(nb::make_tuple(option.name, option.value, option.help));
    return result;
  };
  nb::dict result;
  result["summary"] = command.summary;
  result["input"] = command.input == InputKind::series  ? "series"
                    : command.input == InputKind::table ? "table"
                                                        : "none";
  result["input_optional"] = command.input_optional;
  result["subject"] = command.subject ? listed({*command.subject}) : nb::list();
  result["options"] = listed(command.options);
  result["common_options"] = listed(common_options(command));
  return result;
}

}  // namespace

void bind_commands(nb::module_& module) {
  nb::enum_<Keep>(module, "Keep")
      .value("table", Keep::table)
      .value("documents", Keep::documents)
      .value("models", Keep::models);
  nb::class_<Outcome>(module, "Outcome")
      .def("__len__", [](const Outcome& outcome) { return outcome.documents.size(); })
      .def("columns", [](const Outcome& outcome) { return main_columns(outcome.documents); })
      .def("fields", fields_by_series)
      .def("messages", messages)
      .def("text", readable_text)
      .def("svg", picture)
      .def("models", [](const Outcome& outcome) { return outcome.models(); }, nb::call_guard<nb::gil_scoped_release>());
  module.def("run", run, "name"_a, "options"_a, "tables"_a, "path"_a.none(), "models"_a.none(), "keep"_a, "tick"_a);
  module.def("describe", description);
  module.def("command_names", [] {
    nb::list names;
    for (const Command& command : commands()) names.append(command.name);
    return names;
  });
  module.def("write_file", [](const std::string& path, std::string_view text) {
    OutputFile file(path, {});
    file.write(text);
    file.commit();
  });
}

}  // namespace nonstat::python
