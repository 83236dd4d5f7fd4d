#include "inputs.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "nonstat/numeric/error.hpp"

namespace nonstat::python {
namespace {

/// Without conversion, so that the span points into the caller's array and not into a temporary one.
template <class T>
std::span<const T> view(nb::handle array) {
  return span_of(nb::cast<Array<T>>(array, false));
}

FrameColumn view_column(const nb::tuple& column) {
  auto name = nb::cast<std::string>(column[0]);
  const auto kind = nb::cast<std::string_view>(column[1]);
  if (kind == "numbers") return {std::move(name), view<double>(column[2])};
  if (kind == "instants") {
    return {std::move(name),
            Instants{view<std::int64_t>(column[2]), view<std::int32_t>(column[4]), nb::cast<std::string>(column[3])}};
  }
  const auto runs = nb::cast<nb::list>(column[2]);
  const auto lengths = view<std::int64_t>(column[3]);
  Words words;
  std::vector<std::uint32_t> codes;
  for (std::size_t run = 0; run < lengths.size(); ++run) {
    codes.insert(codes.end(), lengths[run], words.add(nb::cast<std::string_view>(runs[run])));
  }
  return owned_column(std::move(name), std::move(codes), std::move(words));
}

std::size_t length(const FrameColumn& column) {
  if (const auto* numbers = std::get_if<Numbers>(&column.cells)) return numbers->size();
  if (const auto* texts = std::get_if<Texts>(&column.cells)) return texts->codes.size();
  return std::get<Instants>(column.cells).micros.size();
}

}  // namespace

Frame view_columns(const nb::list& columns) {
  Frame frame;
  for (const nb::handle column : columns) {
    const std::size_t rows = length(frame.columns.emplace_back(view_column(nb::cast<nb::tuple>(column))));
    if (frame.columns.size() > 1 && rows != frame.rows) {
      throw InputError("column " + frame.title(frame.columns.size() - 1) + " has " + std::to_string(rows) +
                       " rows and the first has " + std::to_string(frame.rows) + "; give columns of one length");
    }
    frame.rows = rows;
  }
  if (frame.rows == 0) throw InputError("the data have no rows");
  return frame;
}

Panel FrameInputs::panel(const Arguments& arguments, const PanelNeeds& needs) {
  const auto frame = frames_.find("");
  if (frame == frames_.end()) return FileInputs::panel(arguments, needs);
  return make_panel(frame->second, panel_options(arguments, needs));
}

Table FrameInputs::table(const Arguments& arguments, std::string_view option) {
  const auto frame = frames_.find(option);
  if (frame == frames_.end()) return FileInputs::table(arguments, option);
  Notices notices;
  Table table = make_table(frame->second, panel_options(arguments), notices);
  for (const auto& notice : notices) notify_(notice);
  return table;
}

}  // namespace nonstat::python
