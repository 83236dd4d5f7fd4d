#include "forecast/effects/shrinkage.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/dense.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr std::size_t block_count = 6;

/// X'WX and X'Wy.
struct Moments {
  Matrix squares;
  Values products;

  void add(const Moments& other, double factor) {
    for (std::size_t i = 0; i < products.size() * products.size(); ++i)
      squares.data()[i] += factor * other.squares.data()[i];
    for (std::size_t i = 0; i < products.size(); ++i) products[i] += factor * other.products[i];
  }
};

/// Of the rows from `begin` to `end`, each multiplied by its entry in `roots`.
Moments moments_of(const Matrix& x, std::span<const double> y, std::span<const double> roots, std::size_t begin,
                   std::size_t end) {
  Matrix rows(end - begin, x.columns());
  Values weighted(end - begin);
  for (std::size_t j = 0; j < x.columns(); ++j) {
    for (std::size_t t = begin; t < end; ++t) rows(t - begin, j) = roots[t] * x(t, j);
  }
  for (std::size_t t = begin; t < end; ++t) weighted[t - begin] = roots[t] * y[t];
  return {gram_matrix(rows), cross_product(rows, weighted)};
}

Cholesky penalised(Matrix squares, std::span<const double> penalties) {
  for (std::size_t j = 0; j < penalties.size(); ++j) squares(j, j) += penalties[j] + 1e-10 * squares(j, j) + 1e-200;
  return Cholesky::of(std::move(squares)).value();
}

Values residuals_of(const Matrix& x, std::span<const double> y, std::span<const double> coefficients) {
  Values residuals = product(x, coefficients);
  for (std::size_t t = 0; t < y.size(); ++t) residuals[t] = y[t] - residuals[t];
  return residuals;
}

/// How many times larger the variance of x'e is than if the residuals e were independent, from the products of their
/// autocorrelations at lags that thin out. At least 1.
double inflation(std::span<const double> x, std::span<const double> e) {
  const double scale = dot(x, x) * dot(e, e);
  double sum = 1;
  for (std::size_t lag = 1, width = 1; 8 * lag < e.size() && lag < 500 && scale > 0; lag += width, width = 1 + lag / 4)
    sum += 2 * static_cast<double>(width) * dot(x, x.subspan(lag)) * dot(e, e.subspan(lag)) / scale;
  return std::max(sum, 1.0);
}

/// Moves each group's penalty to the noise variance over its prior variance, by MacKay's fixed point. A group that is
/// all zeros has no effect.
void tune(Values& penalties, const Moments& all, std::span<const ColumnGroup> groups, std::span<const double> noises,
          double widest_prior) {
  constexpr int rounds = 5;
  for (int round = 0; round < rounds; ++round) {
    const Cholesky factor = penalised(all.squares, penalties);
    const Values coefficients = factor.solve(all.products);
    const Matrix inverse = factor.inverse();
    for (std::size_t g = 0, first = 0; g < groups.size(); first += groups[g++].size) {
      double freedom = 0, squares = 0, size = 0;
      for (std::size_t j = first; j < first + groups[g].size; ++j) {
        freedom += std::max(0.0, 1 - penalties[j] * inverse(j, j));
        squares += coefficients[j] * coefficients[j];
        size += all.squares(j, j) / static_cast<double>(groups[g].size);
      }
      // Bends, delays and products must earn their place by a margin.
      const double margin = groups[g].plain ? 1 : 1.6;
      const double penalty = std::min(margin * noises[g] * freedom / (squares + 1e-200), 1e4 * size);
      std::fill_n(penalties.begin() + first, groups[g].size,
                  size > 0 ? std::max({penalty, 1e-9 * size, noises[g] / widest_prior}) : 1e100);
    }
  }
}

}  // namespace

ShrunkFit shrunk_regression(const Matrix& x, std::span<const double> y, std::span<const ColumnGroup> groups) {
  const std::size_t n = x.rows(), p = x.columns();
  const auto edge = [&](std::size_t block) { return block * n / block_count; };
  Values roots(n, 1), penalties, noises(groups.size());
  Moments all = moments_of(x, y, roots, 0, n);
  for (const ColumnGroup& group : groups) {
    for (std::size_t j = 0; j < group.size; ++j)
      penalties.push_back(all.squares(penalties.size(), penalties.size()) * (group.plain ? 1e-9 : 0.01 + 10.0 / n));
  }
  Values residuals = residuals_of(x, y, penalised(all.squares, penalties).solve(all.products));

  // Huber's weights, and older rows weigh less.
  Values counted = residuals;
  std::erase(counted, 0.0);
  const double limit = 2.5 * robust_size(counted) + 1e-100;
  for (std::size_t t = 0; t < n; ++t) {
    roots[t] = std::sqrt(std::min(1.0, limit / (std::abs(residuals[t]) + 1e-200)) * (0.6 + 0.8 * t / n));
    residuals[t] *= roots[t];
  }
  std::vector<Moments> blocks;
  all = {Matrix(p, p), Values(p)};
  for (std::size_t block = 0; block < block_count; ++block)
    all.add(blocks.emplace_back(moments_of(x, y, roots, edge(block), edge(block + 1))), 1);
  const auto rows = static_cast<double>(counted.size());
  const double variance = dot(residuals, residuals) / std::max(1.0, rows - std::min<double>(p, rows / 2) / 2);
  for (std::size_t g = 0, first = 0; g < groups.size(); first += groups[g++].size)
    noises[g] = variance * inflation(x.column(first), residuals);
  // The terms are of unit size, so no coefficient is many times the range of the values.
  const double range = std::ranges::max(y) - std::ranges::min(y);
  tune(penalties, all, groups, noises, 4 * range * range + 1e-200);

  ShrunkFit fit{.held_out = Values(n), .noise = std::sqrt(variance)};
  for (std::size_t block = 0; block < block_count; ++block) {
    Moments others = all;
    others.add(blocks[block], -1);
    const Values coefficients = penalised(std::move(others.squares), penalties).solve(others.products);
    for (std::size_t j = 0; j < p; ++j) {
      for (std::size_t t = edge(block); t < edge(block + 1); ++t) fit.held_out[t] += coefficients[j] * x(t, j);
    }
  }
  // An effect seen in one stretch alone cannot be put to this test, and passes it.
  double products = 4 * variance + 1e-200, squares = products;
  for (std::size_t t = 0; t < n; ++t) {
    products += roots[t] * roots[t] * fit.held_out[t] * y[t];
    squares += roots[t] * roots[t] * fit.held_out[t] * fit.held_out[t];
  }
  const Cholesky factor = penalised(all.squares, penalties);
  fit.coefficients = factor.solve(all.products);
  // A fit that explains no more than chance would is dropped altogether, which leaves the series exactly as it was.
  constexpr double chance = 4, clear = 10;
  const double explained = dot(fit.coefficients, all.products) / (variance + 1e-200);
  const double trust =
      std::clamp(1.1 * products / squares, 0.0, 1.0) * std::clamp((explained - chance) / (clear - chance), 0.0, 1.0);
  for (std::size_t t = 0; t < n; ++t) fit.held_out[t] = y[t] - trust * fit.held_out[t];

  fit.covariance = factor.inverse();
  for (std::size_t g = 0, j = 0; g < groups.size(); ++g) {
    for (const std::size_t end = j + groups[g].size; j < end; ++j) {
      fit.coefficients[j] *= trust;
      for (std::size_t i = 0; i < p; ++i) {
        fit.covariance(i, j) *= std::sqrt(noises[g]);
        fit.covariance(j, i) *= std::sqrt(noises[g]);
      }
    }
  }
  return fit;
}

}  // namespace nonstat::forecast_detail
