#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/state_space/system.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

void check(const StepMatrix& matrix, const char* name, std::size_t rows, std::size_t columns, std::size_t steps) {
  if (matrix.rows() != rows || matrix.columns() != columns || rows == 0) {
    throw InputError(fmt::format("the {} is {} × {}, where the noises make it {} × {}", name, matrix.rows(),
                                 matrix.columns(), rows, columns));
  }
  if (matrix.steps() != 1 && matrix.steps() < std::max<std::size_t>(steps, 1)) {
    throw InputError(fmt::format("the {} is given for {} steps, and the data have {}", name, matrix.steps(), steps));
  }
  for (std::size_t t = 0; t < matrix.steps(); ++t) {
    if (!std::ranges::all_of(matrix.at(t), [](double x) { return std::isfinite(x); })) {
      throw InputError(fmt::format("the {} is not finite at step {}", name, t), t);
    }
  }
}

void check_covariance(const StepMatrix& matrix, const char* name, std::size_t size, std::size_t steps) {
  check(matrix, name, size, size, steps);
  for (std::size_t t = 0; t < matrix.steps(); ++t) {
    const auto c = matrix.at(t);
    for (std::size_t i = 0; i < size; ++i) {
      bool valid = c[i * size + i] >= 0;
      for (std::size_t j = 0; j < i; ++j) {
        const double limit = std::sqrt(c[i * size + i] * c[j * size + j]);
        valid = valid && std::abs(c[i * size + j]) <= limit * (1 + 1e-8) &&
                std::abs(c[i * size + j] - c[j * size + i]) <= 1e-8 * limit;
      }
      if (!valid)
        throw InputError(fmt::format("the {} is no covariance matrix at step {}: see its row {}", name, t, i), t);
    }
  }
}

std::span<const double> offset_at(const StepMatrix& offset, std::size_t step) {
  return offset.steps() > 0 ? offset.at(step) : std::span<const double>();
}

/// The matrices in the top left corner of larger ones, whose other entries `fill(step, matrix)` may set.
template <class Fill>
StepMatrix enlarged(const StepMatrix& small, std::size_t rows, std::size_t columns, std::size_t steps, Fill fill) {
  Matrix by_step(rows * columns, steps);
  for (std::size_t t = 0; t < steps; ++t) {
    for (std::size_t j = 0; j < small.columns(); ++j) {
      std::copy_n(&small.at(t)[j * small.rows()], small.rows(), &by_step(j * rows, t));
    }
    fill(t, by_step.column(t));
  }
  return {rows, std::move(by_step)};
}

/// Adds Gaussian noise, and keeps the root of a covariance that does not change.
class NoiseSource {
 public:
  explicit NoiseSource(const StepMatrix& covariance) : covariance_(covariance) {}

  void add_to(std::vector<double>& x, std::size_t step, Random& random) {
    if (root_.empty() || covariance_.steps() > 1) {
      SymmetricEigen eigen = symmetric_eigen(covariance_.matrix_at(step));
      root_ = std::move(eigen.vectors);
      for (std::size_t j = 0; j < x.size(); ++j) {
        for (double& entry : root_.column(j)) entry *= std::sqrt(std::max(0.0, eigen.values[j]));
      }
    }
    std::ranges::transform(x, product(root_, random.normals(x.size())), x.begin(), std::plus());
  }

 private:
  const StepMatrix& covariance_;
  Matrix root_;
};

std::vector<double> image(const Affine& map, std::span<const double> x) {
  const std::size_t rows = map.matrix.size() / x.size();
  std::vector<double> y(map.offset.begin(), map.offset.end());
  y.resize(rows);
  for (std::size_t j = 0; j < x.size(); ++j) {
    for (std::size_t i = 0; i < rows; ++i) y[i] += map.matrix[j * rows + i] * x[j];
  }
  return y;
}

}  // namespace

StepMatrix::StepMatrix(const Matrix& constant)
    : rows_(constant.rows()), values_(rows_ * constant.columns(), constant.empty() ? 0 : 1) {
  std::copy_n(constant.data(), values_.rows(), values_.data());
}

StepMatrix::StepMatrix(std::size_t rows, Matrix by_step) : rows_(rows), values_(std::move(by_step)) {
  if (rows == 0 || values_.rows() % rows != 0) {
    throw InputError(fmt::format("{} entries for each step do not make a matrix of {} rows", values_.rows(), rows));
  }
}

Matrix StepMatrix::matrix_at(std::size_t step) const {
  Matrix matrix(rows(), columns());
  std::ranges::copy(at(step), matrix.data());
  return matrix;
}

System::System(const StepMatrix& observation, const StepMatrix& state, const InitialState& start, std::size_t steps)
    : observation_noise(observation),
      state_noise(state),
      series(static_cast<int>(observation.rows())),
      states(static_cast<int>(state.rows())),
      initial(start) {
  check_covariance(observation, "observation noise", series, steps);
  check_covariance(state, "state noise", states, steps);
  const std::size_t m = states;
  if (initial.diffuse.empty()) initial.diffuse.assign(m, initial.covariance.empty());
  if (initial.mean.empty()) initial.mean.resize(m);
  if (initial.covariance.empty()) initial.covariance = Matrix(m, m);
  check_covariance(initial.covariance, "initial covariance", m, 1);
  if (initial.mean.size() != m || initial.diffuse.size() != m) {
    throw InputError(
        fmt::format("the initial mean and diffuse marks must each have {} entries, one for each state", m));
  }
}

LinearSystem::LinearSystem(const StateSpace& model, std::size_t steps)
    : System(model.observation_noise, model.state_noise, model.initial, steps), model_(model) {
  check(model.design, "design", series, states, steps);
  check(model.transition, "transition", states, states, steps);
  if (model.observation_offset.steps() > 0) check(model.observation_offset, "observation offset", series, 1, steps);
  if (model.state_offset.steps() > 0) check(model.state_offset, "state offset", states, 1, steps);
}

Affine LinearSystem::observation(std::size_t step, std::span<const double> /*state*/) {
  return {model_.design.at(step), offset_at(model_.observation_offset, step)};
}

Affine LinearSystem::transition(std::size_t step, std::span<const double> /*state*/) {
  return {model_.transition.at(step), offset_at(model_.state_offset, step)};
}

StateSpace with_regressors(const StateSpace& model, const Matrix& regressors) {
  const LinearSystem system(model, regressors.rows());
  const std::size_t p = system.series;
  const std::size_t old = system.states;
  const std::size_t m = old + p * regressors.columns();
  const auto nothing = [](std::size_t, std::span<double>) {};
  StateSpace wider = model;
  wider.design = enlarged(model.design, p, m, regressors.rows(), [&](std::size_t t, std::span<double> z) {
    for (std::size_t j = old; j < m; ++j) z[j * p + (j - old) % p] = regressors(t, (j - old) / p);
  });
  wider.transition = enlarged(model.transition, m, m, model.transition.steps(), [&](std::size_t, std::span<double> t) {
    for (std::size_t j = old; j < m; ++j) t[j * m + j] = 1;
  });
  wider.state_noise = enlarged(model.state_noise, m, m, model.state_noise.steps(), nothing);
  wider.state_offset = enlarged(model.state_offset, m, 1, model.state_offset.steps(), nothing);
  wider.initial = system.initial;
  wider.initial.mean.resize(m);
  wider.initial.diffuse.resize(m, true);
  wider.initial.covariance = enlarged(system.initial.covariance, m, m, 1, nothing).matrix_at(0);
  return wider;
}

// Each round doubles the number of terms in the sum of T^j Q T'^j.
Matrix stationary_covariance(const Matrix& transition, const Matrix& state_noise) {
  check_covariance(state_noise, "state noise", state_noise.rows(), 1);
  check(transition, "transition", state_noise.rows(), state_noise.rows(), 1);
  const std::size_t entries = transition.rows() * transition.rows();
  Matrix sum = state_noise;
  Matrix power = transition;
  for (int round = 0; round < 40; ++round, power = product(power, power)) {
    if (std::all_of(power.data(), power.data() + entries, [](double x) { return std::abs(x) < 1e-10; })) return sum;
    const Matrix more = product(product(power, sum), transposed(power));
    std::transform(sum.data(), sum.data() + entries, more.data(), sum.data(), std::plus());
  }
  throw InputError("the transition has an eigenvalue on or outside the unit circle; mark those states as diffuse");
}

double log_likelihood(const StateSpace& model, const Matrix& data) {
  LinearSystem system(model, data.rows());
  return run_kalman(system, data, Pass::likelihood).states.log_likelihood;
}

Filtered filter_states(const StateSpace& model, const Matrix& data) {
  LinearSystem system(model, data.rows());
  return run_kalman(system, data, Pass::filter);
}

StateEstimates smooth_states(const StateSpace& model, const Matrix& data) {
  LinearSystem system(model, data.rows());
  return run_kalman(system, data, Pass::smoother).states;
}

StateSample simulate(const StateSpace& model, std::size_t length, Random& random) {
  LinearSystem system(model, length);
  StateSample sample{Matrix(system.states, length), Matrix(length, system.series)};
  std::vector<double> state = system.initial.mean;
  const StepMatrix start = system.initial.covariance;
  NoiseSource(start).add_to(state, 0, random);
  NoiseSource observation_noise(model.observation_noise);
  NoiseSource state_noise(model.state_noise);
  for (std::size_t t = 0; t < length; ++t) {
    std::ranges::copy(state, sample.states.column(t).begin());
    auto y = image(system.observation(t, state), state);
    observation_noise.add_to(y, t, random);
    for (std::size_t i = 0; i < y.size(); ++i) sample.data(t, i) = y[i];
    state = image(system.transition(t, state), state);
    state_noise.add_to(state, t, random);
  }
  return sample;
}

}  // namespace nonstat
