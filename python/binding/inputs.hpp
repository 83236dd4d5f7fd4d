#pragma once
#include <map>

#include "arrays.hpp"
#include "nonstat/command/file_inputs.hpp"

namespace nonstat::python {

/// Views a list of columns, which must outlive the frame. Each is one of
///   (name, "numbers", float64 values);
///   (name, "texts", a word for each run of rows, int64 run lengths);
///   (name, "instants", int64 microseconds, the zone or "", int32 offsets or none).
[[nodiscard]] Frame view_columns(const nb::list& columns);

/// Frames by the option that they stand for, with "" for the main one. What has no frame is read from its file.
class FrameInputs : public FileInputs {
 public:
  using Frames = std::map<std::string, Frame, std::less<>>;

  FrameInputs(Frames frames, std::optional<std::string> path, std::optional<std::string> models,
              const std::function<void(const Notice&)>& notify)
      : FileInputs(std::move(path), notify), frames_(std::move(frames)), models_(std::move(models)), notify_(notify) {}

  Panel panel(const Arguments& arguments, const PanelNeeds& needs) override;
  Table table(const Arguments& arguments, std::string_view option) override;
  [[nodiscard]] bool given() const override { return frames_.contains("") || FileInputs::given(); }
  [[nodiscard]] std::optional<std::string_view> saved_models() const override { return models_; }

 private:
  Frames frames_;
  std::optional<std::string> models_;
  std::function<void(const Notice&)> notify_;
};

}  // namespace nonstat::python
