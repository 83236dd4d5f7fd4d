#include "nonstat/covariance/monte_carlo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"

namespace nonstat {

ConditionalMean conditional_mean(const std::function<std::vector<double>(Random&)>& draw_prior,
                                 const std::function<double(std::span<const double>)>& log_likelihood,
                                 const MonteCarloOptions& options) {
  // Each pass repeats the draws from the seed, so that only the weights are held.
  const auto for_each_draw = [&](auto visit) {
    Random random(options.seed);
    for (std::size_t i = 0; i < options.draws; ++i) visit(i, draw_prior(random));
  };
  std::vector<double> weights(options.draws);
  double largest = -INFINITY, total = 0, squares = 0;
  std::size_t size = 0;
  for_each_draw([&](std::size_t i, const std::vector<double>& x) {
    if (i == 0) size = x.size();
    if (x.size() != size)
      throw InputError(fmt::format("draw {} has {} values; every draw needs {}", i + 1, x.size(), size));
    weights[i] = log_likelihood(x);
    if (!(weights[i] < INFINITY)) {
      throw InputError(
          fmt::format("the log-likelihood of draw {} is {}; use -infinity for an impossible draw", i + 1, weights[i]));
    }
    largest = std::max(largest, weights[i]);
  });
  for (double& weight : weights) {
    weight = weight > -INFINITY ? std::exp(weight - largest) : 0;
    total += weight;
    squares += weight * weight;
  }
  const std::vector<double> zeros(size);
  ConditionalMean result{zeros, zeros, zeros, total > 0 ? total * total / squares : 0};
  if (result.effective_size < std::max(options.least_effective_size, 1.0)) {
    throw InputError(
        fmt::format("the weights have collapsed: {} draws count as {:.1f}, and {} are needed; use more draws, fewer "
                    "unknowns or a prior nearer the data",
                    options.draws, result.effective_size, options.least_effective_size));
  }
  for_each_draw([&](std::size_t i, const std::vector<double>& x) {
    for (std::size_t k = 0; k < size; ++k) result.mean[k] += weights[i] / total * x[k];
  });
  for_each_draw([&](std::size_t i, const std::vector<double>& x) {
    for (std::size_t k = 0; k < size; ++k) {
      const double weight = weights[i] / total, square = std::pow(x[k] - result.mean[k], 2);
      result.variance[k] += weight * square;
      result.std_error[k] += weight * weight * square;
    }
  });
  for (double& error : result.std_error) error = std::sqrt(error);
  return result;
}

}  // namespace nonstat
