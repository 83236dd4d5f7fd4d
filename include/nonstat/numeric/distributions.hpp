#pragma once

/// Distribution functions. An `_upper` function is the upper tail, accurate where it is tiny.
namespace nonstat {

[[nodiscard]] double normal_cdf(double x);
[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double chi_squared_upper(double x, double df);
[[nodiscard]] double chi_squared_quantile(double probability, double df);
[[nodiscard]] double student_cdf(double x, double df);
[[nodiscard]] double student_quantile(double probability, double df);
[[nodiscard]] double fisher_upper(double x, double df1, double df2);

/// log Γ(x) for x > 0. Unlike std::lgamma it writes no global, so threads may call it.
[[nodiscard]] double log_gamma(double x);

}  // namespace nonstat
