#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "model/local/modes.hpp"
#include "nonstat/model/local_process.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::inline model_detail {

/// The curves are evaluated this many times in each unit of u, and followed along straight lines in between.
inline constexpr int track_intervals = 64;

/// Which part of the curves a filter runs over.
struct Stretch {
  double length;      ///< The n of u = t/n.
  double first;       ///< The t of the first step.
  double last_u = 1;  ///< Past this the curves are held.
  double intervals = track_intervals;
};

/// The coefficients of one process in each lane, all of one shape, as the steps go by.
template <class V>
class Track {
 public:
  /// `shape` gives the curves' forms, and `controls` all their control points, one after another.
  Track(std::span<const Curve* const> shape, int p, int q, const V* controls, const Modes& modes,
        const Stretch& stretch, Arena& arena)
      : shape_(shape),
        controls_(controls),
        modes_(modes),
        stretch_(stretch),
        p_(p),
        q_(q),
        order_(std::max(p, q)),
        size_(2 * order_ + 1 + modes.count()),
        now_(arena.zeros<V>(3 * size_)),
        left_(now_ + size_),
        right_(left_ + size_),
        constant_(std::ranges::all_of(shape, &Curve::constant)) {
    evaluate(0, right_);
    std::copy_n(right_, size_, now_);
  }

  /// The AR and MA coefficients are padded with zeros to this many. All start at their values for u = 0.
  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] const V* ar() const { return now_; }
  [[nodiscard]] const V* ma() const { return now_ + order_; }
  [[nodiscard]] V sigma() const { return now_[2 * order_]; }
  [[nodiscard]] const V* weights() const { return now_ + 2 * order_ + 1; }

  void move_to(std::size_t step) {
    if (constant_) return;
    const double u = std::clamp((stretch_.first + static_cast<double>(step)) / stretch_.length, 0.0, stretch_.last_u);
    const double place = u * stretch_.intervals;
    if (place > right_knot_ || right_knot_ == 0) {
      const double knot = std::max(1.0, std::ceil(place));
      if (knot != right_knot_ + 1) evaluate(knot - 1, right_);
      std::swap(left_, right_);
      evaluate(right_knot_ = knot, right_);
    }
    const double back = right_knot_ - place;
    for (int i = 0; i < size_; ++i) now_[i] = right_[i] + back * (left_[i] - right_[i]);
  }

 private:
  void evaluate(double knot, V* out) const {
    const double u = std::min(knot / stretch_.intervals, stretch_.last_u);
    std::array<double, most_curve_degree + 1> basis{};
    const V* controls = controls_;
    for (int c = 0; c < static_cast<int>(shape_.size()); ++c) {
      const V* first = controls + shape_[c]->basis(u, basis.data());
      controls += shape_[c]->controls.size();
      V value{};
      for (int j = 0; j <= shape_[c]->degree; ++j) value += basis[j] * first[j];
      if (c < p_ + q_) {
        out[c < p_ ? c : order_ + c - p_] = value;
      } else if (c + 1 == static_cast<int>(shape_.size())) {
        out[2 * order_] = value;
      } else {
        weigh_modes(value, out + 2 * order_ + 1);
      }
    }
  }

  void weigh_modes(V d, V* out) const {
    constexpr int width = width_of<V>;
    const double* lanes = scalars(&d);
    modes_.weights(lanes[0], scalars(out), width);
    for (int k = 0; k < modes_.count(); ++k) out[k] = broadcast<V>(scalars(out + k)[0]);
    for (int lane = 1; lane < width; ++lane) {
      if (lanes[lane] != lanes[0]) modes_.weights(lanes[lane], scalars(out) + lane, width);
    }
  }

  std::span<const Curve* const> shape_;
  const V* controls_;
  const Modes& modes_;
  Stretch stretch_;
  int p_;
  int q_;
  int order_;
  int size_;
  V* now_;
  V* left_;
  V* right_;
  bool constant_;
  double right_knot_ = 0;
};

}  // namespace nonstat::inline model_detail
