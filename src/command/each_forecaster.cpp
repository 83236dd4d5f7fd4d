#include "command/each_forecaster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>

#include "command/each_series.hpp"
#include "nonstat/io/model_file.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/workflow/update.hpp"

namespace nonstat::inline command_detail {
namespace {

/// The file of --save, opened before the work so that a bad path costs no time. Without one, the entries are made only
/// if a front end asks for them, since shortening a history and writing it out can take longer than the fit.
class ModelSaver {
 public:
  ModelSaver(const Run& run, std::size_t count) : keep_models_(run.keep_models), threads_(run.execution.threads) {
    if (keep_models_ || run.arguments.has("save")) entries_->resize(count);
    if (!run.arguments.has("save")) return;
    file_.emplace(*run.arguments.text("save"), run.inputs.paths());
  }

  void keep(std::size_t index, Forecaster forecaster) {
    if (file_) {
      (*entries_)[index] = [text = model_entry(std::move(forecaster))] { return text; };
    } else if (keep_models_) {
      (*entries_)[index] = [kept = std::move(forecaster)] { return model_entry(kept); };
    }
  }
  [[nodiscard]] bool lacks(std::size_t index) const { return !entries_->empty() && !(*entries_)[index]; }

  void write() {
    std::erase(*entries_, nullptr);
    if (entries_->empty()) return;
    const Text whole = [entries = entries_, threads = threads_] {
      std::vector<std::string> texts(entries->size());
      parallel_for(texts.size(), {threads}, [&](std::size_t i) { texts[i] = (*entries)[i](); });
      return model_file(texts);
    };
    if (file_) {
      file_->write(whole());
      file_->commit();
    }
    if (keep_models_) keep_models_({whole});
  }

 private:
  using Text = std::function<std::string()>;

  std::function<void(LazyText)> keep_models_;
  std::optional<int> threads_;
  std::optional<OutputFile> file_;
  std::shared_ptr<std::vector<Text>> entries_ = std::make_shared<std::vector<Text>>();
};

Document with_notices(Document document, const Forecaster& forecaster) {
  document.notices.insert(document.notices.begin(), forecaster.notices.begin(), forecaster.notices.end());
  return document;
}

/// The new rows of each forecaster, in their order, followed by the series that have no forecaster.
Panel new_rows(Run& run, const std::vector<Forecaster>& saved) {
  Panel rows;
  std::map<std::string, std::size_t> places;
  for (const Forecaster& forecaster : saved) {
    places[forecaster.id] = rows.series.size();
    rows.series.push_back({.id = forecaster.id});
  }
  if (!run.inputs.given()) return rows;

  Arguments arguments = run.arguments;
  std::vector<std::string> names;
  for (const Regressor& regressor : saved.front().regressors) names.push_back(regressor.name);
  if (!names.empty() && !arguments.has("regressors")) arguments.set_list("regressors", std::move(names));
  Panel given = run.inputs.panel(arguments, {.uneven_times = true, .rows_as_given = true});
  rows.notices = std::move(given.notices);
  for (Series& series : given.series) {
    if (!given.has_ids && saved.size() == 1 && given.series.size() == 1) series.id = saved.front().id;
    if (const auto found = places.find(series.id); found != places.end()) {
      rows.series[found->second] = std::move(series);
    } else {
      rows.series.push_back({.id = series.id, .problem = "the model file has no series of this name; fit it first"});
    }
  }
  return rows;
}

}  // namespace

std::vector<Forecaster> read_forecasters(const Run& run) {
  if (const auto text = run.inputs.saved_models()) return parse_model_file(*text);
  const auto path = run.arguments.text("from");
  if (!path) throw UsageError("give the saved model with `--from MODEL.json`");
  std::ifstream file(*path, std::ios::binary);
  if (!file) throw InputError(fmt::format("cannot read {}: {}", *path, std::strerror(errno)));
  std::ostringstream text;
  text << file.rdbuf();
  try {
    return parse_model_file(text.view());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", *path, error.what()));
  }
}

void for_each_fitted(Run& run, const FitOptions& options, const ForecasterJob& job) {
  const Panel panel = run.inputs.panel(run.arguments, {});
  ModelSaver saver(run, panel.series.size());
  for_each_series(run, panel, [&](const Series& series, std::size_t index) {
    Forecaster forecaster = fit(series, options);
    Document document = with_notices(job(forecaster, series), forecaster);
    saver.keep(index, std::move(forecaster));
    return document;
  });
  saver.write();
}

void for_each_saved(Run& run, OldRows old_rows, const ForecasterJob& job) {
  const auto saved = read_forecasters(run);
  ModelSaver saver(run, saved.size());
  for_each_series(run, new_rows(run, saved), [&](const Series& rows, std::size_t index) {
    Forecaster forecaster = update(saved[index], rows, {.skip_old_rows = old_rows == OldRows::skip});
    Document document = with_notices(job(forecaster, rows), forecaster);
    saver.keep(index, std::move(forecaster));
    return document;
  });
  for (std::size_t index = 0; index < saved.size(); ++index) {
    if (saver.lacks(index)) saver.keep(index, saved[index]);
  }
  saver.write();
}

}  // namespace nonstat::inline command_detail
