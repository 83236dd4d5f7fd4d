#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "nonstat/model/state_space.hpp"

namespace nonstat::inline model_detail {

/// x -> matrix x + offset, with the matrix by columns. The offset may be empty.
struct Affine {
  std::span<const double> matrix;
  std::span<const double> offset;
};

/// A model as the filter sees it: linear in each step, though how may depend on the state's estimate.
class System {
 public:
  /// Checks the noises and the initial state against each other and against `steps`.
  System(const StepMatrix& observation, const StepMatrix& state, const InitialState& start, std::size_t steps);
  virtual ~System() = default;

  [[nodiscard]] virtual Affine observation(std::size_t step, std::span<const double> state) = 0;
  [[nodiscard]] virtual Affine transition(std::size_t step, std::span<const double> state) = 0;
  [[nodiscard]] virtual bool constant_transition() const { return false; }
  /// Whether Z, H, T and Q are the same in every step.
  [[nodiscard]] virtual bool constant() const { return false; }

  const StepMatrix& observation_noise;
  const StepMatrix& state_noise;
  int series;
  int states;
  InitialState initial;  ///< With nothing left empty.
};

class LinearSystem final : public System {
 public:
  LinearSystem(const StateSpace& model, std::size_t steps);

  Affine observation(std::size_t step, std::span<const double> state) override;
  Affine transition(std::size_t step, std::span<const double> state) override;
  [[nodiscard]] bool constant_transition() const override { return model_.transition.steps() == 1; }
  [[nodiscard]] bool constant() const override {
    return constant_transition() && model_.design.steps() == 1 && observation_noise.steps() == 1 &&
           state_noise.steps() == 1;
  }

 private:
  const StateSpace& model_;
};

enum class Pass { likelihood, filter, smoother };

/// The Kalman filter and smoother. Of the result, only what the pass gives is filled.
[[nodiscard]] Filtered run_kalman(System& system, const Matrix& data, Pass pass);

}  // namespace nonstat::inline model_detail
