#pragma once
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

/// The default forecast: many plain predictors, each with its record at every distance ahead, and a learned rule that
/// weighs them and sets the quantiles. docs/forecast.md describes it.
namespace nonstat {

/// The calendar's periods in steps. Zero for one that is under two steps long, or without dates.
struct CalendarPeriods {
  double minute = 0;
  double hour = 0;
  double day = 0;
  double week = 0;
  double year = 0;
};

struct CombinedInput {
  std::span<const double> values;  ///< Evenly spaced, with NaN in gaps. The first and the last are present.
  std::vector<double> periods;     ///< Those found in the values, or given; shortest first.
  bool periods_given = false;      ///< No others are tried.
  CalendarPeriods calendar;
  /// If the steps are dates a week or less apart: the day of each from 1970, on to one step past the horizon.
  std::span<const int> days;
  bool additive = false;       ///< Zero means nothing, so no predictor works on logarithms.
  bool clean = true;           ///< Most predictors see the values without spikes and finished episodes.
  bool flags_removed = false;  ///< The effects of flags, which may be holidays, have been taken out of the values.
};

/// The probabilities of the quantiles that the rule gives.
inline constexpr std::array knot_probabilities{0.0005, 0.0025, 0.01, 0.025, 0.05, 0.1,   0.2,  0.3,    0.4,   0.5,
                                               0.6,    0.7,    0.8,  0.9,   0.95, 0.975, 0.99, 0.9975, 0.9995};
using Knots = std::array<double, knot_probabilities.size()>;
inline constexpr std::size_t median_knot = knot_probabilities.size() / 2;
/// The quantiles of a standard Gaussian at those probabilities.
[[nodiscard]] const Knots& knot_scores();

struct PredictorWeight {
  std::string_view name;  ///< In words.
  double weight;          ///< Its mean over the steps.
};

/// A value far from what its neighbours and the season imply, or the first at a new level.
struct OddValue {
  enum class Kind {
    spike,      ///< Most predictors did not see it.
    undecided,  ///< A spike in the last two values, which may yet prove a step.
    step,
    recurring,  ///< Its date explains it, and so it is forecast to come again.
  };
  std::size_t position;
  Kind kind;
  double expected;
  double score;                                              ///< Its distance from that, in standard deviations.
  double mended = std::numeric_limits<double>::quiet_NaN();  ///< If moving its decimal point made it right.
};

struct CombinedForecast {
  std::vector<Knots> knots;              ///< For each step. With one value, all but the median are NaN.
  std::vector<PredictorWeight> weights;  ///< The heaviest first.
  /// The weight of a shock in the errors 0, 1, 2, ... steps later, which links the steps of a path.
  std::vector<double> psi;
  std::vector<double> residuals;  ///< Recent errors one step ahead, on the scale that the series suits.
  std::vector<OddValue> odd;      ///< By position.
};

/// Takes time linear in the horizon. No step depends on the horizon, the units or the processor.
[[nodiscard]] CombinedForecast combined_forecast(const CombinedInput& input, int horizon);

/// How many of the latest values are worth keeping for `combined_forecast`: ten years, but 100,000 values or two years
/// and a quarter if that is fewer; 20,000 without dates; and eight cycles of a period that was given.
[[nodiscard]] std::size_t combined_history(const CalendarPeriods& calendar, std::span<const double> given_periods);

}  // namespace nonstat
