#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/model/arima.hpp"
#include "nonstat/model/local.hpp"
#include "nonstat/model/selection.hpp"

/// The table of model families. A family is a folder in src/model/ and a row in src/model/families.cpp. From the row
/// come its word for --method, the options that it accepts, its fit, its saved form and its tables in `fit`.
namespace nonstat {

/// What a family is asked to fit. It reads the settings that its row names, and chooses what is unset.
struct ModelOptions {
  std::optional<ArimaOrder> order = std::nullopt;
  std::optional<bool> constant = std::nullopt;
  int period = 1;                 ///< For a family with seasonal terms.
  bool transform_chosen = false;  ///< The values are on a scale that was chosen for them, such as logarithms.
  Estimator estimator = Estimator::likelihood;
  bool exhaustive = false;
  std::optional<bool> whittle = std::nullopt;
  std::optional<std::vector<Variation>> vary = std::nullopt;
  bool extend = false;
};

struct FamilyFit {
  ModelPointer model;
  std::vector<std::string> reasons;          ///< For the choices made, in sentences.
  std::vector<CandidateSummary> candidates;  ///< The models that it was compared with.
};

struct ModelFamily {
  /// One of FittedModel::table, which `fit` gives under a flag of that name.
  struct TableName {
    std::string_view name;
    std::string_view help;
  };

  std::string_view name;   ///< The word for --method.
  std::string_view about;  ///< A few words for the help, or none.
  bool seasonal = false;   ///< It has seasonal terms. If not, fixed seasonal patterns are taken out before its fit.
  std::vector<std::string_view> options;  ///< The options of `fit` that it accepts, besides --lambda and --period.
  std::vector<std::string> estimators;    ///< Its words for --estimator.
  std::vector<TableName> tables;
  FamilyFit (*fit)(const History& history, const ModelOptions& options);
  /// The model that gave these. Throws InputError if they describe none.
  ModelPointer (*restore)(FitSummary summary, const ModelParameters& parameters);
};

/// An option that implies a family implies the first that accepts it.
[[nodiscard]] std::span<const ModelFamily> model_families();

/// Throws InputError if there is none of that name.
[[nodiscard]] const ModelFamily& model_family(std::string_view name);

}  // namespace nonstat
