#include "nonstat/numeric/toeplitz.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/dense.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

/// The number of leading entries outside which the column adds up to less than the rounding of its first.
std::size_t bandwidth(std::span<const double> column) {
  std::size_t width = column.size();
  for (double tail = 0; width > 1; --width) {
    tail += std::abs(column[width - 1]);
    if (!(tail <= 1e-17 * column[0])) break;
  }
  return width;
}

/// The eigenvalues of the circulant of the transform's length whose first column is `column` wrapped both ways.
std::vector<double> wrapped_eigenvalues(RealFft& fft, std::span<const double> column) {
  const auto spectrum = fft.forward(column);
  std::vector<double> eigenvalues(spectrum.size());
  for (std::size_t k = 0; k < spectrum.size(); ++k) eigenvalues[k] = 2 * spectrum[k].real() - column[0];
  return eigenvalues;
}

std::span<const double> apply_circulant(RealFft& fft, std::span<const double> eigenvalues, std::span<const double> x) {
  const auto spectrum = fft.forward(x);
  for (std::size_t k = 0; k < spectrum.size(); ++k) spectrum[k] *= eigenvalues[k];
  return fft.inverse().first(x.size());
}

/// Inverts the eigenvalues if all are positive.
bool invert(std::vector<double>& eigenvalues) {
  if (!std::ranges::all_of(eigenvalues, [](double value) { return value > 0; })) return false;
  for (double& value : eigenvalues) value = 1 / value;
  return true;
}

std::optional<std::vector<double>> conjugate_gradients(std::span<const double> column, std::span<const double> b,
                                                       double tolerance) {
  const std::size_t n = b.size();
  // Chan's eigenvalues are the spectrum under Bartlett's taper. Taking it at a quick length keeps it positive.
  std::vector<double> tapered(bandwidth(column));
  for (std::size_t k = 0; k < tapered.size(); ++k) tapered[k] = column[k] * static_cast<double>(n - k) / n;
  RealFft fft(fast_fft_size(n));
  auto preconditioner = wrapped_eigenvalues(fft, tapered);
  if (!invert(preconditioner)) return std::nullopt;

  ToeplitzProduct times(column);
  std::vector<double> x(n), residual(b.begin(), b.end()), direction(n);
  const double enough = tolerance * tolerance * dot(b, b);
  double previous = 1;
  constexpr int most_steps = 25;  // About twice the cost of the direct solution.
  for (int step = 0; step < most_steps; ++step) {
    const auto z = apply_circulant(fft, preconditioner, residual);
    const double current = dot(residual, z);
    mutable_view(direction) = view(z) + current / previous * view(direction);
    previous = current;
    const auto image = times(direction);
    const double length = current / dot(direction, image);
    if (!(length > 0)) break;
    mutable_view(x) += length * view(direction);
    mutable_view(residual) -= length * view(image);
    if (dot(residual, residual) <= enough) return x;
  }
  return std::nullopt;
}

}  // namespace

ToeplitzProduct::ToeplitzProduct(std::span<const double> column)
    : fft_(fast_fft_size(column.size() + bandwidth(column) - 1)),
      eigenvalues_(wrapped_eigenvalues(fft_, column.first(bandwidth(column)))) {}

std::span<const double> ToeplitzProduct::operator()(std::span<const double> x) {
  return apply_circulant(fft_, eigenvalues_, x);
}

std::optional<std::vector<double>> solve_circulant(std::span<const double> column, std::span<const double> b) {
  RealFft fft(column.size());
  std::vector<double> eigenvalues;
  for (const Complex value : fft.forward(column)) eigenvalues.push_back(value.real());
  if (!invert(eigenvalues)) return std::nullopt;
  const auto x = apply_circulant(fft, eigenvalues, b);
  return std::vector<double>(x.begin(), x.end());
}

std::optional<std::vector<double>> solve_toeplitz(std::span<const double> column, std::span<const double> b,
                                                  double tolerance) {
  constexpr std::size_t longest_direct = 1000;
  if (b.size() > longest_direct) {
    if (auto x = conjugate_gradients(column, b, tolerance)) return x;
  }
  const auto inverse = ToeplitzInverse::of(column);
  if (!inverse) return std::nullopt;
  return inverse->solve(b);
}

std::optional<Innovations> levinson(std::span<const double> column, const Matrix& y) {
  const std::size_t n = column.size();
  Innovations result{y, std::vector<double>(n)};
  // The predictor of order t, as φ₁ to φₜ at the start of `forward` and as φₜ to φ₁ at the end of `backward`.
  std::vector<double> forward(n), backward(n);
  for (std::size_t t = 0; t < n; ++t) {
    double variance = column[0];
    if (t > 0) {
      const auto reversed = std::span(backward).last(t - 1);
      const double partial = (column[t] - dot(reversed, column.subspan(1, t - 1))) / result.variances[t - 1];
      for (std::size_t j = 0; j + 1 < t; ++j) {
        const double kept = forward[j];
        forward[j] -= partial * reversed[j];
        reversed[j] -= partial * kept;
      }
      forward[t - 1] = backward[n - t] = partial;
      variance = result.variances[t - 1] * (1 - partial) * (1 + partial);
    }
    if (!(variance > 0)) return std::nullopt;
    result.variances[t] = variance;
    for (std::size_t j = 0; j < y.columns(); ++j) {
      result.errors(t, j) -= dot(std::span(backward).last(t), y.column(j).first(t));
    }
  }
  return result;
}

}  // namespace nonstat
