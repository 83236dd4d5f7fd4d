#pragma once
#include <cstddef>
#include <span>
#include <vector>

namespace nonstat {

/// The sum of term(0) to term(n - 1), in eight running sums so that the additions overlap.
template <class Term>
[[nodiscard]] double sum_of(std::size_t n, Term term) {
  using Pair [[gnu::vector_size(16)]] = double;
  Pair a{}, b{}, c{}, d{};
  std::size_t i = 0;
  for (; i + 8 <= n; i += 8) {
    a += Pair{term(i), term(i + 1)};
    b += Pair{term(i + 2), term(i + 3)};
    c += Pair{term(i + 4), term(i + 5)};
    d += Pair{term(i + 6), term(i + 7)};
  }
  const Pair all = (a + b) + (c + d);
  double total = all[0] + all[1];
  for (; i < n; ++i) total += term(i);
  return total;
}

/// The sum of a[i] b[i] over the shorter of the two.
[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);

/// Replaces the values by their running sums, about three times as fast as std::partial_sum.
void accumulate_in_place(std::span<double> values);

/// The sums of x[t] x[t - k] for k = 0..lags: O(n lags), or O(n log n) where that is less.
[[nodiscard]] std::vector<double> lagged_products(std::span<const double> x, int lags);

}  // namespace nonstat
