#pragma once
#include <functional>
#include <span>
#include <vector>

#include "nonstat/numeric/random.hpp"

namespace nonstat {

struct MonteCarloOptions {
  std::size_t draws = 100'000;
  double least_effective_size = 100;
  std::uint64_t seed = default_seed;
};

/// One entry for each unknown.
struct ConditionalMean {
  std::vector<double> mean;
  std::vector<double> variance;   ///< Of the unknown, given the data.
  std::vector<double> std_error;  ///< Of the mean, from sampling.
  double effective_size;          ///< 1 / the sum of the squared weights.
};

/// E[x | y] by Bayes' rule: draws from the prior, weighted by `log_likelihood`, log p(y | x) up to a constant.
/// Throws InputError if the weights have collapsed onto too few draws.
[[nodiscard]] ConditionalMean conditional_mean(const std::function<std::vector<double>(Random&)>& draw_prior,
                                               const std::function<double(std::span<const double>)>& log_likelihood,
                                               const MonteCarloOptions& options = {});

}  // namespace nonstat
