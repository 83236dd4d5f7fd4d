#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "io/absent_rows.hpp"
#include "io/placement.hpp"
#include "io/roles.hpp"

namespace nonstat::inline io_detail {

/// Puts the values and the regressors of placed rows into their series: combined where rows share a slot, and with
/// gaps or zeros where a slot has none.
class SeriesFiller {
 public:
  SeriesFiller(const Frame& frame, const Roles& roles, const PanelOptions& options, Placer& placer, Remarks& remarks)
      : frame_(frame), roles_(roles), options_(options), placer_(placer), remarks_(remarks) {}

  /// Whether a time without a row is zero, in the series of this column that has these rows.
  [[nodiscard]] bool absent_is_zero(const NumberColumn& column, std::span<const std::uint32_t> rows);
  /// `placement` must be the placer's last. Throws InputError.
  void fill(Series& series, const NumberColumn& column, const Placement& placement);

 private:
  /// What all the series of one column show together.
  struct Log {
    bool omits_zeros = false;
    bool small = false;
    std::optional<std::vector<std::int64_t>> times;
    std::optional<PartialEnds> partial;
  };
  struct Span {
    std::int64_t first, last;
  };

  Log& log_of(const NumberColumn& column);
  const std::vector<std::int64_t>& times_of(const NumberColumn& column);
  void gather(const NumberColumn& column, const Placement& placement, const std::string& id);
  [[nodiscard]] std::vector<double> spread(std::span<const std::int64_t> slots, Span span) const;
  [[nodiscard]] bool fill_coarser(Series& series, const NumberColumn& column, const Placement& placement);
  [[nodiscard]] Span without_partial_sums(Span span, const NumberColumn& column, const Placement& placement,
                                          bool runs_on, const std::string& id);
  void fill_absent(Series& series, std::span<const std::int64_t> slots, std::int64_t first);

  const Frame& frame_;
  const Roles& roles_;
  const PanelOptions& options_;
  Placer& placer_;
  Remarks& remarks_;
  std::map<std::size_t, Log> logs_;
  std::vector<double> cells_;  ///< Of the column in hand, in the order of the rows.
};

}  // namespace nonstat::inline io_detail
