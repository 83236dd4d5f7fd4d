#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/grid.hpp"
#include "io/local_clock.hpp"
#include "io/remarks.hpp"

namespace nonstat::inline io_detail {

/// The rows of one series in order of time, and the slot of each. Rows that share a slot are to be aggregated.
struct Placement {
  std::vector<std::uint32_t> rows;
  std::vector<std::int64_t> slots;
  Calendar calendar;
  std::optional<Grid> grid;  ///< Unset for uneven times, and where the rows are only counted.
  bool sparse = false;       ///< Set by the caller: most times may lack a row.
};

/// Puts the rows of one series after another on their calendars.
class Placer {
 public:
  Placer(const Frame& frame, std::vector<std::size_t> columns, TimeColumn times, const PanelOptions& options,
         Remarks& remarks)
      : frame_(frame), columns_(std::move(columns)), times_(std::move(times)), options_(options), remarks_(remarks) {}

  [[nodiscard]] const TimeColumn& times() const { return times_; }
  /// Those of the rows that were placed last.
  [[nodiscard]] std::span<const std::int64_t> ticks() const { return ticks_; }
  /// Sorts `placement.rows`, drops those of other blocks and fills in the rest. Throws InputError.
  /// The first grid that is found becomes the hint for later series, so the longest should come first.
  void place(Placement& placement, const std::string& id);
  /// Counts slots without a row against the limit for the whole input.
  void spend_absent_slots(std::int64_t count, std::size_t columns);

 private:
  [[nodiscard]] std::string shown(std::size_t row) const;
  void keep_one_block(std::vector<std::uint32_t>& rows, const std::string& id);
  void find_slots(Placement& placement);
  void refuse_misplaced(std::span<const std::uint32_t> rows) const;
  void sort_by_time(std::vector<std::uint32_t>& rows);
  void refuse_duplicates(std::span<const std::uint32_t> rows, const LocalClock& clock, const std::string& id);
  [[nodiscard]] std::string objection(const Placement& placement) const;
  [[nodiscard]] Calendar calendar_of(Grid grid, LocalClock clock) const;
  void remark_on_grid(const Placement& placement, const std::string& id);
  void remark_on_lone_end(std::span<const std::uint32_t> rows, std::span<const std::int64_t> times,
                          const std::string& id);
  void place_unevenly(Placement& placement, LocalClock clock);

  const Frame& frame_;
  std::vector<std::size_t> columns_;
  TimeColumn times_;
  const PanelOptions& options_;
  Remarks& remarks_;
  std::optional<Grid> hint_;
  std::vector<std::int64_t> ticks_;  ///< Of the series in hand.
  /// The series of a panel often have the same times, and then the same grid and slots.
  struct {
    std::vector<std::int64_t> ticks, slots;
    std::optional<Grid> grid;
    bool sparse = false;
  } last_;
  std::int64_t absent_slots_ = 0;
};

}  // namespace nonstat::inline io_detail
