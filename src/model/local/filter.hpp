#pragma once
#include <algorithm>
#include <cmath>

#include "model/fitting/gaps.hpp"
#include "model/local/track.hpp"

namespace nonstat::inline model_detail {

/// The Kalman filter of a LocalProcess, in O(log² n) a step with long memory and O(r²) without.
///
/// The state has two parts. The modes hold the long memory. The short part is z[t]; then s, with x[t] = z[t] + s[0];
/// and then, if there are gaps and differences, what the last few filled values are off by (see Gaps).
template <class V>
class LocalFilter {
 public:
  /// `gaps` may be null. Without a stationary start, all before the first step is zero.
  LocalFilter(const Track<V>& track, const Modes& modes, const Gaps* gaps, int differences, bool stationary_start,
              Arena& arena)
      : track_(track),
        decay_(modes.decays().data()),
        gaps_(gaps),
        k_(modes.count()),
        r_(track.order()),
        lags_(gaps != nullptr ? differences : 0),
        size_(1 + r_ + lags_),
        modes_(arena.zeros<V>(3 * (k_ + size_))),
        short_(modes_ + k_),
        m_(short_ + size_),
        gain_(m_ + k_ + size_),
        p_modes_(arena.zeros<V>(k_ * (k_ + 1) / 2)),
        p_short_(arena.zeros<V>(size_ * (k_ + size_))) {
    if (stationary_start) start(arena);
  }

  void run(int count, V* values, V* variances) { run_steps(*this, count, values, variances); }

  /// Takes one input, and leaves its prediction error and variance. Tells whether it counts in the likelihood.
  bool step(V& value, V& variance) {
    const bool absent = gaps_ != nullptr && gaps_->absent(step_);
    const bool counts = !absent && !fixes_start();
    const V input = value;
    value -= predict(variance);
    correct(value, variance, absent);
    advance(absent, input);
    return counts;
  }

  /// The next value, if its error is `shock` standard deviations.
  double draw(double shock) {
    double variance = 0;
    const double mean = predict(variance);
    const double error = shock * std::sqrt(variance);
    correct(error, variance, false);
    advance(false, 0);
    return mean + error;
  }

  [[nodiscard]] static bool settled() { return false; }
  static void freeze() {}

 private:
  V* mode_row(int i) { return p_modes_ + i * (i + 1) / 2; }  ///< Of the lower triangle.
  /// The covariances of a short entry with the modes, and then with the short part.
  V* short_row(int i) { return p_short_ + i * (k_ + size_); }
  [[nodiscard]] double input_weight(int mode) const { return mode + 1 < k_ ? 1 : 0; }

  [[nodiscard]] bool fixes_start() const {
    return gaps_ != nullptr &&
           std::ranges::any_of(gaps_->diffuse_steps(), [&](const auto& d) { return d.step == step_; });
  }

  /// The observation, as a function of a short part whose entries are `stride` apart.
  V observed(const V* x, int stride) const {
    V sum = r_ > 0 ? x[0] + x[stride] : x[0];
    if (lags_ == 1) sum += x[(r_ + 1) * stride];
    if (lags_ == 2) sum += 2 * x[(r_ + 1) * stride] - x[(r_ + 2) * stride];
    return sum;
  }

  /// Forms z = sigma (e + w'm), and lets the modes take e in. Their own covariance follows in `correct`.
  void form_noise() {
    const V* w = track_.weights();
    const V sigma = track_.sigma();
    V* noise = short_row(0);
    for (int i = 0; i < k_; ++i) {
      const V* row = mode_row(i);
      V sum = row[i] * w[i];
      for (int j = 0; j < i; ++j) {
        sum += row[j] * w[j];
        noise[j] += row[j] * w[i];
      }
      noise[i] = sum;
    }
    V mean{};
    V variance = broadcast<V>(1);
    for (int j = 0; j < k_; ++j) {
      mean += w[j] * modes_[j];
      variance += w[j] * noise[j];
      modes_[j] *= decay_[j];
      noise[j] = sigma * (decay_[j] * noise[j] + input_weight(j));
    }
    short_[0] = sigma * mean;
    noise[k_] = sigma * sigma * variance;
    for (int i = 1; i < size_; ++i) {
      V* row = short_row(i);
      V sum{};
      for (int j = 0; j < k_; ++j) {
        sum += w[j] * row[j];
        row[j] *= decay_[j];
      }
      noise[k_ + i] = row[k_] = sigma * sum;
    }
  }

  V predict(V& variance) {
    track_.move_to(step_++);
    form_noise();
    for (int j = 0; j < k_ + size_; ++j) m_[j] = observed(p_short_ + j, k_ + size_);
    variance = observed(m_ + k_, 1);
    return observed(short_, 1);
  }

  void correct(V error, V variance, bool absent) {
    const V inverse = absent ? V{} : 1 / variance;
    for (int j = 0; j < k_ + size_; ++j) {
      gain_[j] = m_[j] * inverse;
      modes_[j] += gain_[j] * error;  // The short part follows the modes.
    }
    for (int i = 0; i < k_; ++i) {
      V* row = mode_row(i);
      const V gain = gain_[i];
      const double decay = decay_[i];
      const double added = input_weight(i);
      for (int j = 0; j <= i; ++j) row[j] = (decay * decay_[j]) * row[j] + (added - gain * m_[j]);
    }
    for (int i = 0; i < size_; ++i) {
      V* row = short_row(i);
      const V gain = gain_[k_ + i];
      for (int j = 0; j < k_ + size_; ++j) row[j] -= gain * m_[j];
    }
  }

  void transition(V* x, int stride, bool absent) const {
    if (lags_ > 0) {
      const V newest = absent ? observed(x, stride) : V{};
      if (lags_ == 2) x[(r_ + 2) * stride] = x[(r_ + 1) * stride];
      x[(r_ + 1) * stride] = newest;
    }
    if (r_ == 0) return;
    const V value = x[0] + x[stride];
    for (int i = 0; i < r_; ++i) {
      x[(i + 1) * stride] = (i + 1 < r_ ? x[(i + 2) * stride] : V{}) + track_.ar()[i] * value + track_.ma()[i] * x[0];
    }
  }

  void advance(bool absent, V input) {
    if (size_ == 1) return;
    transition(short_, 1, absent);
    if (absent && lags_ > 0) short_[r_ + 1] -= input;
    for (int j = 0; j < k_ + size_; ++j) transition(p_short_ + j, k_ + size_, absent);
    for (int i = 1; i < size_; ++i) transition(short_row(i) + k_, 1, absent);
  }

  /// The stationary covariance at u = 0, where s' = A s + g z with A the companion matrix of the AR part.
  void start(Arena& arena) {
    for (int i = 0; i + 1 < k_; ++i) {
      for (int j = 0; j <= i; ++j) mode_row(i)[j] = broadcast<V>(1 / (1 - decay_[i] * decay_[j]));
    }
    if (k_ > 0) mode_row(k_ - 1)[k_ - 1] = broadcast<V>(1);
    if (r_ == 0) return;

    // With each mode, c = decay A c + g cov(z, the mode's next value).
    form_noise();
    const V* ar = track_.ar();
    V* shared = arena.uninitialised<V>(r_ * k_);
    for (int j = 0; j < k_; ++j) {
      V numerator{};
      V denominator{};
      for (int i = r_ - 1; i >= 0; --i) {
        numerator = numerator * decay_[j] + ar[i] + track_.ma()[i];
        denominator = (denominator + ar[i]) * decay_[j];
      }
      const V noise = short_row(0)[j];
      const V first = noise * numerator / (1 - denominator);
      V later{};
      for (int i = r_ - 1; i >= 0; --i) {
        later = decay_[j] * (later + ar[i] * first) + (ar[i] + track_.ma()[i]) * noise;
        shared[i * k_ + j] = short_row(i + 1)[j] = later;
      }
    }
    // One step from a zero covariance of s gives the Q in P = A P A' + Q.
    form_noise();
    advance(false, V{});
    for (int i = 0; i < r_; ++i) std::copy_n(shared + i * k_, k_, short_row(i + 1));
    sum_by_doubling(arena);
  }

  /// Replaces Q by the sum of A^j Q A'^j over 2^22 terms.
  void sum_by_doubling(Arena& arena) {
    V* power = arena.zeros<V>(2 * r_ * r_);
    V* work = power + r_ * r_;
    for (int i = 0; i < r_; ++i) {
      power[i * r_] = track_.ar()[i];
      if (i + 1 < r_) power[i * r_ + i + 1] = broadcast<V>(1);
    }
    const auto p = [&](int i, int j) -> V& { return short_row(i + 1)[k_ + 1 + j]; };
    const auto each = [&](auto term, auto keep) {
      for (int entry = 0; entry < r_ * r_; ++entry) {
        V sum{};
        for (int l = 0; l < r_; ++l) sum += term(entry / r_, entry % r_, l);
        keep(entry, sum);
      }
    };
    const auto to_work = [&](int entry, V sum) { work[entry] = sum; };
    for (int round = 0; round < 22; ++round) {
      each([&](int i, int j, int l) { return power[i * r_ + l] * p(l, j); }, to_work);
      each([&](int i, int j, int l) { return work[i * r_ + l] * power[j * r_ + l]; },
           [&](int entry, V sum) { p(entry / r_, entry % r_) += sum; });
      each([&](int i, int j, int l) { return power[i * r_ + l] * power[l * r_ + j]; }, to_work);
      std::swap(power, work);
    }
  }

  Track<V> track_;
  const double* decay_;
  const Gaps* gaps_;
  int k_;
  int r_;
  int lags_;
  int size_;  ///< Of the short part.
  V* modes_;
  V* short_;
  V* m_;  ///< The covariance of the whole state with the observation.
  V* gain_;
  V* p_modes_;
  V* p_short_;
  std::size_t step_ = 0;
};

/// The filter of one process with known curves, and all that it needs.
struct KnownFilter {
  KnownFilter(const LocalProcess& process, const Stretch& stretch, std::size_t steps, const Gaps* gaps,
              bool stationary_start);

  FlushDenormals flush;
  Arena arena;
  std::vector<const Curve*> shape;
  std::vector<double> controls;
  Modes modes;
  LocalFilter<double> filter;
};

}  // namespace nonstat::inline model_detail
