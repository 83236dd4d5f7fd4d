#include "nonstat/model/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/process_options.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

constexpr int most_values = 100'000'000;

/// Draws one path. Called from several threads at once.
using Sampler = std::function<std::vector<double>(std::size_t length, Random& random)>;

Document path_document(std::vector<double> values) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw InputError("the path overflows; use smaller coefficients or a shorter length");
  }
  Document document{.main_table = "series"};
  document.fields.push_back({"series", series_table(std::move(values), Calendar())});
  return document;
}

/// Paths are named 1, 2, ... and each has its own random stream.
void emit_paths(Run& run, const Sampler& sample) {
  const int length = run.arguments.integer("length", 1, most_values).value_or(100);
  const int paths = run.arguments.integer("paths", 1, 1'000'000).value_or(1);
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

void emit_filtered(Run& run, const ArimaProcess& process) {
  if (run.arguments.has("paths")) throw UsageError("--innovations gives one path; leave out --paths");
  const auto columns = number_columns(run, "innovations");
  if (columns.size() > 1) run.notify(fmt::format("The innovations are the last column, {}.", columns.back().name));
  const auto& innovations = std::get<std::vector<double>>(columns.back().cells);
  const std::size_t length = run.arguments.integer("length", 1, most_values).value_or(innovations.size());
  if (length > innovations.size()) {
    throw InputError(
        fmt::format("length is {} but there are {} innovations; use at most that", length, innovations.size()));
  }
  for_each_series(run, {{{.id = "1"}}}, [&](const Series&, std::size_t) {
    return path_document(simulate(process, std::span(innovations).first(length)));
  });
}

void run_simulate(Run& run) {
  const ArimaProcess process = process_of(run.arguments);
  if (run.arguments.has("innovations")) return emit_filtered(run, process);
  require_stationary(process.arma);
  emit_paths(run, [&](std::size_t length, Random& random) { return simulate(process, length, random); });
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .summary = "Draw paths of white noise, a random walk or a seasonal ARIMA model",
          .examples = {"nonstat simulate --ar 0.7 --length 500", "nonstat simulate --order 0,1,0 --paths 5 --seed 7",
                       "nonstat simulate --order 0,1,1 --ma -0.4 --seasonal 0,1,1 --sma -0.6 --period 12"},
          .input = InputKind::none,
          .options = with_process_options(
              {{"length", "N", "Values in each path. Default: 100"},
               {"paths", "N", "How many paths. Default: 1"},
               {"innovations", "FILE", "Take the innovations from this file's last column, and start from zeros"}}),
          .run = run_simulate};
}

}  // namespace nonstat
