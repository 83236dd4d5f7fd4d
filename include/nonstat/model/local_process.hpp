#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/model/curve.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {

/// The memory parameter stays within this of zero.
inline constexpr double largest_memory = 0.499;
inline constexpr int most_local_order = 12;  ///< Of the AR and of the MA part.

/// A stationary ARFIMA process: a(B) (1 - B)^d x = b(B) sigma e.
struct Arfima {
  Arma arma;
  double d = 0;
  double sigma = 1;

  /// Lags 0 to `lags`, exactly, in O(lags log lags).
  [[nodiscard]] std::vector<double> autocovariances(std::size_t lags) const;
  [[nodiscard]] std::vector<double> psi_weights(std::size_t count) const;
  /// At frequencies in cycles per step. Over (-1/2, 1/2) it integrates to the variance.
  [[nodiscard]] std::vector<double> spectral_density(std::span<const double> frequencies) const;
};

/// A locally stationary ARFIMA process over n steps, whose parameters are curves in u = t/n for t = 1 to n:
///
///     z[t] = sigma(u) Σ psi_j(d(u)) e[t-j]        x[t] = Σ ar_j x[t-j] + z[t] + Σ ma_j z[t-j]
///
/// A lagged term takes its coefficient at its own time, t - j, as in Goerg (2012). Before t = 1 the process is
/// stationary with the parameters at u = 0. The series is x summed `differences` times.
struct LocalProcess {
  std::vector<Curve> ar;
  std::vector<Curve> ma;
  std::optional<Curve> d;
  Curve sigma = {0, {1}};
  int differences = 0;

  /// In the order ar, ma, d, sigma.
  [[nodiscard]] std::vector<const Curve*> curves() const;
  [[nodiscard]] std::vector<Curve*> curves();
  /// "ar1", "ma1", "d", "sigma"
  [[nodiscard]] std::vector<std::string> curve_names() const;
  /// The curve of that name, which is added, as zero, if the process lacks it. Null if no curve can have the name.
  [[nodiscard]] Curve* curve_called(const std::string& name);
  [[nodiscard]] bool constant() const;
  /// Such as "ARFIMA(1,d,0)" or "local ARMA(1,1) varying ar1:1, sigma:2".
  [[nodiscard]] std::string name() const;

  /// The stationary process with the parameters at u.
  [[nodiscard]] Arfima at(double u) const;
  /// What is wrong at u, or null if the process there is stationary and invertible with a positive sigma.
  [[nodiscard]] const char* fault_at(double u) const;
  /// Throws an InputError that says where and how a curve leaves the valid region.
  void require_valid() const;
};

/// A Gaussian path with a stationary start. For constant curves it is exact (Davies and Harte 1987).
[[nodiscard]] std::vector<double> simulate(const LocalProcess& process, std::size_t length, Random& random);

/// The path that these standard innovations give when all earlier ones are zero.
[[nodiscard]] std::vector<double> simulate(const LocalProcess& process, std::span<const double> innovations);

/// The process with sigma(u) divided by the standard deviation that it gives at u, for each of `length` steps.
/// For ARMA(1,1) that variance is (1 + θ² + 2φθ) / (1 - φ²).
[[nodiscard]] LocalProcess with_constant_variance(LocalProcess process, std::size_t length);

}  // namespace nonstat
