#include "arrays.hpp"

NB_MODULE(_core, module) {             // NOLINT(performance-unnecessary-value-param): the macro declares the parameter.
  nanobind::set_leak_warnings(false);  // An interrupted run may outlive the interpreter.
  module.attr("version") = NONSTAT_VERSION;
  nonstat::python::bind_commands(module);
  auto state_space = module.def_submodule("state_space");
  nonstat::python::bind_state_space(state_space);
  auto estimation = module.def_submodule("estimation");
  nonstat::python::bind_estimation(estimation);
}
