#include "nonstat/covariance/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covariance/modes/columns.hpp"
#include "covariance/modes/lanczos.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

constexpr double slack = 1e-8;

/// diag(scales) C diag(scales)
Matrix scaled(MatrixView c, std::span<const double> scales) {
  Matrix result(c.rows, c.rows);
  for (std::size_t j = 0; j < c.rows; ++j) {
    mutable_view(result.column(j)) = scales[j] * view(c.line(j)).cwiseProduct(view(scales));
  }
  return result;
}

void require_size(std::size_t size, std::size_t expected, const char* what) {
  if (size != expected) throw InputError(fmt::format("{} has {} values; it must have {}", what, size, expected));
}

SymmetricEigen leading(Matrix matrix, std::optional<std::size_t> modes) {
  const std::size_t n = matrix.rows();
  if (!modes || *modes > n / 20) return symmetric_eigen(std::move(matrix), modes.value_or(n));
  const auto multiply = [&](MatrixView x, double* result) {
    std::fill_n(result, n * x.columns, 0.0);
    add_product(1, matrix, x, result);
  };
  return leading_eigen(multiply, n, *modes, 4);
}

}  // namespace

void require_covariance(MatrixView c) {
  const std::size_t n = c.rows;
  if (n != c.columns || n == 0) {
    throw InputError(fmt::format("the matrix has {} rows and {} columns; a covariance is square", n, c.columns));
  }
  std::vector<double> scales(n);
  for (std::size_t j = 0; j < n; ++j) scales[j] = c(j, j) == 0 ? 1 : 1 / std::sqrt(std::abs(c(j, j)));
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j; i < n; ++i) {
      if (!std::isfinite(c(i, j)) || !std::isfinite(c(j, i))) {
        throw InputError(fmt::format(
            "entry ({0}, {1}) or ({1}, {0}) of the matrix is missing or infinite; give every entry", i + 1, j + 1));
      }
      if (std::abs(c(i, j) - c(j, i)) * scales[i] * scales[j] > slack) {
        throw InputError(
            fmt::format("the matrix is not symmetric: entry ({0}, {1}) is {2} but ({1}, {0}) is {3}; make them equal",
                        i + 1, j + 1, c(i, j), c(j, i)));
      }
    }
  }
  Matrix correlation = scaled(c, scales);
  view(correlation).diagonal().array() += slack;
  if (Cholesky::of(std::move(correlation))) return;
  const double least = symmetric_eigen(scaled(c, std::vector(n, 1.0))).values.back();
  throw InputError(
      fmt::format("the matrix is indefinite, so it is no covariance: it has the eigenvalue {:.6g}; check its entries, "
                  "or add more than {:.3g} to its diagonal",
                  least, -least));
}

Expansion karhunen_loeve(MatrixView covariance, std::span<const double> weights, std::optional<std::size_t> modes) {
  require_covariance(covariance);
  const std::size_t n = covariance.rows;
  require_rank(modes, n);
  std::vector<double> roots = checked_weights(weights, n);
  for (double& weight : roots) weight = std::sqrt(weight);
  SymmetricEigen eigen = leading(scaled(covariance, roots), modes);
  const std::size_t rank = count_above(eigen.values, 1e-14);
  require_rank(modes, rank);
  const std::size_t count = modes.value_or(rank);
  eigen.values.resize(count);
  Expansion result{eigen.values, Matrix(n, count), first_columns(eigen.vectors, count)};
  for (std::size_t k = 0; k < count; ++k) {
    const auto mode = result.modes.column(k), dual = result.duals.column(k);
    mutable_view(dual).array() *= view(roots).array();
    for (std::size_t i = 0; i < n; ++i) {
      mode[i] = roots[i] > 0 ? eigen.vectors(i, k) / roots[i] : dot(covariance.line(i), dual) / eigen.values[k];
    }
    const double sign = leading_sign(mode);
    mutable_view(mode) *= sign;
    mutable_view(dual) *= sign;
  }
  return result;
}

Expansion karhunen_loeve(const CovarianceFunction& function, std::size_t points, std::optional<std::size_t> modes) {
  if (!(function.from < function.to)) {
    throw InputError(
        fmt::format("the interval runs from {} to {}; its end must be the greater", function.from, function.to));
  }
  const double step = (function.to - function.from) / static_cast<double>(points);
  const auto at = [&](std::size_t i) { return function.from + (static_cast<double>(i) + 0.5) * step; };
  Matrix covariance(points, points);
  std::vector<double> weights(points);
  for (std::size_t j = 0; j < points; ++j) {
    weights[j] = function.weight ? step * function.weight(at(j)) : step;
    for (std::size_t i = 0; i < points; ++i) covariance(i, j) = function.covariance(at(i), at(j));
  }
  return karhunen_loeve(covariance, weights, modes);
}

// Blocks of functions are cleared of the earlier terms by matrix products, and then of each other. All is done twice,
// which keeps A'X = I to rounding (Barlow and Smoktunowicz 2013).
Biorthogonal biorthogonal_expansion(MatrixView covariance, MatrixView start) {
  require_covariance(covariance);
  const std::size_t n = covariance.rows;
  require_size(start.rows, n, "each starting function");
  Biorthogonal result{{{}, Matrix(n, std::min(n, start.columns)), Matrix(n, std::min(n, start.columns))}};
  auto& [variances, modes, duals] = result.expansion;
  const auto clear = [&](std::size_t first, double* a, double* image, std::size_t count) {
    const MatrixView x(modes.data() + first * n, n, variances.size() - first);
    Matrix parts = product(x.transposed(), {a, n, count});
    add_product(-1, {duals.data() + first * n, n, x.columns}, parts, a);
    if (image == nullptr) return;
    view(parts).array().colwise() *= view(std::span(variances).subspan(first)).array();
    add_product(-1, x, parts, image);
  };
  constexpr std::size_t block = 32;
  for (std::size_t first = 0; first < start.columns; first += block) {
    Matrix a(n, std::min(block, start.columns - first));
    std::vector<double> sizes(a.columns());  // The variance of f'y if y were uncorrelated.
    for (std::size_t j = 0; j < a.columns(); ++j) {
      for (std::size_t i = 0; i < n; ++i) a(i, j) = start(i, first + j);
      sizes[j] = sum_of(n, [&](std::size_t i) { return a(i, j) * a(i, j) * covariance(i, i); });
      if (!std::isfinite(sizes[j])) {
        throw InputError(
            fmt::format("starting function {} has a missing or infinite value; give every value", first + j + 1));
      }
    }
    for (int pass = 0; pass < 2; ++pass) clear(0, a.data(), nullptr, a.columns());
    Matrix images = product(covariance, a);
    const std::size_t earlier = variances.size();
    for (std::size_t j = 0; j < a.columns(); ++j) {
      const auto dual = a.column(j), image = images.column(j);
      const double before = dot(dual, image);
      clear(earlier, dual.data(), image.data(), 1);
      const bool cancelled = dot(dual, image) < 1e-2 * before;
      if (cancelled) {
        clear(0, dual.data(), nullptr, 1);
        for (std::size_t i = 0; i < n; ++i) image[i] = dot(covariance.line(i), dual);
      }
      const double variance = dot(dual, image);
      if (variances.size() == n || !(variance > 1e-12 * std::max(sizes[j], before))) {
        result.skipped.push_back(first + j);
        continue;
      }
      std::ranges::copy(dual, duals.column(variances.size()).begin());
      mutable_view(modes.column(variances.size())) = view(image) / variance;
      variances.push_back(variance);
    }
  }
  modes = first_columns(modes, variances.size());
  duals = first_columns(duals, variances.size());
  return result;
}

std::vector<double> wiener_weights(const Expansion& expansion, std::span<const double> cross_covariance) {
  require_size(cross_covariance.size(), expansion.duals.rows(), "the cross-covariance");
  std::vector<double> parts = cross_product(expansion.duals, cross_covariance);
  mutable_view(parts).array() /= view(expansion.variances).array();
  return product(expansion.duals, parts);
}

// With B = X diag(d)^½, the coefficients of B have the posterior precision I + B'R⁻¹B.
FilteredExpansion wiener_filter(const Expansion& expansion, std::span<const double> y,
                                std::span<const double> noise_variances) {
  const std::size_t n = expansion.modes.rows();
  require_size(y.size(), n, "the series");
  if (noise_variances.size() != 1) require_size(noise_variances.size(), n, "the list of noise variances");
  Matrix basis = expansion.modes;
  view(basis).array().rowwise() *= view(expansion.variances).array().sqrt().transpose();
  std::vector<double> precisions(n), weighted(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (std::isnan(y[i])) continue;
    const double noise = noise_variances[i % noise_variances.size()];
    if (!(noise > 0)) throw InputError(fmt::format("the noise variance is {}; it must be positive", noise), i);
    precisions[i] = 1 / noise;
    weighted[i] = y[i] / noise;
  }
  Matrix precise = basis;
  view(precise).array().colwise() *= view(precisions).array();
  Matrix precision = cross_product(basis, precise);
  view(precision).diagonal().array() += 1;
  const auto factor = Cholesky::of(std::move(precision));
  if (!factor) throw InputError("the noise is too small beside the signal to solve for; raise its variance");
  const Matrix spread = factor->whiten(transposed(basis));
  return {product(basis, factor->solve(cross_product(basis, weighted))),
          to_vector(view(spread).colwise().squaredNorm().transpose())};
}

Matrix simulate_expansion(const Expansion& expansion, std::size_t paths, std::uint64_t seed) {
  Matrix coefficients(expansion.variances.size(), paths);
  for (std::size_t path = 0; path < paths; ++path) {
    Random random(seed, path);
    for (std::size_t k = 0; k < coefficients.rows(); ++k) {
      coefficients(k, path) = std::sqrt(expansion.variances[k]) * random.normal();
    }
  }
  return product(expansion.modes, coefficients);
}

}  // namespace nonstat
