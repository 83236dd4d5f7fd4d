#include "nonstat/covariance/ssa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "covariance/modes/columns.hpp"
#include "covariance/modes/lanczos.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/fill.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

/// How often time t occurs in the trajectory matrix.
double occurrences(std::size_t t, std::size_t n, std::size_t window) {
  return static_cast<double>(std::min({t + 1, n - t, window, n - window + 1}));
}

/// Products with trajectory matrices of one series. A circle of n points is enough, since no i + j passes the end.
class Trajectory {
 public:
  explicit Trajectory(std::span<const double> series) : n_(series.size()), fft_(fast_fft_size(n_)) {
    std::ranges::fill(std::ranges::copy(series, fft_.input().begin()).out, fft_.input().end(), 0.0);
    const auto spectrum = fft_.forward();
    spectrum_.assign(spectrum.begin(), spectrum.end());
    for (Complex& value : spectrum_) value = std::conj(value) / static_cast<double>(spectrum_.size());
  }

  /// Σ y[i + j] x[i] for each j: H'x or H x, by the length of x. It is DFT(conj(DFT y) DFT x) over the circle's length.
  /// The real and imaginary parts carry a vector each. Valid until the next call.
  std::span<const Complex> operator()(std::span<const Complex> x) {
    std::ranges::fill(std::ranges::copy(x, fft_.input().begin()).out, fft_.input().end(), 0.0);
    const auto other = fft_.forward();
    using Array = Eigen::Map<const Eigen::ArrayXcd>;
    const auto size = static_cast<Eigen::Index>(other.size());
    Eigen::Map<Eigen::ArrayXcd>(fft_.input().data(), size) = Array(spectrum_.data(), size) * Array(other.data(), size);
    return fft_.forward().first(n_ - x.size() + 1);
  }

  std::vector<double> operator()(std::span<const double> x) {
    const auto sums = (*this)(std::vector<Complex>(x.begin(), x.end()));
    std::vector<double> real(sums.size());
    std::ranges::transform(sums, real.begin(), [](const Complex& sum) { return sum.real(); });
    return real;
  }

 private:
  std::size_t n_;
  ComplexFft fft_;
  std::vector<Complex> spectrum_;
};

void decompose(Ssa& ssa, std::size_t window, std::optional<std::size_t> modes) {
  const std::size_t n = ssa.series.size(), side = std::min(window, n - window + 1);
  require_rank(modes, side);
  const double unit = view(ssa.series).lpNorm<Eigen::Infinity>();
  if (unit == 0) require_rank(modes, 0);
  const std::vector<double> y = to_vector(view(ssa.series) / unit);
  Trajectory trajectory(y);
  std::vector<Complex> pair(side);
  const auto multiply = [&](MatrixView x, double* result) {
    for (std::size_t first = 0; first < x.columns * side; first += 2 * side) {
      for (std::size_t i = 0; i < side; ++i) pair[i] = {x.data[first + i], x.data[first + side + i]};
      const auto sums = trajectory(trajectory(pair));
      for (std::size_t i = 0; i < side; ++i) {
        result[first + i] = sums[i].real();
        result[first + side + i] = sums[i].imag();
      }
    }
  };
  SymmetricEigen eigen = leading_eigen(multiply, side, modes.value_or(std::min<std::size_t>(10, side)), 2);
  const std::size_t rank = count_above(eigen.values, 4e-15);
  require_rank(modes, rank);
  if (side == window && rank == eigen.values.size()) {
    ssa.modes = std::move(eigen.vectors);
  } else {
    ssa.modes = Matrix(window, rank);
    for (std::size_t k = 0; k < rank; ++k) {
      const std::span<const double> vector = eigen.vectors.column(k);
      mutable_view(ssa.modes.column(k)) =
          view(side == window ? vector : std::span<const double>(trajectory(vector))).normalized();
    }
  }
  const double total = sum_of(n, [&](std::size_t t) { return occurrences(t, n, window) * y[t] * y[t]; });
  ssa.singular_values.resize(rank);
  ssa.variance_fraction.resize(rank);
  for (std::size_t k = 0; k < rank; ++k) {
    mutable_view(ssa.modes.column(k)) *= leading_sign(ssa.modes.column(k));
    ssa.singular_values[k] = unit * std::sqrt(eigen.values[k]);
    ssa.variance_fraction[k] = eigen.values[k] / total;
  }
}

/// Refills until the gaps move by under a hundredth of the residuals' standard deviation.
void fill_gaps(Ssa& ssa, const std::vector<std::size_t>& gaps, std::optional<std::size_t> modes) {
  constexpr int most_rounds = 100;
  for (int round = 0; round < most_rounds; ++round) {
    const Matrix components = ssa_components(ssa);
    const std::vector<double> fitted = to_vector(view(components).rowwise().sum());
    const double residual = (view(ssa.series) - view(fitted)).squaredNorm() / static_cast<double>(fitted.size());
    double change = 0;
    for (const std::size_t t : gaps) change += std::pow(fitted[t] - std::exchange(ssa.series[t], fitted[t]), 2);
    decompose(ssa, ssa.modes.rows(), modes);
    if (change <= 1e-4 * residual * static_cast<double>(gaps.size())) return;
  }
}

}  // namespace

Ssa singular_spectrum(std::span<const double> values, const SsaOptions& options) {
  const std::size_t n = values.size(), window = options.window.value_or((n + 1) / 2);
  std::vector<std::size_t> gaps;
  double sum = 0;
  for (std::size_t t = 0; t < n; ++t) {
    if (std::isinf(values[t])) throw InputError("the value is infinite; remove or replace it", t);
    if (std::isnan(values[t])) {
      gaps.push_back(t);
    } else {
      sum += values[t];
    }
  }
  const std::size_t present = n - gaps.size();
  if (present < 3) throw InputError(fmt::format("the series has {} values; give at least 3", present));
  if (window < 2 || window >= n) {
    throw InputError(fmt::format("window is {} but the series has {} values; use 2 to {}", window, n, n - 1));
  }
  Ssa ssa{.mean = options.centre ? sum / static_cast<double>(present) : 0, .series = {values.begin(), values.end()}};
  mutable_view(ssa.series).array() -= ssa.mean;
  if (!gaps.empty()) fill_linearly(ssa.series);
  decompose(ssa, window, options.modes);
  if (!gaps.empty()) fill_gaps(ssa, gaps, options.modes);
  return ssa;
}

Matrix ssa_components(const Ssa& ssa) {
  const std::size_t n = ssa.series.size(), window = ssa.modes.rows();
  RealFft fft(fast_fft_size(n));
  using Spectrum = Eigen::Map<Eigen::ArrayXcd>;
  Spectrum spectrum(fft.forward(ssa.series).data(), std::ssize(fft.spectrum()));
  const Eigen::ArrayXcd series = spectrum;
  Eigen::ArrayXcd mode;
  std::vector<double> shares(n);
  for (std::size_t t = 0; t < n; ++t) shares[t] = 1 / occurrences(t, n, window);
  Matrix components(n, ssa.modes.columns());
  for (std::size_t k = 0; k < components.columns(); ++k) {  // The mode u, convolved with H'u.
    fft.forward(ssa.modes.column(k));
    mode = spectrum;
    spectrum = series * mode.conjugate();
    fft.forward(fft.inverse().first(n - window + 1));
    spectrum *= mode;
    mutable_view(components.column(k)) = view(fft.inverse().first(n)).cwiseProduct(view(shares));
  }
  return components;
}

Matrix weighted_correlations(const Matrix& components, std::size_t window) {
  const std::size_t n = components.rows();
  std::vector<double> roots(n);
  for (std::size_t t = 0; t < n; ++t) roots[t] = std::sqrt(occurrences(t, n, window));
  Matrix scaled(n, components.columns());
  for (std::size_t k = 0; k < scaled.columns(); ++k) {
    mutable_view(scaled.column(k)) = view(components.column(k)).cwiseProduct(view(roots));
    mutable_view(scaled.column(k)).stableNormalize();
  }
  return gram_matrix(scaled);
}

}  // namespace nonstat
