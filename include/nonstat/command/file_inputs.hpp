#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/command/command.hpp"
#include "nonstat/io/panel.hpp"
#include "nonstat/io/reader.hpp"

namespace nonstat {

/// The common options, checked. A front end that holds a Frame calls make_panel(frame, panel_options(...)).
[[nodiscard]] PanelOptions panel_options(const Arguments& arguments, const PanelNeeds& needs = {});
[[nodiscard]] ReadOptions read_options(const Arguments& arguments);

/// Inputs from files: the main one at `path`, and others at the paths that options give.
class FileInputs : public Inputs {
 public:
  /// `notify` takes the notices from reading a table, which cannot carry them as a panel does.
  FileInputs(std::optional<std::string> path, std::function<void(const Notice&)> notify);

  Panel panel(const Arguments& arguments, const PanelNeeds& needs) override;
  Table table(const Arguments& arguments, std::string_view option) override;
  [[nodiscard]] bool given() const override { return path_.has_value(); }
  [[nodiscard]] std::vector<std::string> paths() const override { return paths_; }

  [[nodiscard]] std::size_t series_read() const { return series_read_; }

 private:
  [[nodiscard]] const std::string& main_path() const;

  std::optional<std::string> path_;
  std::function<void(const Notice&)> notify_;
  std::vector<std::string> paths_;
  std::size_t series_read_ = 0;
};

}  // namespace nonstat
