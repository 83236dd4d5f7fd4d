#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/numeric/random.hpp"

/// Gaussian state-space models, in the notation of Durbin and Koopman (2012), with m states and p series:
///
///     y[t] = Z a[t] + d + e[t], var e = H            a[t+1] = T a[t] + c + n[t], var n = Q
///
/// Data have a row for each step and a column for each series, with NaN in a gap. Rows of gaps at the end are forecast.
/// A step costs O(m³), or O(m²) for a filter with a sparse T. Bad shapes and variances throw InputError.
namespace nonstat {

/// One matrix for all steps, or one for each.
class StepMatrix {
 public:
  StepMatrix() = default;
  StepMatrix(const Matrix& constant);
  /// Column t of `by_step` holds the matrix of step t, by columns.
  StepMatrix(std::size_t rows, Matrix by_step);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return rows_ > 0 ? values_.rows() / rows_ : 0; }
  [[nodiscard]] std::size_t steps() const { return values_.columns(); }  ///< 1 if constant; 0 if empty.
  [[nodiscard]] std::span<const double> at(std::size_t step) const { return values_.column(steps() > 1 ? step : 0); }
  [[nodiscard]] Matrix matrix_at(std::size_t step) const;

 private:
  std::size_t rows_ = 0;
  Matrix values_;
};

struct InitialState {
  std::vector<double> mean;   ///< Empty: zero.
  Matrix covariance;          ///< Empty: zero, and every state is diffuse unless `diffuse` says otherwise.
  std::vector<bool> diffuse;  ///< The states about which nothing is known. Their start is exact (Koopman 1997).
};

struct StateSpace {
  StepMatrix design;             ///< Z, p × m
  StepMatrix observation_noise;  ///< H, p × p
  StepMatrix transition;         ///< T, m × m
  StepMatrix state_noise;        ///< Q, m × m
  InitialState initial;
  StepMatrix observation_offset;  ///< d, p × 1. Empty: zero.
  StepMatrix state_offset;        ///< c, m × 1. Empty: zero.
};

/// Adds a constant diffuse state for each column of `regressors` and each series: the unknown coefficients.
[[nodiscard]] StateSpace with_regressors(const StateSpace& model, const Matrix& regressors);

/// The P of P = T P T' + Q: the covariance of a stationary state. Throws InputError unless T is stable.
[[nodiscard]] Matrix stationary_covariance(const Matrix& transition, const Matrix& state_noise);

struct StateEstimates {
  Matrix mean;        ///< m × n
  Matrix covariance;  ///< m² × n. A state that the data do not yet determine has an infinite variance.
  /// In the diffuse convention of Durbin and Koopman, which statsmodels shares.
  double log_likelihood = 0;

  [[nodiscard]] double variance(std::size_t state, std::size_t step) const {
    return covariance(state * (mean.rows() + 1), step);
  }
};

struct Filtered {
  StateEstimates states;  ///< Given the data up to each step.
  Matrix predictions;     ///< n × p: of each observation, given the earlier steps.
  Matrix prediction_variances;
};

[[nodiscard]] double log_likelihood(const StateSpace& model, const Matrix& data);
[[nodiscard]] Filtered filter_states(const StateSpace& model, const Matrix& data);
/// The states given all the data. Throws InputError if those leave a diffuse state undetermined.
[[nodiscard]] StateEstimates smooth_states(const StateSpace& model, const Matrix& data);

struct StateSample {
  Matrix states;  ///< m × n
  Matrix data;    ///< n × p
};

/// Diffuse states start at their mean.
[[nodiscard]] StateSample simulate(const StateSpace& model, std::size_t length, Random& random);

/// y[t] = h(t, a[t]) + e[t] and a[t+1] = f(t, a[t]) + n[t].
struct NonlinearStateSpace {
  using Function = std::function<std::vector<double>(std::size_t step, std::span<const double> state)>;
  using Jacobian = std::function<Matrix(std::size_t step, std::span<const double> state)>;

  Function observation;
  StepMatrix observation_noise;
  Function transition;
  StepMatrix state_noise;
  InitialState initial;
  Jacobian observation_jacobian = nullptr;  ///< Unset: central differences.
  Jacobian transition_jacobian = nullptr;
};

/// The extended Kalman filter: each function is linearised at the latest estimate of the state.
[[nodiscard]] Filtered filter_states(const NonlinearStateSpace& model, const Matrix& data);

}  // namespace nonstat
