#pragma once
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <array>
#include <cstddef>
#include <cstring>
#include <memory_resource>

#include "nonstat/numeric/lanes.hpp"

/// What a kernel needs to be written once, as a template over its number type V: `double`, or a vector of lanes.
namespace nonstat::inline numeric_detail {

using Lanes2 = double __attribute__((vector_size(16)));
using Lanes4 = double __attribute__((vector_size(32)));
using Lanes8 = double __attribute__((vector_size(64)));

template <class V>
inline constexpr int width_of = sizeof(V) / sizeof(double);  // NOLINT(bugprone-sizeof-expression): V may be double.

template <class V>
V broadcast(double x) {
  return x - V{};
}

template <class V>
V load(const double* from) {
  V lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

template <class V>
void store(double* to, V lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

/// The lanes of consecutive vectors, as one array.
template <class V>
double* scalars(V* vectors) {
  return reinterpret_cast<double*>(vectors);
}

/// Whether no lane of x is above that of `bound`. False for NaN.
template <class V>
bool all_at_most(V x, V bound) {
  for (int lane = 0; lane < width_of<V>; ++lane) {
    if (!(scalars(&x)[lane] <= scalars(&bound)[lane])) return false;
  }
  return true;
}

/// A kernel's working memory: on the stack while small, aligned for any lanes, and freed all at once.
class Arena {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the buffer would cost more than a small kernel.
  Arena() : resource_(buffer_.data(), buffer_.size()) {}

  template <class T>
  T* uninitialised(std::size_t count) {
    return static_cast<T*>(resource_.allocate(count * sizeof(T) + 1, sizeof(Lanes8)));
  }

  template <class T>
  T* zeros(std::size_t count) {
    T* memory = uninitialised<T>(count);
    std::memset(memory, 0, count * sizeof(T));
    return memory;
  }

 private:
  std::array<std::byte, 48 << 10> buffer_;
  std::pmr::monotonic_buffer_resource resource_;
};

/// Treats denormal numbers as zero while it lives. Decaying filters pass through them, at a hundredth of the speed.
class FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
#ifdef __x86_64__
  FlushDenormals() { _mm_setcsr(mode_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(mode_); }

 private:
  unsigned mode_ = _mm_getcsr();
#else
  FlushDenormals() {}
#endif
};

namespace detail {

// Flattening compiles the whole kernel for the wrapper's instruction set.
#ifdef __x86_64__
template <class Kernel>
__attribute__((target("avx512f"), flatten)) void run_avx512(Kernel& kernel) {
  kernel.template operator()<Lanes8>();
}

template <class Kernel>
__attribute__((target("avx2"), flatten)) void run_avx2(Kernel& kernel) {
  kernel.template operator()<Lanes4>();
}
#endif

template <class Kernel>
__attribute__((flatten)) void run_baseline(Kernel& kernel) {
  kernel.template operator()<Lanes2>();
}

}  // namespace detail

/// Calls `kernel.operator()<V>()` with the narrowest vector that holds `lanes`, or the widest that the processor has.
template <class Kernel>
void run_on_lanes([[maybe_unused]] int lanes, Kernel kernel) {
#ifdef __x86_64__
  const int width = lane_width();
  if (width >= 8 && lanes > 4) return detail::run_avx512(kernel);
  if (width >= 4) return detail::run_avx2(kernel);
#endif
  detail::run_baseline(kernel);
}

}  // namespace nonstat::inline numeric_detail
