#pragma once

namespace nonstat {

/// How many doubles the kernels process at once: 8 with AVX-512, 4 with AVX2, else 2. Results never depend on it.
[[nodiscard]] int lane_width();

/// Keeps the kernels to at most `width` lanes, in all threads: for comparing instruction sets.
void limit_lane_width(int width);

}  // namespace nonstat
