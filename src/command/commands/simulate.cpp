#include "nonstat/model/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_forecaster.hpp"
#include "command/each_series.hpp"
#include "command/process_options.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/workflow/forecast.hpp"

namespace nonstat {
namespace {

constexpr int most_values = 100'000'000;

const Choices<bool> has_curves{{"arima", false}, {"arfima", true}, {"local", true}};

/// Draws one path. Called from several threads at once.
using Sampler = std::function<std::vector<double>(std::size_t length, Random& random)>;

Table path_table(std::vector<double> values, std::optional<Times> times = {}) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw InputError("the path overflows; use smaller coefficients or a shorter length");
  }
  Table table = series_table(std::move(values), {});
  if (times) table.columns.front().cells = std::move(*times);
  return table;
}

Document path_document(std::vector<double> values) {
  Document document{.main_table = "series"};
  document.fields.push_back({"series", path_table(std::move(values))});
  return document;
}

int length_of(const Arguments& arguments) { return *arguments.integer("length"); }

/// Paths are named 1, 2, ... and each has its own random stream.
void emit_paths(Run& run, const Sampler& sample) {
  const int length = length_of(run.arguments);
  const int paths = *run.arguments.integer("paths");
  if (paths > most_values / length) {
    throw UsageError(
        fmt::format("{} paths of {} values are more than {} in all; ask for fewer", paths, length, most_values));
  }
  Panel panel;
  for (int path = 1; path <= paths; ++path) panel.series.push_back({.id = std::to_string(path)});
  const std::uint64_t seed = run.arguments.seed();
  for_each_series(run, panel, [&](const Series&, std::size_t index) {
    Random random(seed, index);
    return path_document(sample(length, random));
  });
}

template <class Process>
void emit_filtered(Run& run, const std::function<Process(std::size_t length)>& process) {
  if (run.arguments.has("paths")) throw UsageError("`--innovations` gives one path; leave out `--paths`");
  const auto columns = number_columns(run, "innovations");
  if (columns.size() > 1)
    run.notify({"last_column_used",
                fmt::format("The innovations are the last column, {}.", columns.back().name),
                {},
                {.column = columns.back().name}});
  const auto& innovations = std::get<std::vector<double>>(columns.back().cells);
  const std::size_t length = run.arguments.has("length") ? length_of(run.arguments) : innovations.size();
  if (length > innovations.size()) {
    throw InputError(
        fmt::format("length is {} but there are {} innovations; use at most that", length, innovations.size()));
  }
  for_each_series(run, {{{.id = "1"}}}, [&](const Series&, std::size_t) {
    return path_document(simulate(process(length), std::span(innovations).first(length)));
  });
}

/// Paths that continue each saved series.
void emit_continued(Run& run) {
  const auto saved = read_forecasters(run);
  const int paths = *run.arguments.integer("paths");
  const auto length = run.arguments.integer("length", 1, longest_horizon);
  Panel panel;
  for (const Forecaster& forecaster : saved)
    panel.series.push_back({.id = forecaster.id, .calendar = forecaster.calendar});
  // A series' job gives a field for each path, and each becomes a result of its own.
  Run by_path = run;
  by_path.emit = [&](Document&& all) {
    if (!all.failure.empty()) return run.emit(std::move(all));
    for (auto& [number, table] : all.fields) {
      Document path{.id = saved.size() > 1 ? all.id + "/" + number : number, .main_table = "series"};
      path.fields.push_back({"series", std::move(table)});
      run.emit(std::move(path));
    }
  };
  for_each_series(by_path, panel, [&](const Series& series, std::size_t i) {
    const Forecast future = forecast(
        saved[i], {.horizon = length, .levels = {}, .paths = paths, .random = Random(run.arguments.seed(), i)});
    Document all;
    for (int path = 0; path < paths; ++path) {
      const auto values = future.paths.column(path);
      all.fields.push_back(
          {std::to_string(path + 1), path_table({values.begin(), values.end()}, Times{series.calendar, future.slots})});
    }
    return all;
  });
}

void emit_local(Run& run) {
  const LocalProcess given = local_process_of(run.arguments);
  const std::function process = [&](std::size_t length) {
    return run.arguments.has("constant-variance") ? with_constant_variance(given, length) : given;
  };
  if (run.arguments.has("innovations")) return emit_filtered(run, process);
  const LocalProcess scaled = process(length_of(run.arguments));
  scaled.require_valid();
  const ArimaProcess mean{.d = given.differences, .mean = process_of(run.arguments).mean, .sigma = 0};
  emit_paths(run, [&](std::size_t length, Random& random) {
    auto path = simulate(scaled, length, random);
    std::ranges::transform(path, simulate(mean, path), path.begin(), std::plus());
    return path;
  });
}

void run_simulate(Run& run) {
  const Arguments& arguments = run.arguments;
  if (arguments.has("from")) {
    for (const Option& option :
         with_process_options({{"method"}, {"d"}, {"curves"}, {"constant-variance"}, {"innovations"}})) {
      if (arguments.has(option.name))
        throw UsageError(fmt::format("`--from` fixes the model; leave out `--{}`", option.name));
    }
    return emit_continued(run);
  }
  const bool local = arguments.has("d") || arguments.has("curves") || arguments.has("constant-variance");
  const auto named = arguments.choice("method", has_curves);
  if (local && named == false)
    throw UsageError("`--d`, `--curves` and `--constant-variance` need `--method arfima` or local");
  if (named.value_or(local)) return emit_local(run);
  ArimaProcess process = process_of(arguments);
  if (arguments.has("innovations")) return emit_filtered<ArimaProcess>(run, [&](std::size_t) { return process; });
  require_stationary(process.arma);
  emit_paths(run, [&](std::size_t length, Random& random) { return simulate(process, length, random); });
}

}  // namespace

Command simulate_command() {
  return {
      .name = "simulate",
      .summary = "Draw paths of white noise, a random walk, or an ARIMA, ARFIMA, local or saved model",
      .examples = {"nonstat simulate --ar 0.7 --length 500", "nonstat simulate --order 0,1,0 --paths 5 --seed 7",
                   "nonstat simulate --order 0,1,1 --ma -0.4 --seasonal 0,1,1 --sma -0.6 --period 12",
                   "nonstat simulate --method arfima --d 0.3 --length 2000",
                   "nonstat simulate --method local --curves ma1:0.5:-1 --constant-variance --length 1000"},
      .input = InputKind::none,
      .options = with_process_options(
          {Option::choice("method", has_curves, "Default: what the other options imply"),
           Option::number("d", "The memory parameter, within 0.499 of zero"),
           Option::of(OptionKind::pair, "curves",
                      "Parameters as polynomials in u = t/n: a name, then the coefficients of 1, u, ...")
               .list()
               .shown_as("ma1:0.5:-1,..."),
           Option::flag("constant-variance",
                        "Scale the innovations so that the series has the variance sigma² throughout"),
           Option::of(OptionKind::model, "from", "Continue the series of a saved model"),
           Option::integer("length", 1, most_values, "Values in each path").by_default("100"),
           Option::integer("paths", 1, 1'000'000, "How many paths").by_default("1"),
           Option::table("innovations", "Take the innovations from this file's last column, and start from zeros")}),
      .run = run_simulate};
}

}  // namespace nonstat
