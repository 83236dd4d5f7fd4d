#include "nonstat/covariance/bases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "nonstat/covariance/haar.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

Matrix bordered(MatrixView covariance, const Matrix& border) {
  const std::size_t n = covariance.rows, size = n + border.columns();
  Matrix whole(size, size);
  for (std::size_t j = 0; j < n; ++j) {
    std::ranges::copy(covariance.line(j), whole.column(j).begin());
    for (std::size_t k = n; k < size; ++k) whole(j, k) = whole(k, j) = border(j, k - n);
  }
  return whole;
}

/// Transforms the first n entries of each column, or of its conjugate.
void fourier_columns(BasisView& matrix, std::size_t n, bool conjugate) {
  const double scale = 1 / std::sqrt(static_cast<double>(n));
  ComplexFft fft(n);
  const auto input = fft.input();
  for (std::size_t j = 0; j < matrix.real.columns(); ++j) {
    const auto real = matrix.real.column(j), imaginary = matrix.imaginary.column(j);
    if (conjugate) mutable_view(imaginary) *= -1;
    for (std::size_t i = 0; i < n; ++i) input[i] = {scale * real[i], scale * imaginary[i]};
    const auto output = fft.forward();
    for (std::size_t i = 0; i < n; ++i) {
      real[i] = output[i].real();
      imaginary[i] = output[i].imag();
    }
  }
}

void haar_columns(Matrix& matrix, std::size_t n) {
  for (std::size_t j = 0; j < matrix.columns(); ++j) {
    std::ranges::copy(haar_transform(matrix.column(j).first(n)), matrix.column(j).begin());
  }
}

/// T M T* = T (T M)* for a symmetric M, where T acts on the first n entries.
void transform_both_sides(BasisView& matrix, Basis basis, std::size_t n) {
  if (basis == Basis::haar) {
    haar_columns(matrix.real, n);
    view(matrix.real).transposeInPlace();
    haar_columns(matrix.real, n);
    return;
  }
  matrix.imaginary = Matrix(matrix.real.rows(), matrix.real.rows());
  fourier_columns(matrix, n, false);
  view(matrix.real).transposeInPlace();
  view(matrix.imaginary).transposeInPlace();
  fourier_columns(matrix, n, true);
}

void measure(BasisView& matrix) {
  const std::size_t n = matrix.real.rows();
  Eigen::ArrayXd squares(n);
  const auto square_column = [&](std::size_t j) {
    squares = view(matrix.real.column(j)).array().square();
    if (!matrix.imaginary.empty()) squares += view(matrix.imaginary.column(j)).array().square();
  };
  double largest = 0, diagonal = 0, others = 0, sizeable = 0;
  for (std::size_t j = 0; j < n; ++j) {
    square_column(j);
    largest = std::max(largest, squares.maxCoeff());
    diagonal += std::exchange(squares[static_cast<Eigen::Index>(j)], 0);
    others += squares.sum();
  }
  for (std::size_t j = 0; j < n; ++j) {
    square_column(j);
    sizeable += sum_of(n, [&, from = squares.data()](std::size_t i) { return from[i] > 1e-6 * largest ? 1.0 : 0.0; });
  }
  matrix.density = sizeable / static_cast<double>(n * n);
  matrix.off_diagonal_share = others > 0 ? std::sqrt(others / (others + diagonal)) : 0;
}

}  // namespace

BasisView in_basis(MatrixView covariance, const BasisOptions& options) {
  const std::size_t n = covariance.rows;
  const Matrix& border = options.border;
  if (!border.empty() && border.rows() != n) {
    throw InputError(fmt::format("the trend has {} rows; give the covariance's {}", border.rows(), n));
  }
  BasisView result{};
  if (options.basis == Basis::fourier || options.basis == Basis::haar) {
    if (!options.known_positive) require_covariance(covariance);
    result.real = bordered(covariance, border);
    transform_both_sides(result, options.basis, options.keep_border ? n : result.real.rows());
  } else {
    result.terms = options.basis == Basis::eof
                       ? Biorthogonal{karhunen_loeve(covariance, options.weights, options.modes)}
                       : biorthogonal_expansion(covariance, options.start.empty() ? identity(n) : options.start);
    const Matrix& duals = result.terms.expansion.duals;
    if (duals.empty()) throw InputError("no starting function has any variance; give others");
    result.real = bordered(cross_product(duals, product(covariance, duals)),
                           border.empty() ? border : cross_product(duals, border));
  }
  measure(result);
  return result;
}

}  // namespace nonstat
