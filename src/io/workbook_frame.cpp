// Chooses a sheet of a workbook, and reads it into a frame.
#include <fmt/core.h>

#include <exception>

#include "io/cells.hpp"
#include "io/column_names.hpp"
#include "io/sheet_rows.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

/// How much a sheet looks like data, by the cells near its top.
enum class Content { nothing, notes, data };

Content content_of(Workbook& book, const Sheet& sheet) {
  constexpr std::uint32_t rows_tried = 1000;
  SheetRows rows(book, sheet);
  Content content = Content::nothing;
  std::ptrdiff_t rows_with_data = 0;
  for (Row row; rows.next(row) && row.line < rows_tried;) {
    const auto cells = std::ranges::count_if(row.cells, resembles_data);
    rows_with_data += cells > 0 ? 1 : 0;
    if (rows_with_data == 2 || cells >= 5) return Content::data;
    if (!row.cells.empty()) content = Content::notes;
  }
  return content;
}

std::string names_of(const std::vector<Sheet>& sheets) {
  std::string names;
  for (const auto& sheet : sheets) (names += names.empty() ? "" : ", ") += quote(sheet.name);
  return names;
}

Sheet named_sheet(const std::vector<Sheet>& sheets, const std::string& wanted) {
  if (const auto found = ColumnNames::of(sheets).find(wanted)) return sheets[*found];
  throw InputError(fmt::format("`--sheet` has {}, but the sheets are {}", quote(wanted), names_of(sheets)));
}

/// The one visible sheet with data, or else the first with any cells. A hidden sheet is read only by name.
Sheet only_sheet(Workbook& book) {
  if (book.sheets.size() == 1) return book.sheets[0];
  const auto holding = [&](Content content, bool hidden) {
    std::vector<Sheet> found;
    for (const auto& sheet : book.sheets) {
      if (sheet.hidden == hidden && content_of(book, sheet) == content) found.push_back(sheet);
    }
    return found;
  };
  auto found = holding(Content::data, false);
  if (found.size() > 1)
    throw InputError(fmt::format("sheets {} hold data; choose one with `--sheet`", names_of(found)));
  if (!found.empty()) return found[0];
  if (found = holding(Content::data, true); !found.empty()) {
    throw InputError(
        fmt::format("the only sheets with data are hidden: {}; choose one with `--sheet`", names_of(found)));
  }
  found = holding(Content::notes, false);
  if (found.empty()) throw InputError(fmt::format("the sheets {} hold no cells", names_of(book.sheets)));
  return found[0];
}

/// Merges are listed after the cells. So a sheet is read as if it had none, and once more if that was wrong.
Frame read_sheet(Workbook& book, const Sheet& sheet, const ReadOptions& options) {
  Hindsight found;
  {
    SheetRows rows(book, sheet);
    Frame frame;
    std::exception_ptr refusal;
    try {
      frame = build_frame(rows, options, 0);
    } catch (const InputError&) {
      refusal = std::current_exception();
    }
    found = rows.finish();
    const auto reaches_data = [&](const auto& merge) { return refusal || merge.bottom >= frame.lines[0]; };
    if (found.uncalculated.empty() && std::ranges::none_of(found.merges, reaches_data)) {
      if (refusal) std::rethrow_exception(refusal);
      return frame;
    }
  }
  book.archive.forget_spending();
  SheetRows rows(book, sheet, std::move(found));
  return build_frame(rows, options, 0);
}

}  // namespace

Frame read_workbook(std::string_view bytes, const ReadOptions& options) {
  Workbook book(bytes);
  const Sheet sheet = options.sheet ? named_sheet(book.sheets, *options.sheet) : only_sheet(book);
  if (sheet.part.empty()) {
    throw InputError(fmt::format("sheet {} has no cells; choose another with `--sheet`", quote(sheet.name)));
  }
  if (!book.archive.has(sheet.part)) refuse_damaged(fmt::format("sheet {} is absent", quote(sheet.name)));
  Frame frame = read_sheet(book, sheet, options);
  auto& said = book.sheets.size() > 1 && !options.sheet ? frame.assumptions : frame.details;
  said.emplace(said.begin(), "sheet", "took sheet " + quote(sheet.name));
  return frame;
}

}  // namespace nonstat::inline io_detail
