#pragma once
#include <optional>
#include <vector>

#include "model/arima/search.hpp"
#include "nonstat/workflow/forecaster.hpp"

/// The kinds of member in the combined forecast. The weights of each list add up to 1.
namespace nonstat::inline workflow_detail {

/// Searches the orders under one set of differences, for one view after another. The first view is searched in full,
/// and the others refit its best models.
class SharedSearch {
 public:
  SharedSearch(const ArimaOrder& frame, const SearchRules& rules) : frame_(frame), rules_(rules) {}

  /// The best few models, weighted by AICc. Empty if the history is too short for the differences.
  [[nodiscard]] std::vector<Member> members(const History& history);

 private:
  ArimaOrder frame_;
  SearchRules rules_;
  std::optional<ArimaSearch> scout_;
};

/// ARIMA(0,1,1) with half the slope of the least-squares line as its drift: the Theta method (Assimakopoulos and
/// Nikolopoulos 2000; Hyndman and Billah 2003).
[[nodiscard]] std::vector<Member> halved_drift(const History& history);

}  // namespace nonstat::inline workflow_detail
