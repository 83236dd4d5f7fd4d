#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/state_space/system.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// A function as its tangent at a state.
class Tangent {
 public:
  Tangent(const NonlinearStateSpace::Function& function, const NonlinearStateSpace::Jacobian& jacobian,
          std::size_t size, const char* name)
      : function_(function), jacobian_(jacobian), size_(size), name_(name) {
    if (!function) throw InputError(fmt::format("the model has no {} function", name));
  }

  Affine at(std::size_t step, std::span<const double> state) {
    slopes_ = jacobian_ ? jacobian_(step, state) : by_differences(step, {state.begin(), state.end()});
    if (slopes_.rows() != size_ || slopes_.columns() != state.size()) {
      throw InputError(fmt::format("the Jacobian of the {} must be {} × {}", name_, size_, state.size()), step);
    }
    offset_ = value(step, state);
    std::ranges::transform(offset_, product(slopes_, state), offset_.begin(), std::minus());
    return {{slopes_.data(), size_ * state.size()}, offset_};
  }

 private:
  [[nodiscard]] std::vector<double> value(std::size_t step, std::span<const double> state) const {
    auto result = function_(step, state);
    if (result.size() != size_ || !std::ranges::all_of(result, [](double x) { return std::isfinite(x); })) {
      throw InputError(fmt::format("at step {} the {} function must give {} finite numbers", step, name_, size_), step);
    }
    return result;
  }

  [[nodiscard]] Matrix by_differences(std::size_t step, std::vector<double> state) const {
    Matrix slopes(size_, state.size());
    for (std::size_t j = 0; j < state.size(); ++j) {
      const double centre = state[j];
      const double reach = 1e-5 * std::max(std::abs(centre), 1e-2);
      state[j] = centre + reach;
      const auto above = value(step, state);
      state[j] = centre - reach;
      const auto below = value(step, state);
      state[j] = centre;
      for (std::size_t i = 0; i < size_; ++i) slopes(i, j) = (above[i] - below[i]) / (2 * reach);
    }
    return slopes;
  }

  const NonlinearStateSpace::Function& function_;
  const NonlinearStateSpace::Jacobian& jacobian_;
  std::size_t size_;
  const char* name_;
  Matrix slopes_;
  std::vector<double> offset_;
};

class LinearisedSystem final : public System {
 public:
  LinearisedSystem(const NonlinearStateSpace& model, std::size_t steps)
      : System(model.observation_noise, model.state_noise, model.initial, steps),
        observation_(model.observation, model.observation_jacobian, series, "observation"),
        transition_(model.transition, model.transition_jacobian, states, "transition") {}

  Affine observation(std::size_t step, std::span<const double> state) override { return observation_.at(step, state); }
  Affine transition(std::size_t step, std::span<const double> state) override { return transition_.at(step, state); }

 private:
  Tangent observation_;
  Tangent transition_;
};

}  // namespace

Filtered filter_states(const NonlinearStateSpace& model, const Matrix& data) {
  LinearisedSystem system(model, data.rows());
  return run_kalman(system, data, Pass::filter);
}

}  // namespace nonstat
