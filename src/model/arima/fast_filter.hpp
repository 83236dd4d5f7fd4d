#pragma once
#include <algorithm>
#include <cstddef>
#include <span>

#include "model/arima/arma_lanes.hpp"

namespace nonstat::inline model_detail {

/// The exact innovations of a gap-free ARMA series, by the Chandrasekhar recursions (Morf, Sidhu and Kailath 1974).
///
/// The input is u = a(B) w with zeros before the start. The AR part then enters through the initial values alone,
/// and a step costs O(q) once p steps have passed. With v = u - s[0] the innovation, h its variance and z = L[0]:
///
///     s[i] = s[i+1] + C[i] v/h      L[i] = L[i+1] - C[i] z/h      C[i] = C[i] - L[i+1] z/h      h = h - z²/h
template <class V>
class FastFilter {
 public:
  /// A `conditional` filter takes earlier innovations as zero, where the exact one starts from their distribution.
  FastFilter(const ArmaLanes<V>& arma, bool conditional, Arena& arena)
      : a_(arma.a),
        ar_degree_(conditional ? 0 : arma.shape.ar_degree()),
        ma_degree_(arma.shape.ma_degree()),
        steady_(conditional) {
    const int r = arma.shape.degree();
    const int padded = r + fused_steps + 1;
    s_ = arena.zeros<V>(3 * padded);
    c_ = s_ + padded;
    l_ = c_ + padded;
    if (conditional) {
      h_ = broadcast<V>(1);
      std::copy_n(arma.b + 1, ma_degree_, c_);
      return;
    }
    const V* x = arma.covariance_numerator(arena);
    h_ = 2 * x[0];
    for (int i = 0; i < r; ++i) {
      l_[i] = x[i + 1] - arma.a[i + 1] * x[0];
      c_[i] = x[i + 1] + arma.a[i + 1] * x[0];
    }
  }

  /// Replaces `count` inputs by their innovations, and writes the variances of those.
  void run(int count, V* values, V* variances) {
    if (steady_) return run<true>(count, values, variances);
    run<false>(count, values, variances);
  }

  /// Whether h and C have reached their limits: what is left to change is of the order of L².
  [[nodiscard]] bool settled() const {
    if (steady_) return true;
    V size{};
    for (int i = 0; i <= length(); ++i) size += l_[i] * l_[i];
    return all_at_most(size, 1e-17 * h_ * h_);
  }

  /// Stops updating h and C.
  void freeze() {
    if (steady_) return;
    steady_ = true;
    for (int i = 0; i < length(); ++i) c_[i] /= h_;
  }

  [[nodiscard]] const V* ar() const { return a_; }
  /// The variance of the next innovation.
  [[nodiscard]] V variance() const { return h_; }
  /// How many later inputs the next innovation bears on, the weight of it in each, and the prediction of each input.
  [[nodiscard]] int length() const { return std::max(ma_degree_, ar_degree_ - 1); }
  [[nodiscard]] V weight(int i) const { return steady_ ? c_[i] : c_[i] / h_; }
  [[nodiscard]] std::span<const V> predictions() const { return {s_, s_ + length() + 1}; }

 private:
  /// The loop is bound by its stores; two steps in one sweep halve them.
  static constexpr int fused_steps = 2;

  template <bool steady>
  void run(int count, V* values, V* variances) {
    // A local copy can live in registers, where the members might alias the arrays.
    FastFilter filter = *this;
    int t = 0;
    for (; t + fused_steps <= count; t += fused_steps) filter.advance<fused_steps, steady>(values + t, variances + t);
    for (; t < count; ++t) filter.advance<1, steady>(values + t, variances + t);
    *this = filter;
  }

  /// Takes `steps` steps as a wavefront: in sweep j, step k updates entry j - k from what step k - 1 just gave.
  template <int steps, bool steady>
  void advance(V* values, V* variances) {
    V gain[steps];        // v/h
    V reflection[steps];  // z/h
    V waiting[steps];     // The entry of C that each step takes in the next sweep.
    const auto begin_step = [&](int k, V l, V s) {
      gain[k] = values[k] -= s;
      variances[k] = h_;
      if constexpr (!steady) {
        const V inverse = 1 / h_;
        gain[k] *= inverse;
        reflection[k] = l * inverse;
        h_ -= l * l * inverse;
      }
    };
    const auto update = [&](int k, V& c, V& l, V& s) {
      if (k > 0) std::swap(c, waiting[k]);
      s += c * gain[k];
      if constexpr (!steady) {
        const V rotated = l - c * reflection[k];
        c -= l * reflection[k];
        l = rotated;
      }
    };

    begin_step(0, l_[0], s_[0]);
    for (int j = 0; j + 1 < steps; ++j) {
      V c = c_[j], l = l_[j + 1], s = s_[j + 1];
      for (int k = 0; k <= j; ++k) update(k, c, l, s);
      begin_step(j + 1, l, s);
      waiting[j + 1] = c;
    }
    const int m = length();
    for (int i = 0; i < m; ++i) {
      V c = c_[i + steps - 1], l = l_[i + steps], s = s_[i + steps];
      for (int k = 0; k < steps; ++k) update(k, c, l, s);
      s_[i] = s;
      if constexpr (!steady) {
        c_[i] = c;
        l_[i] = l;
      }
    }

    if (ar_degree_ == 0) return;
    // The entries that only the AR start filled are zero by now, up to rounding.
    ar_degree_ = std::max(0, ar_degree_ - steps);
    for (int i = length(); i <= m; ++i) c_[i] = V{};
    for (int i = std::max(ma_degree_, ar_degree_); i <= m; ++i) l_[i] = s_[i] = V{};
  }

  V h_;
  const V* a_;
  V* s_;
  V* c_;  ///< Divided by h once steady.
  V* l_;
  int ar_degree_;  ///< Counts down as the start is forgotten.
  int ma_degree_;
  bool steady_;
};

}  // namespace nonstat::inline model_detail
