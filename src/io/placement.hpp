#pragma once
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/grid.hpp"

namespace nonstat {

/// What was assumed for single series. The notice has the first remark of each kind, and the details have all.
class Remarks {
 public:
  enum Kind { block, repeated_hour, snapped, stand_in, combined, partial };

  void add(Kind kind, const std::string& id, const std::string& remark);
  void report(bool with_ids, Notices& assumptions, Notices& details) const;

 private:
  std::map<Kind, std::vector<std::pair<std::string, std::string>>> remarks_;
};

/// The rows of one series in order of time, and the slot of each. Rows that share a slot are to be aggregated.
struct Placement {
  std::vector<std::uint32_t> rows;
  std::vector<std::int64_t> slots;
  Calendar calendar;
};

/// Puts the rows of one series after another on their calendars.
class Placer {
 public:
  Placer(const Frame& frame, std::vector<std::size_t> columns, TimeColumn times, const PanelOptions& options,
         Remarks& remarks)
      : frame_(frame), columns_(std::move(columns)), times_(std::move(times)), options_(options), remarks_(remarks) {}

  [[nodiscard]] const TimeColumn& times() const { return times_; }
  /// Sorts `placement.rows`, drops those of other blocks and fills in the rest. Throws InputError.
  /// The first grid that is found becomes the hint for later series, so the longest should come first.
  void place(Placement& placement, const std::string& id);
  /// Counts slots without a row against the limit for the whole input.
  void spend_absent_slots(std::int64_t count, std::size_t columns);

 private:
  [[nodiscard]] std::string shown(std::size_t row) const;
  void keep_one_block(std::vector<std::uint32_t>& rows, const std::string& id);
  std::optional<Grid> find_slots(std::vector<std::int64_t>& slots);
  void sort_by_time(std::vector<std::uint32_t>& rows);
  std::vector<OffsetChange> settle_offsets(std::vector<std::uint32_t>& rows);
  void refuse_duplicates(std::span<const std::uint32_t> rows, const std::string& id);
  [[nodiscard]] std::string objection(const Placement& placement) const;
  [[nodiscard]] Calendar calendar_of(const Grid& grid, std::vector<OffsetChange> offsets) const;
  void remark_on_resampling(const Placement& placement, const std::string& id);
  void place_unevenly(Placement& placement, std::vector<OffsetChange> offsets);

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
  } last_;
  std::int64_t absent_slots_ = 0;
};

}  // namespace nonstat
