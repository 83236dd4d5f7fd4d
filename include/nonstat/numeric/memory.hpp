#pragma once
#include <cstddef>
#include <vector>

namespace nonstat {

/// Asks for huge pages under a large array that has not been written yet. Faulting in small ones takes longer than
/// most passes over the array.
void expect_full_use(void* memory, std::size_t bytes);

/// n copies of `value`, on huge pages if they are many.
[[nodiscard]] std::vector<double> filled(std::size_t n, double value = 0);

}  // namespace nonstat
