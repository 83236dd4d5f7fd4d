#include "nonstat/forecast/combined.hpp"

#include <algorithm>

#include "forecast/exact_laws.hpp"
#include "forecast/step_quantiles.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat {

using namespace forecast_detail;

const Knots& knot_scores() {
  static const Knots scores = [] {
    Knots all{};
    std::ranges::transform(knot_probabilities, all.begin(), normal_quantile);
    return all;
  }();
  return scores;
}

CombinedForecast combined_forecast(const CombinedInput& input, int horizon) {
  if (auto exact = exact_forecast(input, horizon)) return std::move(*exact);

  const FlushDenormals flush;
  Prepared series = prepare(input, horizon);
  Features features(series);
  CombinedForecast forecast{
      .psi = features.errors().psi, .residuals = features.errors().residuals, .odd = std::move(series.odd)};
  for (double& residual : forecast.residuals) residual *= series.full.scale.logarithm ? 1 : series.unit;

  StepQuantiles quantiles(series, features.records());
  constexpr int batch = 48;
  const int judged = std::min(horizon, quantiles.judged());
  std::vector<float> rows(std::min(batch, judged) * feature_count);
  std::vector<Verdict> verdicts(std::min(batch, judged));
  std::array<Frame, batch> frames{};
  for (int first = 0; first < judged; first += batch) {
    const int count = std::min(batch, judged - first);
    for (int i = 0; i < count; ++i)
      frames[i] = features.next(first + i, std::span(rows).subspan(i * feature_count).first<feature_count>());
    apply_rule(std::span(rows).first(count * feature_count), std::span(verdicts).first(count));
    for (int i = 0; i < count; ++i) quantiles.add(frames[i], verdicts[i]);
  }
  for (int step = judged; step < horizon; ++step)
    quantiles.add_far(features.next(step, std::span(rows).first<feature_count>()));
  const Records::Row weights = quantiles.weights();
  forecast.knots = std::move(quantiles).knots();
  for (int k = 0; k < predictor_count; ++k) {
    if (weights[k] > 0) forecast.weights.push_back({features.records().names()[k], weights[k] / horizon});
  }
  std::ranges::stable_sort(forecast.weights, std::greater(), &PredictorWeight::weight);
  return forecast;
}

std::size_t combined_history(const CalendarPeriods& calendar, std::span<const double> given_periods) {
  constexpr double least = 4096, undated = 20'000, usual_most = 100'000, most_years = 10;
  const double years = std::min(most_years * calendar.year, std::max(2.25 * calendar.year, usual_most));
  const double given = given_periods.empty() ? 0 : 8 * given_periods.back();
  return static_cast<std::size_t>(std::min(std::max({calendar.year > 0 ? least : undated, years, given}), 1e15));
}

}  // namespace nonstat
