#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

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

Outcome run(std::string_view name, const nb::dict& options, const nb::dict& lists, const nb::dict& tables,
            std::optional<std::string> path, std::optional<std::string> models, Keep keep, const nb::callable& tick) {
  Outcome outcome{.command = &command_named(name)};
  Arguments arguments;
  for (const auto [option, text] : options) arguments.set(nb::cast<std::string>(option), nb::cast<std::string>(text));
  for (const auto [option, items] : lists)
    arguments.set_list(nb::cast<std::string>(option), nb::cast<std::vector<std::string>>(items));
  FrameInputs::Frames frames;
  for (const auto [option, columns] : tables) {
    frames[nb::cast<std::string>(option)] = view_columns(nb::cast<nb::list>(columns));
  }

  const nb::gil_scoped_release others_may_run;
  const auto notify = [&](const Notice& notice) {
    outcome.notices.emplace_back(notice).sentence = spell_as_keywords(notice.sentence);
  };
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
  const Execution execution{.threads = arguments.integer("threads", 1, most_threads), .progress = ticking(tick)};
  Run job{.arguments = std::move(arguments),
          .inputs = inputs,
          .execution = execution,
          .wants_evidence = keep != Keep::table && can_plot(name),
          .emit = emit,
          .notify = notify,
          .spell = spell_as_keywords};
  if (keep == Keep::models) job.keep_models = [&](LazyText text) { outcome.models = std::move(text.make); };
  run_command(*outcome.command, job);
  return outcome;
}

/// (id, sentence, code), with the id "" for what belongs to no one series and the code None for a failure.
nb::list messages(const Outcome& outcome) {
  nb::list result;
  const auto add = [&](const std::string& id, const Notices& notices) {
    for (const Notice& notice : notices)
      result.append(nb::make_tuple(to_text(id), to_text(notice.sentence), notice.code));
  };
  add("", outcome.notices);
  for (const Document& document : outcome.documents) {
    add(document.id, document.notices);
    if (!document.failure.empty())
      result.append(nb::make_tuple(to_text(document.id), to_text(document.failure), nb::none()));
  }
  return result;
}

/// Every notice as a dict. What is not known of its place is None.
nb::list notice_records(const Outcome& outcome) {
  nb::list result;
  const auto known = [](const std::string& text) { return text.empty() ? nb::none() : nb::object(to_text(text)); };
  const auto add = [&](const std::string& id, const Notices& notices) {
    for (const auto& [code, sentence, values, place] : notices) {
      nb::dict named;
      for (const auto& [name, value] : values) {
        const auto* number = std::get_if<double>(&value);
        named[name.c_str()] = number != nullptr ? nb::cast(*number) : to_text(std::get<std::string>(value));
      }
      nb::dict record;
      record["code"] = code;
      record["sentence"] = to_text(sentence);
      record["series"] = known(id);
      record["time"] = known(place.time);
      record["line"] = place.line > 0 ? nb::cast(place.line) : nb::none();
      record["column"] = known(place.column);
      record["values"] = named;
      result.append(record);
    }
  };
  add("", outcome.notices);
  for (const Document& document : outcome.documents) add(document.id, document.notices);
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
  nb::dict result;
  result["summary"] = command.summary;
  result["input"] = command.input == InputKind::series  ? "series"
                    : command.input == InputKind::table ? "table"
                                                        : "none";
  result["input_optional"] = command.input_optional;
  result["subject"] = command.subject ? std::vector{*command.subject} : std::vector<Option>();
  result["options"] = std::vector(command.options);
  result["common_options"] = common_options(command);
  return result;
}

}  // namespace

void bind_commands(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError, to_text(spell_as_keywords(error.what())).ptr());
    }
  });
  nb::enum_<OptionKind>(module, "OptionKind")
      .value("flag", OptionKind::flag)
      .value("boolean", OptionKind::boolean)
      .value("integer", OptionKind::integer)
      .value("number", OptionKind::number)
      .value("choice", OptionKind::choice)
      .value("text", OptionKind::text)
      .value("label", OptionKind::label)
      .value("column", OptionKind::column)
      .value("time", OptionKind::time)
      .value("pair", OptionKind::pair)
      .value("table", OptionKind::table)
      .value("model", OptionKind::model)
      .value("output", OptionKind::output);
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("kind", &Option::kind)
      .def_ro("words", &Option::words)
      .def_ro("is_list", &Option::is_list)
      .def_prop_ro("keyword", [](const Option& option) { return keyword_of(option.name); })
      .def_prop_ro("takes", &Option::takes)
      .def_prop_ro("help", [](const Option& option) { return spell_as_keywords(option.help()); });

  nb::enum_<Keep>(module, "Keep")
      .value("table", Keep::table)
      .value("documents", Keep::documents)
      .value("models", Keep::models);
  nb::class_<Outcome>(module, "Outcome")
      .def("__len__", [](const Outcome& outcome) { return outcome.documents.size(); })
      .def("columns", [](const Outcome& outcome) { return main_columns(outcome.documents); })
      .def("fields", fields_by_series)
      .def("messages", messages)
      .def("notices", notice_records)
      .def("text", readable_text)
      .def("svg", picture)
      .def("models", [](const Outcome& outcome) { return outcome.models(); }, nb::call_guard<nb::gil_scoped_release>());
  module.def("run", run, "name"_a, "options"_a, "lists"_a, "tables"_a, "path"_a.none(), "models"_a.none(), "keep"_a,
             "tick"_a);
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
