#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "model/local/surfaces.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/sums.hpp"
#include "numeric/log_product.hpp"

namespace nonstat::inline model_detail {
namespace {

/// Multiplies `density` by |1 + sign Σ c[j] z^(j+1)|^(2 sign), and writes the slope of its logarithm in each c[j] to a
/// column of `slopes` from `first` on.
void apply_factor(const Periodograms& grid, std::span<const double> c, double sign, std::vector<double>& density,
                  Matrix& slopes, std::size_t first) {
  for (std::size_t f = 0; f < density.size() && !c.empty(); ++f) {
    const double cosine = grid.cosines[f];
    const double sine = grid.sines[f];
    const auto turn = [&](double& x, double& y) { y = std::exchange(x, x * cosine - y * sine) * sine + y * cosine; };
    double x = 0;
    double y = 0;
    for (std::size_t j = c.size(); j-- > 0;) turn(x += sign * c[j], y);
    x += 1;
    const double square = x * x + y * y;
    const double inverse = 1 / square;
    density[f] *= sign > 0 ? square : inverse;
    y = -y;
    for (std::size_t j = 0; j < c.size(); ++j) {
      turn(x, y);
      slopes(f, first + j) = 2 * x * inverse;
    }
  }
}

double sum(std::span<const double> x) {
  return sum_of(x.size(), [&](std::size_t i) { return x[i]; });
}

double sum_of_logs(std::span<const double> x) {
  LogProduct product(1);  // Eight densities may span the whole range, so each eight get a logarithm.
  for (std::size_t begin = 0; begin < x.size(); begin += 8)
    product.multiply(static_cast<int>(std::min<std::size_t>(8, x.size() - begin)), [&](int i) { return x[begin + i]; });
  return product.value();
}

/// Sums over frequencies and blocks. With R the periodogram over the density, and g the gradient of its logarithm:
struct WhittleSums {
  explicit WhittleSums(int k) : slopes(k), weighted_slopes(k), products(static_cast<std::size_t>(k) * k) {}

  double ratios = 0;  ///< R
  double logs = 0;
  Point slopes;           ///< g
  Point weighted_slopes;  ///< R g
  SmallMatrix products;   ///< g g'
};

/// How a parameter moves a curve's value in one block.
struct Influence {
  int parameter;
  std::size_t curve;
  double weight;
};

std::vector<Influence> influences(const LocalProcess& process, double u) {
  std::vector<Influence> all;
  std::array<double, most_curve_degree + 1> basis{};
  const auto curves = process.curves();
  for (std::size_t c = 0, place = 0; c < curves.size(); place += curves[c++]->controls.size()) {
    const std::size_t first = curves[c]->basis(u, basis.data());
    for (std::size_t j = first; j <= first + curves[c]->degree; ++j) {
      if (c + 1 < curves.size()) {
        all.push_back({static_cast<int>(place + j), c, basis[j - first]});
      } else if (j > 0) {
        all.push_back(
            {static_cast<int>(place + j - 1), c, basis[j - first] * curves[c]->controls[j] / curves[c]->at(u)});
      }
    }
  }
  return all;
}

void add_block(WhittleSums& sums, const Periodograms& grid, std::size_t block, const LocalProcess& process,
               Matrix& slopes) {
  const Arfima frozen = process.at(grid.centres[block]);
  std::vector<double> ratios(grid.power.rows(), 1.0);
  apply_factor(grid, frozen.arma.ar, -1, ratios, slopes, 0);
  apply_factor(grid, frozen.arma.ma, 1, ratios, slopes, frozen.arma.ar.size());
  sums.logs += sum_of_logs(ratios) + 2 * std::log(frozen.sigma) * ratios.size() - frozen.d * sum(grid.log_differences);
  for (std::size_t f = 0; f < ratios.size(); ++f) {
    const double memory = process.d ? std::exp(frozen.d * grid.log_differences[f]) : 1;
    ratios[f] = grid.power(f, block) * memory / (ratios[f] * frozen.sigma * frozen.sigma);
  }
  sums.ratios += sum(ratios);

  const std::size_t curves = slopes.columns();
  Matrix products(curves, curves);
  Point plain(curves);
  Point weighted(curves);
  for (std::size_t i = 0; i < curves; ++i) {
    plain[i] = sum(slopes.column(i));
    weighted[i] = dot(ratios, slopes.column(i));
    for (std::size_t j = 0; j <= i; ++j) products(i, j) = products(j, i) = dot(slopes.column(i), slopes.column(j));
  }
  const auto all = influences(process, grid.centres[block]);
  for (const Influence& a : all) {
    sums.slopes[a.parameter] += a.weight * plain[a.curve];
    sums.weighted_slopes[a.parameter] += a.weight * weighted[a.curve];
    for (const Influence& b : all) {
      sums.products[a.parameter * sums.slopes.size() + b.parameter] += a.weight * b.weight * products(a.curve, b.curve);
    }
  }
}

}  // namespace

Periodograms::Periodograms(std::span<const double> series, bool in_blocks) {
  const std::size_t n = series.size();
  const std::size_t length =
      in_blocks ? std::min(n / 2, fast_fft_size(static_cast<std::size_t>(std::pow(n, 0.65)))) : n;
  const std::size_t blocks = in_blocks ? 2 * n / length - 1 : 1;
  std::vector<double> taper(length, 1.0);
  for (std::size_t t = 0; in_blocks && t < length; ++t) taper[t] = std::sin(std::numbers::pi * (t + 0.5) / length);
  const double energy = dot(taper, taper);
  power = Matrix((length - 1) / 2, blocks);
  RealFft fft(length);
  std::vector<double> tapered(length);
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t begin = block * (n - length) / std::max<std::size_t>(1, blocks - 1);
    centres.push_back((begin + length / 2.0) / n);
    for (std::size_t t = 0; t < length; ++t) tapered[t] = taper[t] * series[begin + t];
    const auto spectrum = fft.forward(tapered);
    for (std::size_t f = 0; f < power.rows(); ++f) {
      power(f, block) =
          (spectrum[f + 1].real() * spectrum[f + 1].real() + spectrum[f + 1].imag() * spectrum[f + 1].imag()) / energy;
    }
  }
  for (std::size_t f = 1; f <= power.rows(); ++f) {
    const double half = std::numbers::pi * f / length;
    const double sine = std::sin(half);
    cosines.push_back(1 - 2 * sine * sine);
    sines.push_back(2 * sine * std::sqrt(1 - sine * sine));
    log_differences.push_back(2 * std::log(2 * sine));
  }
}

void WhittleSurface::score(const Point& point, Score& result) const {
  result.deviance = std::numeric_limits<double>::infinity();
  if (!valid(point)) return;
  const int k = own_parameters();
  const LocalProcess candidate = process(point);
  Matrix slopes(periodograms_.power.rows(), curves().size(), 2.0);  // 2 is the slope in log sigma.
  if (candidate.d)
    std::ranges::transform(periodograms_.log_differences, slopes.column(slopes.columns() - 2).begin(), std::negate());
  WhittleSums sums(k);
  for (std::size_t block = 0; block < periodograms_.centres.size(); ++block)
    add_block(sums, periodograms_, block, candidate, slopes);

  const double n = observations();
  const auto count = static_cast<double>(periodograms_.power.rows() * periodograms_.power.columns());
  if (!(sums.ratios > 0)) return;
  result.sum_of_squares = n * sums.ratios / count;
  result.deviance = n * (std::log(sums.ratios / count) + sums.logs / count);
  result.gradient.resize(k);
  result.curvature.resize(static_cast<std::size_t>(k) * k);
  for (int i = 0; i < k; ++i) {
    result.gradient[i] = n * (sums.slopes[i] / count - sums.weighted_slopes[i] / sums.ratios);
    for (int j = 0; j < k; ++j) {
      result.curvature[i * k + j] = n * (sums.products[i * k + j] - sums.slopes[i] * sums.slopes[j] / count) / count;
    }
  }
}

}  // namespace nonstat::inline model_detail
