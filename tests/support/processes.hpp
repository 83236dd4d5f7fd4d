#pragma once
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "nonstat/numeric/random.hpp"

/// Simulated series for the tests and benchmarks of diagnosis. A curve is a function of u = t/n.
namespace nonstat::testing {

using Curve = std::function<double(double u)>;
using Process = std::function<std::vector<double>(Random&, std::size_t n)>;

inline Curve steady(double value) {
  return [=](double) { return value; };
}

inline Curve step(double at, double before, double after) {
  return [=](double u) { return u < at ? before : after; };
}

/// x[t] = phi x[t-1] + e[t] + theta e[t-1], after a run-in.
inline Process drifting_arma(const Curve& phi, const Curve& theta) {
  return [=](Random& random, std::size_t n) {
    std::vector<double> values;
    double x = 0, last = 0;
    for (int t = -100; t < static_cast<int>(n); ++t) {
      const double u = std::max(0.0, (t + 1.0) / n), e = random.normal();
      x = phi(u) * x + e + theta(u) * last;
      last = e;
      if (t >= 0) values.push_back(x);
    }
    return values;
  };
}

inline Process arma11(double phi, double theta = 0) { return drifting_arma(steady(phi), steady(theta)); }

inline Process independent(const std::function<double(Random&)>& draw) {
  return [=](Random& random, std::size_t n) {
    std::vector<double> values(n);
    for (double& value : values) value = draw(random);
    return values;
  };
}

inline Process student_3() {
  return independent([](Random& r) {
    const auto z = r.normals(4);
    return z[0] / std::sqrt((z[1] * z[1] + z[2] * z[2] + z[3] * z[3]) / 3);
  });
}

inline Process garch(double alpha, double beta) {
  return [=](Random& random, std::size_t n) {
    double variance = 1, x = 0;
    return independent([&](Random& r) {
      variance = 1 - alpha - beta + alpha * x * x + beta * variance;
      return x = std::sqrt(variance) * r.normal();
    })(random, n);
  };
}

/// mean(u) + scale(u) noise[t]
inline Process shaped(const Process& noise, const Curve& mean, const Curve& scale = steady(1)) {
  return [=](Random& random, std::size_t n) {
    auto values = noise(random, n);
    for (std::size_t t = 0; t < n; ++t) values[t] = mean((t + 1.0) / n) + scale((t + 1.0) / n) * values[t];
    return values;
  };
}

inline Process summed(const Process& changes) {
  return [=](Random& random, std::size_t n) {
    auto values = changes(random, n);
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
  };
}

/// The process with a random share of its inner values missing.
inline Process with_gaps(const Process& process, double share) {
  return [=](Random& random, std::size_t n) {
    auto values = process(random, n);
    for (std::size_t t = 1; t + 1 < n; ++t) {
      if (random.uniform() < share) values[t] = NAN;
    }
    return values;
  };
}

inline std::vector<double> draw(const Process& process, std::size_t n, std::uint64_t stream = 0) {
  Random random(default_seed + 1, stream);
  return process(random, n);
}

/// The share of seeded draws for which `event` holds.
inline double rate(const Process& process, std::size_t n, int runs,
                   const std::function<bool(const std::vector<double>&)>& event) {
  int count = 0;
  for (int run = 0; run < runs; ++run) count += event(draw(process, n, run));
  return 1.0 * count / runs;
}

}  // namespace nonstat::testing
