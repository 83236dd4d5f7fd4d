#pragma once
#include <algorithm>
#include <cstddef>

#include "model/arima/arma_lanes.hpp"
#include "model/fitting/gaps.hpp"

namespace nonstat::inline model_detail {

/// The exact innovations of an ARIMA series with gaps, by the Kalman filter, in O(r²) a step.
///
/// The state is Harvey's (1989) for the ARMA part, with r = max(p, q + 1) entries of which the first is w[t],
/// followed by the unknown values that the differences still reach: see Gaps.
template <class V>
class GapFilter {
 public:
  GapFilter(const ArmaLanes<V>& arma, const Gaps& gaps, Arena& arena)
      : arma_(arma),
        gaps_(gaps),
        r_(std::max(arma.shape.ar_degree(), arma.shape.ma_degree() + 1)),
        size_(r_ + gaps.places()),
        state_(arena.zeros<V>(4 * (size_ + 1))),
        m_(state_ + size_ + 1),
        gain_(m_ + size_ + 1),
        first_(gain_ + size_ + 1),
        p_(arena.zeros<V>(static_cast<std::size_t>(size_) * (size_ + 1) / 2)),
        loadings_(arena.uninitialised<Gaps::Loading>(gaps.places())) {
    // The stationary P solves P = T P T' + b b'. Its first column is known, and the rest follows from the corner.
    const V* x = arma.covariance_numerator(arena);
    const V* a = arma.a;
    for (int i = 0; i < r_; ++i) first_[i] = x[i] + a[i] * x[0];
    for (int i = r_ - 1; i >= 0; --i) {
      for (int j = 0; j <= i; ++j) {
        row(i)[j] = (i + 1 < r_ ? row(i + 1)[j + 1] : V{}) + arma.b[i] * arma.b[j] - a[i + 1] * first_[j + 1] -
                    a[j + 1] * first_[i + 1] + a[i + 1] * a[j + 1] * first_[0];
      }
    }
  }

  void run(int count, V* values, V* variances) { run_steps(*this, count, values, variances); }

  /// Takes one input, and leaves its prediction error and variance. Tells whether it counts in the likelihood.
  bool step(V& value, V& variance) {
    const std::size_t t = step_++;
    const bool absent = gaps_.absent(t);
    const bool plain = !absent && !gaps_.in_reach(t);
    plain_run_ = plain ? plain_run_ + 1 : 0;
    steady_ = steady_ && plain;
    if (steady_) {
      value -= state_[0];
      variance = m_[0];
      for (int i = 0; i < r_; ++i) state_[i] += gain_[i] * value;
      advance_state();
      return true;
    }

    const int size = plain ? r_ : size_;
    predict(t, size, value, variance);
    const auto& diffuse = gaps_.diffuse_steps();
    const bool fixes_start = next_diffuse_ < diffuse.size() && diffuse[next_diffuse_].step == t;
    if (absent || fixes_start) {
      if (absent) remember(r_ + gaps_.place(t), value, variance);
      if (fixes_start) fix_start(diffuse[next_diffuse_++].gain.data(), value, variance);
      std::fill_n(gain_, size, V{});
    } else {
      const V inverse = 1 / variance;
      for (int i = 0; i < size; ++i) {
        gain_[i] = m_[i] * inverse;
        state_[i] += gain_[i] * value;
      }
    }
    advance_state();
    advance_covariance(size, plain);
    return !absent && !fixes_start;
  }

  /// Whether P has stopped changing. Away from gaps its diagonal only falls, so the trace tells.
  [[nodiscard]] bool settled() {
    if (steady_) return true;
    V trace{};
    for (int i = 0; i < r_; ++i) trace += row(i)[i];
    const V change = trace - last_trace_;
    const bool undisturbed = plain_run_ >= step_ - last_check_;
    last_trace_ = trace;
    last_check_ = step_;
    return undisturbed && all_at_most(change * change, 1e-30 * trace * trace);
  }

  /// Stops updating P until the next gap.
  void freeze() { steady_ = true; }

 private:
  V* row(int i) { return p_ + static_cast<std::size_t>(i) * (i + 1) / 2; }  ///< Of the lower triangle.
  V& at(int i, int j) { return i >= j ? row(i)[j] : row(j)[i]; }

  /// Sets m = P z, and turns `value` into value - z' state, whose variance is z' P z.
  void predict(std::size_t t, int size, V& value, V& variance) {
    const int count = size > r_ ? gaps_.loadings(t, loadings_) : 0;
    value -= state_[0];
    for (int i = 0; i < size; ++i) m_[i] = row(i)[0];
    for (int k = 0; k < count; ++k) {
      const auto [place, weight] = loadings_[k];
      value -= weight * state_[r_ + place];
      for (int i = 0; i < size; ++i) m_[i] += weight * at(i, r_ + place);
    }
    variance = m_[0];
    for (int k = 0; k < count; ++k) variance += loadings_[k].weight * m_[r_ + loadings_[k].place];
  }

  void remember(int entry, V error, V variance) {
    if (size_ == r_) return;
    state_[entry] = -error;
    for (int i = 0; i < size_; ++i) at(i, entry) = m_[i];
    at(entry, entry) = variance;
  }

  void fix_start(const double* gain, V error, V variance) {
    for (int i = r_; i < size_; ++i) {
      const double gain_i = gain[i - r_];
      state_[i] += gain_i * error;
      for (int j = 0; j <= i; ++j) row(i)[j] -= gain_i * m_[j];
      for (int j = r_; j <= i; ++j) row(i)[j] += gain[j - r_] * (gain_i * variance - m_[i]);
    }
  }

  void advance_state() {
    const V first = state_[0];
    std::copy(state_ + 1, state_ + r_, state_);
    state_[r_ - 1] = V{};
    for (const int lag : arma_.shape.ar_lags) state_[lag - 1] -= arma_.a[lag] * first;
  }

  /// P = T (P - gain m') T' + b b'. T shifts the ARMA entries up and adds the AR coefficients times the first,
  /// which after a `plain` step is known exactly and adds nothing.
  void advance_covariance(int size, bool plain) {
    const auto& shape = arma_.shape;
    const bool carries_first = !plain && !shape.ar_lags.empty();
    if (carries_first) {
      for (int i = 0; i < size; ++i) first_[i] = row(i)[0] - gain_[i] * m_[0];
    }
    for (int i = 0; i + 1 < r_; ++i) subtract(row(i), row(i + 1) + 1, gain_[i + 1], m_ + 1, i + 1);
    std::fill_n(row(r_ - 1), r_, V{});
    for (int i = r_; i < size; ++i) {
      subtract(row(i), row(i) + 1, gain_[i], m_ + 1, r_ - 1);
      row(i)[r_ - 1] = V{};
      subtract(row(i) + r_, row(i) + r_, gain_[i], m_ + r_, i - r_ + 1);
    }

    row(0)[0] += 1;
    for (const int high : shape.ma_lags) {
      row(high)[0] += arma_.b[high];
      for (const int low : shape.ma_lags) {
        if (low <= high) row(high)[low] += arma_.b[high] * arma_.b[low];
      }
    }
    if (!carries_first) return;
    for (const int lag : shape.ar_lags) {
      const V a = arma_.a[lag];
      for (int j = 0; j + 1 < r_; ++j) at(lag - 1, j) -= (j == lag - 1 ? 2 * a : a) * first_[j + 1];
      for (int j = r_; j < size; ++j) row(j)[lag - 1] -= a * first_[j];
      for (const int other : shape.ar_lags) {
        if (other <= lag) row(lag - 1)[other - 1] += a * arma_.a[other] * first_[0];
      }
    }
  }

  static void subtract(V* to, const V* from, V factor, const V* term, int count) {
    for (int j = 0; j < count; ++j) to[j] = from[j] - factor * term[j];
  }

  V last_trace_{};
  const ArmaLanes<V>& arma_;
  const Gaps& gaps_;
  int r_;
  int size_;
  V* state_;
  V* m_;
  V* gain_;
  V* first_;  ///< The first column of P.
  V* p_;
  Gaps::Loading* loadings_;
  std::size_t step_ = 0;
  std::size_t plain_run_ = 0;
  std::size_t last_check_ = 0;
  std::size_t next_diffuse_ = 0;
  bool steady_ = false;
};

}  // namespace nonstat::inline model_detail
