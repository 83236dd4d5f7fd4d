#include "nonstat/command/file_inputs.hpp"

#include <fmt/core.h>

#include "nonstat/numeric/error.hpp"

namespace nonstat {

FileInputs::FileInputs(std::optional<std::string> path, std::function<void(const Notice&)> notify)
    : path_(std::move(path)), notify_(std::move(notify)) {
  if (path_) paths_.push_back(*path_);
}

const std::string& FileInputs::main_path() const {
  if (!path_) throw UsageError("give a FILE to read, or - for standard input");
  return *path_;
}

Panel FileInputs::panel(const Arguments& arguments, const PanelNeeds& needs) {
  const PanelOptions options = panel_options(arguments, needs);
  Panel panel = make_panel(read_frame(main_path(), read_options(arguments)), options);
  series_read_ = panel.series.size();
  return panel;
}

Table FileInputs::table(const Arguments& arguments, std::string_view option) {
  const PanelOptions options = panel_options(arguments);
  Notices notices;
  Table table;
  if (option.empty()) {
    table = make_table(read_frame(main_path(), read_options(arguments)), options, notices);
  } else {
    if (!arguments.has(option)) throw UsageError(fmt::format("give `--{}` FILE", option));
    const std::string& path = paths_.emplace_back(*arguments.text(option));
    try {
      // The sheet, the header's line and the delimiter are those of the main file alone.
      table = make_table(read_frame(path, {.encoding = arguments.text("encoding"), .missing = options.missing}),
                         options, notices);
    } catch (const InputError& error) {
      throw InputError(fmt::format("`--{}` {}: {}", option, path, error.what()));
    }
    for (auto& notice : notices) notice.sentence = fmt::format("{}: {}", path, notice.sentence);
  }
  for (const auto& notice : notices) notify_(notice);
  return table;
}

}  // namespace nonstat
