#include "nonstat/numeric/lanes.hpp"

#include <algorithm>
#include <atomic>

namespace nonstat {
namespace {

std::atomic<int> width_limit = 8;

int processor_width() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 8;
  if (__builtin_cpu_supports("avx2")) return 4;
#endif
  return 2;
}

}  // namespace

int lane_width() { return std::min(processor_width(), width_limit.load(std::memory_order_relaxed)); }

void limit_lane_width(int width) { width_limit = std::max(2, width); }

}  // namespace nonstat
