#pragma once
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

/// Polynomials are coefficients from the constant upwards. `convolve` in fft.hpp multiplies them.
namespace nonstat {

[[nodiscard]] std::vector<std::complex<double>> polynomial_roots(std::span<const double> polynomial);

/// The first `count` terms of the power series numerator / denominator, for denominator[0] = 1. This is also the
/// recursive filter 1 / denominator run over a sequence. Zero coefficients cost nothing.
[[nodiscard]] std::vector<double> divide_series(std::span<const double> numerator, std::span<const double> denominator,
                                                std::size_t count);
void divide_in_place(std::span<double> terms, std::span<const double> denominator);

/// Turns partial autocorrelations, each inside (-1, 1), into the phi of a polynomial 1 - phi[0] z - phi[1] z² - ...
/// whose roots lie outside the unit circle (Barndorff-Nielsen and Schou 1973). In place.
template <class Number>
void partials_to_coefficients(std::span<Number> values) {
  for (std::size_t k = 1; k < values.size(); ++k) {
    for (std::size_t i = 0; 2 * i < k; ++i) {
      const Number low = values[i];
      const Number high = values[k - 1 - i];
      values[i] = low - values[k] * high;
      values[k - 1 - i] = high - values[k] * low;
    }
  }
}

/// The inverse. False, with `values` spoilt, if a root lies on or inside the unit circle.
[[nodiscard]] bool coefficients_to_partials(std::span<double> values);

/// Whether all roots of 1 + sign (c[0] z + c[1] z² + ...) are farther than `radius` from zero.
[[nodiscard]] bool roots_beyond(std::span<const double> c, double sign, double radius = 1);

/// Replaces each root of 1 + c[0] z + c[1] z² + ... inside the unit circle by its mirror image outside.
/// That only scales the polynomial's modulus on the circle.
void reflect_roots_outside(std::span<double> c);

}  // namespace nonstat
