#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/toeplitz.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {
namespace {

using Polynomial = std::vector<double>;
using Spectrum = std::vector<Complex>;

/// a b, without the checks for infinities that slow the standard product.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Spectrum transform(RealFft& fft, std::span<const double> values) {
  const auto spectrum = fft.forward(values);
  return {spectrum.begin(), spectrum.end()};
}

/// The inverse transform of the spectrum whose entry k is `entry(k)`.
template <class Entry>
std::span<double> synthesise(RealFft& fft, Entry entry) {
  const auto spectrum = fft.spectrum();
  for (std::size_t k = 0; k < spectrum.size(); ++k) spectrum[k] = entry(k);
  return fft.inverse();
}

/// k steps of Levinson's recursion take the forward and delayed backward filters (f, g) to (a f + c g, c* f + a* g),
/// where a and c have k coefficients and a*(z) = z^k a(1/z).
struct Steps {
  Polynomial a;
  Polynomial c;
};

/// (x, y) becomes (x - partial y, y - partial x), in whole vectors, so both need room past `count`.
template <class V>
void rotate(double* x, double* y, std::size_t count, double partial) {
  for (std::size_t j = 0; j < count; j += width_of<V>) {
    const V first = load<V>(x + j), second = load<V>(y + j);
    store(x + j, first - partial * second);
    store(y + j, second - partial * first);
  }
}

/// Schur's algorithm, in O(k²). p and q are the covariances of the two filters' outputs with the next k values.
/// Appends the variance after each step.
Steps schur_directly(Polynomial p, Polynomial q, std::vector<double>& variances) {
  const std::size_t k = p.size();
  // a* and c* move up one place with each step, so they are held at the ends of their arrays, which moves them for
  // free.
  const std::size_t room = k + width_of<Lanes8>;
  Polynomial a(room), c(room), a_star(room), c_star(room);
  p.resize(room);
  q.resize(room);
  a[0] = a_star[k] = 1;
  run_on_lanes(8, [&]<class V>() {
    for (std::size_t m = 0; m < k; ++m) {
      const double partial = p[m] / q[0];
      rotate<V>(&p[m], q.data(), k - m, partial);
      rotate<V>(a.data(), &c_star[k - m], m + 1, partial);
      rotate<V>(c.data(), &a_star[k - m], m + 1, partial);
      variances.push_back(q[0]);
    }
  });
  a.resize(k);
  c.resize(k);
  return {std::move(a), std::move(c)};
}

/// The same by halves, with the first half's steps applied to p and q by FFT.
Steps schur(Polynomial p, Polynomial q, std::vector<double>& variances) {
  constexpr std::size_t most_direct = 160;
  const std::size_t k = p.size();
  if (k <= most_direct) return schur_directly(std::move(p), std::move(q), variances);
  RealFft fft(fast_fft_size(k));
  const std::size_t half = fft.size() / 2;
  const Spectrum ps = transform(fft, p), qs = transform(fft, q);
  p.resize(half);
  q.resize(half);
  const Steps first = schur(std::move(p), std::move(q), variances);
  const Spectrum a = transform(fft, first.a), c = transform(fft, first.c);
  // A delay of half the length alternates the signs of a spectrum.
  const auto star = [](const Spectrum& x, std::size_t j) { return std::conj(x[j]) * (j % 2 == 0 ? 1.0 : -1.0); };
  const auto part = [&](std::size_t from, auto entry) {
    const auto values = synthesise(fft, entry).subspan(from, k - from);
    return Polynomial(values.begin(), values.end());
  };
  p = part(half, [&](std::size_t j) { return times(a[j], ps[j]) + times(c[j], qs[j]); });
  q = part(half, [&](std::size_t j) { return times(star(c, j), ps[j]) + times(star(a, j), qs[j]); });
  const Steps second = schur(std::move(p), std::move(q), variances);
  const Spectrum a2 = transform(fft, second.a), c2 = transform(fft, second.c);
  return {part(0, [&](std::size_t j) { return times(a2[j], a[j]) + times(c2[j], star(c, j)); }),
          part(0, [&](std::size_t j) { return times(a2[j], c[j]) + times(c2[j], star(a, j)); })};
}

/// (0, fₙ₋₁, ..., f₁)
Polynomial mirrored(const Polynomial& filter) {
  Polynomial mirror(filter.size());
  std::reverse_copy(filter.begin() + 1, filter.end(), mirror.begin() + 1);
  return mirror;
}

/// v T⁻¹ = F F' - G G', where F and G are the lower triangular Toeplitz matrices of the filter and of its mirror,
/// and v is the last variance.
struct GohbergSemencul {
  explicit GohbergSemencul(const Polynomial& filter)
      : fft(fast_fft_size(2 * filter.size())), f(transform(fft, filter)), g(transform(fft, mirrored(filter))) {}

  /// Sets F'x and G'x.
  void split(std::span<const double> x, std::span<double> by_f, std::span<double> by_g) {
    const Spectrum xs = transform(fft, x);
    std::copy_n(synthesise(fft, [&](std::size_t k) { return times(std::conj(f[k]), xs[k]); }).begin(), x.size(),
                by_f.begin());
    std::copy_n(synthesise(fft, [&](std::size_t k) { return times(std::conj(g[k]), xs[k]); }).begin(), x.size(),
                by_g.begin());
  }

  void solve(std::span<double> b, double variance) {
    Polynomial by_g(b.size());
    split(b, b, by_g);
    const Spectrum first = transform(fft, b), second = transform(fft, by_g);
    const auto x = synthesise(fft, [&](std::size_t k) { return times(f[k], first[k]) - times(g[k], second[k]); });
    for (std::size_t i = 0; i < b.size(); ++i) b[i] = x[i] / variance;
  }

  RealFft fft;
  Spectrum f;
  Spectrum g;
};

}  // namespace

std::optional<ToeplitzInverse> ToeplitzInverse::of(std::span<const double> column) {
  if (column.empty()) return std::nullopt;
  ToeplitzInverse inverse;
  inverse.variances_.reserve(column.size());
  inverse.variances_.push_back(column[0]);
  // A floor far below rounding keeps a decaying column from filling the recursion with slow subnormal numbers.
  Polynomial floored(column.begin(), column.end());
  for (double& value : floored) value += 1e-100 * column[0];
  const Steps steps =
      schur({floored.begin() + 1, floored.end()}, {floored.begin(), floored.end() - 1}, inverse.variances_);
  if (!std::ranges::all_of(inverse.variances_, [](double v) { return v > 0 && std::isfinite(v); })) return std::nullopt;
  inverse.filter_ = steps.a;
  inverse.filter_.push_back(0);
  for (std::size_t j = 0; j < steps.c.size(); ++j) inverse.filter_[j + 1] += steps.c[j];
  inverse.filter_[0] = 1;
  return inverse;
}

double ToeplitzInverse::log_determinant() const {
  return std::accumulate(variances_.begin(), variances_.end(), 0.0,
                         [](double sum, double variance) { return sum + std::log(variance); });
}

std::vector<double> ToeplitzInverse::solve(std::span<const double> b) const {
  std::vector<double> x(b.begin(), b.end());
  GohbergSemencul(filter_).solve(x, variances_.back());
  return x;
}

Matrix ToeplitzInverse::solve(Matrix b) const {
  GohbergSemencul formula(filter_);
  for (std::size_t j = 0; j < b.columns(); ++j) formula.solve(b.column(j), variances_.back());
  return b;
}

Matrix ToeplitzInverse::quadratic_form(const Matrix& x) const {
  GohbergSemencul formula(filter_);
  const std::size_t p = x.columns();
  Matrix by_f(size(), p), by_g(size(), p), form(p, p);
  for (std::size_t j = 0; j < p; ++j) {
    formula.split(x.column(j), by_f.column(j), by_g.column(j));
    for (std::size_t i = 0; i <= j; ++i) {
      const double difference = dot(by_f.column(i), by_f.column(j)) - dot(by_g.column(i), by_g.column(j));
      form(i, j) = form(j, i) = difference / variances_.back();
    }
  }
  return form;
}

std::vector<double> ToeplitzInverse::diagonal() const {
  const Polynomial mirror = mirrored(filter_);
  std::vector<double> entries(size());
  double sum = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    sum += filter_[i] * filter_[i] - mirror[i] * mirror[i];
    entries[i] = sum / variances_.back();
  }
  return entries;
}

Matrix ToeplitzInverse::submatrix(std::span<const std::size_t> indices) const {
  // Along a diagonal, v T⁻¹(i, j) = v T⁻¹(i - 1, j - 1) + fᵢ fⱼ - gᵢ gⱼ. Only the diagonals in use are summed.
  const Polynomial mirror = mirrored(filter_);
  std::vector<double> sums(size());
  std::vector<std::size_t> summed(size());
  Matrix part(indices.size(), indices.size());
  for (std::size_t j = 0; j < indices.size(); ++j) {
    for (std::size_t i = j; i < indices.size(); ++i) {
      const std::size_t lag = indices[i] - indices[j];
      const std::size_t from = summed[lag];
      const auto terms = [&](const Polynomial& x) {
        const std::size_t count = indices[j] + 1 - from;
        return dot(std::span(x).subspan(from, count), std::span(x).subspan(from + lag, count));
      };
      sums[lag] += terms(filter_) - terms(mirror);
      summed[lag] = indices[j] + 1;
      part(i, j) = part(j, i) = sums[lag] / variances_.back();
    }
  }
  return part;
}

}  // namespace nonstat
