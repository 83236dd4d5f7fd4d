#include "nonstat/numeric/distributions.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

namespace nonstat {
namespace {

namespace math = boost::math;
namespace policies = math::policies;

// Plain double arithmetic, with infinities and NaN passed on as values.
using Policy = policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>,
                                policies::domain_error<policies::ignore_error>>;
using Student = math::students_t_distribution<double, Policy>;

}  // namespace

double normal_cdf(double x) { return 0.5 * std::erfc(-x / std::numbers::sqrt2); }

double normal_quantile(double probability) { return -std::numbers::sqrt2 * math::erfc_inv(2 * probability, Policy()); }

double chi_squared_upper(double x, double df) {
  if (std::isnan(x)) return x;
  if (x <= 0) return 1;
  return std::isinf(x) ? 0 : math::gamma_q(df / 2, x / 2, Policy());
}

double chi_squared_quantile(double probability, double df) {
  return 2 * math::gamma_p_inv(df / 2, probability, Policy());
}

double student_cdf(double x, double df) { return math::cdf(Student(df), x); }

double student_quantile(double probability, double df) { return math::quantile(Student(df), probability); }

double fisher_upper(double x, double df1, double df2) {
  if (std::isnan(x)) return x;
  return x <= 0 ? 1 : math::ibeta(df2 / 2, df1 / 2, df2 / (df2 + df1 * x), Policy());
}

double log_gamma(double x) { return math::lgamma(x, Policy()); }

}  // namespace nonstat
