#pragma once
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nonstat/describe/seasonal_profile.hpp"
#include "nonstat/model/fitted_model.hpp"
#include "nonstat/model/selection.hpp"
#include "nonstat/series/transform.hpp"
#include "nonstat/workflow/outliers.hpp"
#include "nonstat/workflow/schedule.hpp"

namespace nonstat {

/// How a series is presented to a model: fixed seasons are taken out, and then it is transformed.
struct View {
  std::vector<SeasonalProfile> seasons;
  bool multiplicative = false;  ///< The seasons are logarithms of factors, not amounts.
  Transform transform;

  [[nodiscard]] double season(std::int64_t slot) const;
  /// `first` is the slot of values[0]. Throws InputError, with its position, for a value that it cannot take.
  [[nodiscard]] std::vector<double> apply(std::span<const double> values, std::int64_t first = 0) const;
  [[nodiscard]] std::string name() const;
};

struct Member {
  ModelPointer model;
  double weight = 1;  ///< In the whole mixture.
};

/// Models of one view. Their forecasts are pooled into one Student t law, with their mean and variance.
struct Component {
  View view;
  std::vector<Member> members;  ///< The heaviest first.
  double degrees_of_freedom = std::numeric_limits<double>::infinity();
  double variance_factor = 1;  ///< The noise variance now, over its average.

  [[nodiscard]] double weight() const;
};

/// The options of the default forecast. It has no parameters: each forecast is made anew from the history.
struct CombinedSettings {
  bool periods_given = false;
  TransformChoice transform;
  bool clean = true;  ///< Spikes and finished episodes are set aside.
};

/// All that a forecast needs: a history, and either the settings of the default forecast or fitted models.
struct Forecaster {
  std::string id;
  std::string method;  ///< "combined", or the name of a model family.
  /// One, with one member, for a family. The default forecast has none, except in model files of versions 1 and 2.
  std::vector<Component> components;

  std::vector<double> values;         ///< The last is present.
  std::vector<Regressor> regressors;  ///< On the slots of `values`, and beyond where known.
  std::int64_t first = 0;             ///< The slot of values[0].
  Calendar calendar;
  std::vector<double> periods;
  double largest = 0;  ///< The greatest value seen.
  bool never_negative = false;

  std::vector<std::string> reasons;          ///< For the choices made, in sentences.
  std::vector<CandidateSummary> candidates;  ///< The models that the one chosen was compared with.
  Notices notices;
  Schedule schedule;  ///< The components are of the open slots alone: see `while_open`.
  std::optional<double> ceiling;
  std::optional<CombinedSettings> settings;  ///< Set if there are no components.

  [[nodiscard]] std::int64_t next_slot() const { return first + static_cast<std::int64_t>(values.size()); }
  [[nodiscard]] History history() const { return {values, regressors, first}; }
  /// The heaviest member of the heaviest component. There must be one.
  [[nodiscard]] const FittedModel& lead() const { return *components.front().members.front().model; }
  /// The residuals of a component's heaviest member, on the slots of `values`.
  [[nodiscard]] std::vector<double> residuals(const Component& component) const;
};

/// The forecaster as its components see it: with its values, regressors and periods in the steps of its schedule.
/// Its calendar counts those steps.
[[nodiscard]] Forecaster while_open(Forecaster forecaster);

/// Brings `largest`, `never_negative` and `ceiling` up to date with these values.
void note_range(Forecaster& forecaster, std::span<const double> values);

/// Keeps the latest `count` of the values that are present, and the gaps among them.
void keep_latest(Forecaster& forecaster, std::size_t count);

}  // namespace nonstat
