#pragma once
#include <cstddef>
#include <span>

namespace nonstat {

/// Slots begin to end - 1 of a series.
struct Window {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] std::span<const double> of(std::span<const double> series) const {
    return series.subspan(begin, size());
  }
};

/// Window `index` of `count`, from 0. It ends at floor((index + 1) n / count), so no point is lost.
[[nodiscard]] inline Window nth_window(std::size_t n, std::size_t count, std::size_t index) {
  return {index * n / count, (index + 1) * n / count};
}

}  // namespace nonstat
