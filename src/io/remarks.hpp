#pragma once
#include <map>
#include <string>
#include <vector>

#include "nonstat/series/series.hpp"

namespace nonstat::inline io_detail {

/// What was assumed for single series. The notice has the first remark of each kind, and the details have all.
class Remarks {
 public:
  void add(const std::string& id, Notice remark);
  void report(bool with_ids, Notices& assumptions, Notices& details) const;

 private:
  std::map<std::string, std::vector<std::pair<std::string, Notice>>> remarks_;  ///< By code.
};

/// Adds all that was skipped or assumed to `notices`, as one notice.
void summarise(const Notices& assumptions, Notices& notices);

}  // namespace nonstat::inline io_detail
