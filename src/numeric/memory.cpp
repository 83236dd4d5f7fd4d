#include "nonstat/numeric/memory.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace nonstat {
namespace {

/// glibc keeps no more freed memory than twice the largest block that it has seen freed, unless the program sets a
/// threshold (mallopt(3)). Faulting the rest in again can take longer than the work on it, so it is shown one block.
[[maybe_unused]] const bool keeps_freed_memory = [] {
  void* volatile block = ::operator new(16 << 20, std::nothrow);
  ::operator delete(block);
  return true;
}();

}  // namespace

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
