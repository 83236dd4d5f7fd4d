#include "nonstat/numeric/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace nonstat {

void expect_full_use(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  // It is only advice, so a refusal changes nothing.
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr)
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

std::vector<double> filled(std::size_t n, double value) {
  std::vector<double> values;
  values.reserve(n);
  expect_full_use(values.data(), n * sizeof(double));
  values.assign(n, value);
  return values;
}

}  // namespace nonstat
