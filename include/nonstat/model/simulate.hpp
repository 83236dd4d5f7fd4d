#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "nonstat/model/theory.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {

/// A Gaussian path. The ARMA part has its stationary distribution from the first value, with no run-in, however close
/// its roots are to the unit circle. Throws InputError unless that part is stationary.
[[nodiscard]] std::vector<double> simulate(const ArimaProcess& process, std::size_t length, Random& random);

/// The path that these innovations, times sigma, give when all earlier ones are zero. Gaps are refused.
[[nodiscard]] std::vector<double> simulate(const ArimaProcess& process, std::span<const double> innovations);

}  // namespace nonstat
