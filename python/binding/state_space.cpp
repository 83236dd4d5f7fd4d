#include "nonstat/model/state_space.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "casters.hpp"

namespace nonstat::python {
namespace {

/// From (rows, a column for each step), or None.
StepMatrix step_matrix(nb::handle given) {
  if (given.is_none()) return {};
  auto [rows, by_step] = nb::cast<std::pair<std::size_t, Matrix>>(given);
  return {rows, std::move(by_step)};
}

InitialState initial_state(const nb::dict& parts) {
  const auto diffuse = nb::cast<Vector>(parts["diffuse"]);
  return {.mean = nb::cast<Vector>(parts["initial_mean"]),
          .covariance = nb::cast<Matrix>(parts["initial_covariance"]),
          .diffuse = {diffuse.begin(), diffuse.end()}};
}

StateSpace linear_model(const nb::dict& parts) {
  StateSpace model{.design = step_matrix(parts["design"]),
                   .observation_noise = step_matrix(parts["observation_noise"]),
                   .transition = step_matrix(parts["transition"]),
                   .state_noise = step_matrix(parts["state_noise"]),
                   .initial = initial_state(parts),
                   .observation_offset = step_matrix(parts["observation_offset"]),
                   .state_offset = step_matrix(parts["state_offset"])};
  const nb::object regressors = parts["regressors"];
  return regressors.is_none() ? model : with_regressors(model, nb::cast<Matrix>(regressors));
}

template <class Returned>
std::function<Returned(std::size_t, std::span<const double>)> of_state(const nb::object& function) {
  if (function.is_none()) return nullptr;
  return [function](std::size_t step, std::span<const double> state) {
    return nb::cast<Returned>(function(step, Vector(state.begin(), state.end())));
  };
}

auto parts_of(StateEstimates states) {
  return std::tuple(std::move(states.mean), std::move(states.covariance), states.log_likelihood);
}

auto parts_of(Filtered filtered) {
  return std::tuple(parts_of(std::move(filtered.states)), std::move(filtered.predictions),
                    std::move(filtered.prediction_variances));
}

auto filter_extended(const nb::dict& parts, const Matrix& data) {
  const NonlinearStateSpace model{.observation = of_state<Vector>(parts["observation"]),
                                  .observation_noise = step_matrix(parts["observation_noise"]),
                                  .transition = of_state<Vector>(parts["transition"]),
                                  .state_noise = step_matrix(parts["state_noise"]),
                                  .initial = initial_state(parts),
                                  .observation_jacobian = of_state<Matrix>(parts["observation_jacobian"]),
                                  .transition_jacobian = of_state<Matrix>(parts["transition_jacobian"])};
  return parts_of(filter_states(model, data));
}

auto draw(const StateSpace& model, std::size_t length, std::uint64_t seed) {
  Random random(seed);
  StateSample sample = simulate(model, length, random);
  return std::pair(std::move(sample.states), std::move(sample.data));
}

}  // namespace

void bind_state_space(nb::module_& module) {
  nb::class_<StateSpace>(module, "Linear")
      .def(
          "log_likelihood", [](const StateSpace& model, const Matrix& data) { return log_likelihood(model, data); },
          WithoutGil())
      .def(
          "filter", [](const StateSpace& model, const Matrix& data) { return parts_of(filter_states(model, data)); },
          WithoutGil())
      .def(
          "smooth", [](const StateSpace& model, const Matrix& data) { return parts_of(smooth_states(model, data)); },
          WithoutGil())
      .def("simulate", draw, WithoutGil());
  module.def("linear_model", linear_model);
  module.def("filter_extended", filter_extended);
  module.def("stationary_covariance", stationary_covariance, WithoutGil());
}

}  // namespace nonstat::python
