#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "covariance/kernel.hpp"
#include "covariance/markov_blocks.hpp"
#include "numeric/lane_kernel.hpp"
#include "numeric/log_product.hpp"

namespace nonstat::inline covariance_detail {
namespace {

/// Multiplies `count` rows of a block's size, with the given strides, by its transition or the transpose.
template <int Size, bool Back>
[[gnu::always_inline]] inline void move(const Square& t, double* x, int entry_stride, int stride, int count) {
  const Square a = t;
  for (int c = 0; c < count; ++c, x += stride) {
    double old[Size];
    for (int i = 0; i < Size; ++i) old[i] = x[i * entry_stride];
    for (int i = 0; i < Size; ++i) {
      double sum = (Back ? a[0][i] : a[i][0]) * old[0];
      for (int j = 1; j < Size; ++j) sum += (Back ? a[j][i] : a[i][j]) * old[j];
      x[i * entry_stride] = sum;
    }
  }
}

/// The filter and smoother. `Single` is the size of the only block, or 0 for any blocks, and `Columns` the number of
/// columns, or 0 for any. A row of the state holds a row of the covariance, then that entry's mean for each column, so
/// that one loop moves both. On the way back they hold de Jong's N and r.
template <int Single, int Columns>
class Filter {
 public:
  Filter(std::vector<Block> blocks, const Sites& sites, const Matrix& x)
      : blocks_(std::move(blocks)), sites_(sites), x_(x), states_(blocks_.back().first + blocks_.back().size) {}

  /// Without `wanted`, only the Gram matrix is found.
  Conditional run(std::optional<Wanted> wanted) {
    const std::size_t n = x_.rows();
    Conditional out{.gram = {Matrix(p(), p())}};
    const bool causal = wanted && wanted->causal, back = wanted && !causal;
    if (wanted) out.means = Matrix(n, p());
    if (wanted && wanted->variances) out.variances = filled(n);
    if (causal) out.whitened = Matrix(n, p());
    if (back) gains_ = filled(n * m());
    forward(out, causal);
    if (back && wanted->variances) backward<true>(out);
    if (back && !wanted->variances) backward<false>(out);
    return out;
  }

 private:
  [[nodiscard]] int m() const { return Single > 0 ? Single : states_; }
  [[nodiscard]] int p() const { return Columns > 0 ? Columns : static_cast<int>(x_.columns()); }
  [[nodiscard]] int width() const { return m() + p(); }
  [[nodiscard]] std::span<Block> blocks() { return {blocks_.data(), Single > 0 ? 1 : blocks_.size()}; }
  static int first(const Block& block) { return Single > 0 ? 0 : block.first; }
  static int size(const Block& block) { return Single > 0 ? Single : block.size; }

  /// Zeros: on the stack, where they can stay in registers, if the sizes are known.
  [[nodiscard]] auto zeros(int rows) const {
    if constexpr (Single > 0 && Columns > 0) {
      return std::array<double, Single*(Single + Columns)>{};
    } else {
      return std::vector<double>(rows * width());
    }
  }

  [[nodiscard]] auto copy_of_blocks() const {
    if constexpr (Single > 0) {
      return std::array{blocks_[0]};
    } else {
      return blocks_;
    }
  }

  template <bool Back>
  [[gnu::always_inline]] void move_block(const Block& block, double* x, int entry_stride, int stride, int count) {
    if (size(block) == 1) move<1, Back>(block.transition, x, entry_stride, stride, count);
    if (size(block) == 2) move<2, Back>(block.transition, x, entry_stride, stride, count);
    if (size(block) == 3) move<3, Back>(block.transition, x, entry_stride, stride, count);
  }

  /// Crosses the interval before site t.
  template <bool Back, bool Covariances>
  [[gnu::always_inline]] void cross(double* state, std::size_t t, Intervals& intervals, std::span<Block> moving) {
    intervals.span(moving, t, !Back);
    const int skipped = Covariances ? 0 : m();
    for (const Block& b : moving)
      move_block<Back>(b, state + first(b) * width() + skipped, width(), 1, width() - skipped);
    if (!Covariances) return;
    for (const Block& b : moving) {
      move_block<Back>(b, state + first(b), 1, width(), m());
      if (!Back) add(state, b, b.noise);
    }
  }

  [[gnu::always_inline]] void add(double* state, const Block& block, const Square& covariance) {
    for (int i = 0; i < size(block); ++i) {
      for (int j = 0; j < size(block); ++j) state[(first(block) + i) * width() + first(block) + j] += covariance[i][j];
    }
  }

  /// z'v, where z picks the first entry of each block.
  [[gnu::always_inline]] double signal(const double* v, int stride = 1) {
    double sum = v[0];
    for (const Block& block : blocks().subspan(1)) sum += v[block.first * stride];
    return sum;
  }

  void forward(Conditional& out, bool causal) {
    auto state = zeros(m());
    auto row = zeros(1);  // P z, then the predictions, which become minus the innovations.
    for (const Block& block : blocks()) add(state.data(), block, block.start(sites_.step));
    Intervals intervals(sites_.times, blocks_);
    auto moving = copy_of_blocks();
    LogProduct determinant;
    double precision = 0;
    for (std::size_t t = 0; t < x_.rows(); ++t) {
      if (t > 0) cross<false, true>(state.data(), t, intervals, moving);
      // The last site's update comes after the move, which therefore need not wait for its division.
      if (precision != 0) {
        for (const Block& b : moving) move_block<false>(b, row.data() + first(b), 1, 1, 1);
        for (int i = 0; i < m(); ++i) {
          const double gain = row[i];
          for (int j = 0; j < width(); ++j) state[i * width() + j] -= gain * row[j] * precision;
        }
      }
      precision = 0;
      for (int j = 0; j < width(); ++j) row[j] = signal(&state[j], width());
      const double prior = signal(row.data()), total = prior + sites_.noise[t];
      for (int j = 0; !gains_.empty() && j < m(); ++j) gains_[t * m() + j] = row[j];
      for (int j = 0; !out.means.empty() && j < p(); ++j) out.means(t, j) = row[m() + j];
      if (!out.variances.empty()) out.variances[t] = prior;
      if (std::isnan(sites_.noise[t])) continue;
      if (!(total > 0)) throw NotPositive();
      precision = 1 / total;
      for (int j = 0; j < p(); ++j) row[m() + j] -= x_(t, j);
      for (int j = 0; j < p(); ++j) {
        const double weighted = row[m() + j] * precision;
        double* products = out.gram.products.column(j).data();
        for (int i = 0; i < p(); ++i) products[i] += weighted * row[m() + i];
        if (!causal) continue;
        out.means(t, j) -= prior * weighted;
        out.whitened(t, j) = -weighted * std::sqrt(total);
      }
      if (causal && !out.variances.empty()) out.variances[t] = prior * sites_.noise[t] * precision;
      determinant.multiply(total);
    }
    out.gram.log_determinant += determinant.value();
  }

  template <bool Variances>
  void backward(Conditional& out) {
    auto state = zeros(m());
    auto row = zeros(1);  // g'N, then g'r, where g = P z.
    Intervals intervals(sites_.times, blocks_);
    auto moving = copy_of_blocks();
    const int from = Variances ? 0 : m();
    for (std::size_t t = x_.rows(); t-- > 0;) {
      const double* g = &gains_[t * m()];
      for (int j = from; j < width(); ++j) row[j] = g[0] * state[j];
      for (int i = 1; i < m(); ++i) {
        for (int j = from; j < width(); ++j) row[j] += g[i] * state[i * width() + j];
      }
      const bool observed = !std::isnan(sites_.noise[t]);
      const double prior = signal(g), precision = observed ? 1 / (prior + sites_.noise[t]) : 0;
      for (int j = 0; j < p(); ++j) {
        const double weight = observed ? (x_(t, j) - out.means(t, j) - row[m() + j]) * precision : 0;
        out.means(t, j) += row[m() + j] + prior * weight;
        for (const Block& block : blocks()) state[first(block) * width() + m() + j] += weight;
      }
      if (Variances) {
        double explained = 0;
        for (int j = 0; j < m(); ++j) explained += row[j] * g[j];
        const double kept = observed ? sites_.noise[t] * precision : 1;
        out.variances[t] = kept * (prior - kept * explained);
        for (const Block& a : blocks()) {
          for (int j = 0; j < m(); ++j) {
            state[first(a) * width() + j] -= row[j] * precision;
            state[j * width() + first(a)] -= row[j] * precision;
          }
          for (const Block& b : blocks())
            state[first(a) * width() + first(b)] += precision * (1 + explained * precision);
        }
      }
      if (t > 0) cross<true, Variances>(state.data(), t, intervals, moving);
    }
  }

  std::vector<Block> blocks_;
  const Sites& sites_;
  const Matrix& x_;
  int states_;
  std::vector<double> gains_;  ///< P z at every site.
};

/// The Gram matrix when every block has one entry, as for a power law. The transition is then diagonal, so that the
/// update, the move to the next site and its prediction are one pass over the state. Rows are as in Filter.
template <class V>
Gram diagonal_gram(std::vector<Block>& blocks, const Sites& sites, const Matrix& x) {
  constexpr std::size_t lanes = width_of<V>, batch = 32;
  const std::size_t n = x.rows(), m = blocks.size(), p = x.columns(), vectors = (m + p + lanes - 1) / lanes;
  Arena arena;
  const auto rows = [&](std::size_t count) { return arena.zeros<V>(count * vectors); };
  const auto entries = [&](V* matrix, std::size_t i) { return scalars(matrix + i * vectors); };
  V *state = rows(m), *noise = rows(m), *data = rows(batch), *products = rows(p);
  V *decay = rows(1), *row = rows(1), *next = rows(1);
  std::fill_n(scalars(decay), m + p, 1.0);
  for (std::size_t i = 0; i < m; ++i) entries(state, i)[i] = scalars(row)[i] = blocks[i].start(sites.step)[0][0];
  Gram gram{Matrix(p, p)};
  Intervals intervals(sites.times, blocks);
  LogProduct determinant;
  for (std::size_t t = 0; t < n; ++t, std::swap(row, next)) {
    for (std::size_t j = 0; t % batch == 0 && j < p; ++j) {
      for (std::size_t k = 0; k < std::min(batch, n - t); ++k) entries(data, k)[m + j] = x(t + k, j);
    }
    if (t + 1 < n && intervals.span(blocks, t + 1, true)) {
      for (std::size_t i = 0; i < m; ++i) {
        scalars(decay)[i] = blocks[i].transition[0][0];
        entries(noise, i)[i] = blocks[i].noise[0][0];
      }
    }
    double precision = 0;
    if (!std::isnan(sites.noise[t])) {
      const double total = std::accumulate(scalars(row), scalars(row) + m, sites.noise[t]);
      if (!(total > 0)) throw NotPositive();
      precision = 1 / total;
      determinant.multiply(total);
      for (std::size_t c = m / lanes; c < vectors; ++c) row[c] -= data[t % batch * vectors + c];
    }
    for (std::size_t c = 0; c < vectors; ++c) {
      const V own = row[c], own_decay = decay[c];
      V sum{};
      for (std::size_t i = 0, at = c; i < m; ++i, at += vectors) {
        state[at] = (state[at] - scalars(row)[i] * own * precision) * (scalars(decay)[i] * own_decay) + noise[at];
        sum += state[at];
      }
      next[c] = sum;
      for (std::size_t j = 0; c >= m / lanes && j < p; ++j) {
        products[j * vectors + c] += scalars(row)[m + j] * own * precision;
      }
    }
  }
  for (std::size_t j = 0; j < p; ++j) std::copy_n(entries(products, j) + m, p, gram.products.column(j).begin());
  gram.log_determinant += determinant.value();
  return gram;
}

Conditional solve(const Covariance& covariance, const Sites& sites, const Matrix& x, std::optional<Wanted> wanted) {
  const FlushDenormals flush;
  auto blocks = blocks_of(covariance, sites);
  if (!wanted && std::ranges::all_of(blocks, [](const Block& block) { return block.size == 1; })) {
    Conditional out;
    run_on_lanes(static_cast<int>(blocks.size() + x.columns()),
                 [&]<class V>() { out.gram = diagonal_gram<V>(blocks, sites, x); });
    return out;
  }
  const int single = blocks.size() == 1 ? blocks[0].size : 0;
  if (single == 1) return Filter<1, 0>(std::move(blocks), sites, x).run(wanted);
  if (single == 2 && x.columns() == 1) return Filter<2, 1>(std::move(blocks), sites, x).run(wanted);
  if (single == 2) return Filter<2, 0>(std::move(blocks), sites, x).run(wanted);
  return Filter<0, 0>(std::move(blocks), sites, x).run(wanted);
}

}  // namespace

const Solver markov_solver{
    "state space", [](const Covariance& c, const Sites& s, const Matrix& x) { return solve(c, s, x, {}).gram; },
    [](const Covariance& c, const Sites& s, const Matrix& x, Wanted wanted) { return solve(c, s, x, wanted); }};

}  // namespace nonstat::inline covariance_detail
