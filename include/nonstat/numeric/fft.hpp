#pragma once
#include <complex>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

/// Discrete Fourier transforms of any length, safe to call from several threads.
/// The forward transform is X[k] = sum of x[t] exp(-2 pi i k t / n); an inverse divides by n.
namespace nonstat {

using Complex = std::complex<double>;
struct FftPlan;

/// The smallest length of at least `n` that transforms quickly.
[[nodiscard]] std::size_t fast_fft_size(std::size_t n);

/// A real transform of one length with its own buffers, for repeated use by one thread.
class RealFft {
 public:
  explicit RealFft(std::size_t n);
  RealFft(const RealFft&) = delete;
  RealFft& operator=(const RealFft&) = delete;
  ~RealFft();

  [[nodiscard]] std::size_t size() const { return n_; }

  /// Transforms `values`, padded with zeros to the length. Gives X[0..n/2], valid until the next call;
  /// they may be changed in place before `inverse()`.
  std::span<Complex> forward(std::span<const double> values);
  [[nodiscard]] std::span<Complex> spectrum() { return {spectrum_, n_ / 2 + 1}; }
  /// Transforms `spectrum()` back, and spoils it. The values are valid until the next call.
  std::span<double> inverse();

 private:
  std::size_t n_;
  std::shared_ptr<const FftPlan> plan_;
  double* values_;
  Complex* spectrum_;
};

/// The same for complex values, forward only.
class ComplexFft {
 public:
  explicit ComplexFft(std::size_t n);
  ComplexFft(const ComplexFft&) = delete;
  ComplexFft& operator=(const ComplexFft&) = delete;
  ~ComplexFft();

  [[nodiscard]] std::span<Complex> input() { return {buffers_, n_}; }
  /// Transforms `input()`, which stays as it is. The result is valid until the next call.
  std::span<const Complex> forward();

 private:
  std::size_t n_;
  std::shared_ptr<const FftPlan> plan_;
  Complex* buffers_;
};

/// X[0..n/2] of `values` padded with zeros to length n.
[[nodiscard]] std::vector<Complex> real_fft(std::span<const double> values, std::size_t n);
[[nodiscard]] std::vector<double> inverse_real_fft(std::span<const Complex> spectrum, std::size_t n);
[[nodiscard]] std::vector<Complex> complex_fft(std::span<const Complex> values);

/// The full convolution, which is the product of two polynomials. Short factors are multiplied directly.
[[nodiscard]] std::vector<double> convolve(std::span<const double> a, std::span<const double> b);

}  // namespace nonstat
