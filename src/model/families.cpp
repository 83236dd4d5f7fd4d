#include <fmt/core.h>

#include <algorithm>

#include "model/arima/family.hpp"
#include "model/local/family.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

template <class Model>
ModelPointer restore(FitSummary summary, const ModelParameters& parameters) {
  return std::make_shared<Model>(std::move(summary), parameters);
}

}  // namespace

std::span<const ModelFamily> model_families() {
  static const std::vector<ModelFamily> table{
      {.name = "arima",
       .seasonal = true,
       .options = {"order", "constant", "exhaustive", "candidates"},
       .estimators = {"likelihood", "css", "yule-walker"},
       .fit = fit_arima_family,
       .restore = restore<ArimaModel>},
      {.name = "arfima",
       .about = "long memory",
       .options = {"order", "constant"},
       .estimators = {"likelihood", "whittle"},
       .fit = fit_arfima_family,
       .restore = restore<LocalModel>},
      {.name = "local",
       .about = "drifting parameters",
       .options = {"order", "constant", "vary", "extend"},
       .tables = {{"curves", "Give the local model's curves with their bands, at 101 times"},
                  {"spectrum", "Give the local model's spectrum as it changes"}},
       .fit = fit_local_family,
       .restore = restore<LocalModel>},
  };
  return table;
}

const ModelFamily& model_family(std::string_view name) {
  const auto families = model_families();
  const auto found = std::ranges::find(families, name, &ModelFamily::name);
  if (found == families.end()) throw InputError(fmt::format("there is no model family called \"{}\"", name));
  return *found;
}

ModelPointer restore_model(FitSummary summary, const ModelParameters& parameters) {
  return model_family(parameters.family).restore(std::move(summary), parameters);
}

}  // namespace nonstat
