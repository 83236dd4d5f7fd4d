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

/// Writes the running sums of term(0), term(1), ... Each addition to the total must wait for the last, so it is made
/// once for four terms.
template <class Term>
void write_running_sums(std::span<double> sums, Term term) {
  double total = 0;
  std::size_t i = 0;
  for (; i + 4 <= sums.size(); i += 4) {
    const double one = term(i), two = one + term(i + 1), three = two + term(i + 2), four = three + term(i + 3);
    sums[i] = total + one;
    sums[i + 1] = total + two;
    sums[i + 2] = total + three;
    sums[i + 3] = total += four;
  }
  for (; i < sums.size(); ++i) sums[i] = total += term(i);
}

inline void accumulate_in_place(std::span<double> values) {
  write_running_sums(values, [values](std::size_t i) { return values[i]; });
}

/// The sums of x[t] x[t - k] for k = 0..lags: O(n lags), or O(n log n) where that is less.
[[nodiscard]] std::vector<double> lagged_products(std::span<const double> x, int lags);

}  // namespace nonstat
