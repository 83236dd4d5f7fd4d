#pragma once
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "covariance/solver.hpp"

/// Markov covariances as the states of a process in continuous time.
namespace nonstat::inline covariance_detail {

using Square = std::array<std::array<double, 3>, 3>;

/// An independent part of the state, whose first entry adds to the signal. Over a time h it is multiplied by
/// `transition` and gains the covariance `noise`.
struct Block {
  enum class Kind { exponential, matern32, matern52, rotation, walk, integrated_walk };
  Kind kind;
  int size;
  double variance;
  double rate;
  double frequency = 0;
  int first = 0;
  Square transition{};
  Square noise{};

  /// The stationary covariance. A walk starts from any proper one, because the drift absorbs it.
  [[nodiscard]] Square start(double step) const {
    const double v = variance, r = rate * step;
    if (kind == Kind::walk) return {{{v * r}}};
    if (kind == Kind::integrated_walk) return {{{v * r * r * r}, {0, v * r}}};
    if (kind == Kind::matern52) return {{{v, 0, -v / 3}, {0, v / 3, 0}, {-v / 3, 0, v}}};
    return {{{v}, {0, v}}};
  }

  /// Derivatives are in units of the range (Hartikainen and Särkkä 2010). `e` is exp(-rate h).
  [[gnu::always_inline]] void span(double h, double e, bool with_noise) {
    const double r = rate * h, v = variance;
    if (kind == Kind::walk || kind == Kind::integrated_walk) {
      transition = {{{1, r}, {0, 1}}};
      noise =
          kind == Kind::walk ? Square{{{v * r}}} : Square{{{v * r * r * r / 3, v * r * r / 2}, {v * r * r / 2, v * r}}};
      return;
    }
    const double s = r * r / 2;
    auto& t = transition;
    if (kind == Kind::matern32) {
      t[0][0] = e * (1 + r), t[0][1] = e * r, t[1][0] = -e * r, t[1][1] = e * (1 - r);
      if (!with_noise) return;
      noise[0][0] = v * (1 - t[0][0] * t[0][0] - t[0][1] * t[0][1]);
      noise[0][1] = noise[1][0] = 2 * v * t[0][1] * t[0][1];
      noise[1][1] = v * (1 - t[1][0] * t[1][0] - t[1][1] * t[1][1]);
    } else if (kind == Kind::matern52) {
      t = {{{e * (1 + r + s), e * (r + 2 * s), e * s},
            {-e * s, e * (1 + r - 2 * s), e * (r - s)},
            {e * (s - r), e * (2 * s - 3 * r), e * (1 - 2 * r + s)}}};
      noise = start(0);
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
          noise[i][j] -= v * (t[i][0] * t[j][0] + t[i][2] * t[j][2] +
                              (t[i][1] * t[j][1] - t[i][0] * t[j][2] - t[i][2] * t[j][0]) / 3);
        }
      }
    } else {
      const double c = size == 1 ? e : e * std::cos(frequency * h), d = size == 1 ? 0 : e * std::sin(frequency * h);
      t[0][0] = t[1][1] = c, t[0][1] = d, t[1][0] = -d;
      noise[0][0] = noise[1][1] = v * (1 - e * e);
    }
  }
};

/// At least one, even if the covariance is only white.
[[nodiscard]] std::vector<Block> blocks_of(const Covariance& covariance, const Sites& sites);

/// Sets blocks to span the intervals between times. Even times take no work, and uneven ones get their exponentials a
/// batch at a time.
class Intervals {
 public:
  /// `blocks` gives the rates. Those that are set may be a copy, which can then stay in registers.
  Intervals(std::span<const double> times, std::span<const Block> blocks) : times_(times), blocks_(blocks) {}

  /// Spans the interval before time t, and tells whether it differs from the last by more than the times' rounding.
  [[gnu::always_inline]] bool span(std::span<Block> blocks, std::size_t t, bool with_noise) {
    const double h = times_[t] - times_[t - 1];
    if (std::abs(h - spanned_) <= 1e-10 * h) return false;
    if (t / batch != batch_index_) [[unlikely]]
      find_decays(t / batch);
    for (std::size_t b = 0; b < blocks.size(); ++b) blocks[b].span(h, decays_[b * batch + t % batch], with_noise);
    spanned_ = h;
    return true;
  }

 private:
  static constexpr std::size_t batch = 32;
  void find_decays(std::size_t index);

  std::span<const double> times_;
  std::span<const Block> blocks_;
  double spanned_ = -1;
  std::size_t batch_index_ = SIZE_MAX;
  std::vector<double> decays_;
};

}  // namespace nonstat::inline covariance_detail
