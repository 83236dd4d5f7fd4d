#include "nonstat/series/fill.hpp"

#include <cmath>

namespace nonstat {

void fill_linearly(std::span<double> values) {
  const std::size_t n = values.size();
  for (std::size_t begin = 0; begin < n; ++begin) {
    if (!std::isnan(values[begin])) continue;
    std::size_t end = begin;
    while (end < n && std::isnan(values[end])) ++end;
    const double before = begin > 0 ? values[begin - 1] : end < n ? values[end] : 0;
    const double after = end < n ? values[end] : before;
    for (std::size_t t = begin; t < end; ++t)
      values[t] = before + (after - before) * (t + 1 - begin) / (end + 1 - begin);
    begin = end;
  }
}

}  // namespace nonstat
