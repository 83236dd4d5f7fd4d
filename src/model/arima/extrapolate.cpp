#include "model/arima/extrapolate.hpp"

#include <algorithm>
#include <cmath>

#include "model/arima/fast_filter.hpp"
#include "model/arima/gap_filter.hpp"
#include "model/fitting/regression_sample.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat::inline model_detail {
namespace {

constexpr int block = 32;

/// Continues x by `forcing.size()` values that make polynomial(B) x equal to the forcing, and gives those.
std::vector<double> continued(std::span<const double> x, std::span<const double> polynomial,
                              std::vector<double> forcing) {
  for (std::size_t lag = 1; lag < polynomial.size(); ++lag) {
    if (polynomial[lag] == 0) continue;
    for (std::size_t h = lag - std::min(lag, x.size()); h < std::min(lag, forcing.size()); ++h) {
      forcing[h] -= polynomial[lag] * x[x.size() + h - lag];
    }
  }
  return divide_series(forcing, polynomial, forcing.size());
}

/// Each future innovation adds the square of its response. The responses differ until the filter has settled, and
/// are taken as settled after `most_distinct` steps, which errs on the wide side and keeps the cost linear.
std::vector<double> forecast_variances(FastFilter<double>& filter, std::span<const double> denominator, int horizon) {
  constexpr int most_distinct = 64;
  std::vector<double> variance(horizon);
  std::vector<double> numerator;
  for (int j = 0; j < horizon; ++j) {
    numerator.assign(1, 1.0);
    for (int i = 0; i < filter.length(); ++i) numerator.push_back(filter.weight(i));
    const auto response = divide_series(numerator, denominator, horizon - j);
    const bool last = j + 1 == most_distinct || filter.settled();
    double sum = 0;
    for (int h = j; h < horizon; ++h) {
      sum = (last ? sum : 0) + filter.variance() * response[h - j] * response[h - j];
      variance[h] += sum;
    }
    if (last) break;
    double input = 0;
    double unused = 0;
    filter.run(1, &input, &unused);
  }
  return variance;
}

Extrapolation without_gaps(const ArimaOrder& order, const ArmaLanes<double>& arma, const std::vector<double>& values,
                           int horizon, Wanted wanted, Arena& arena) {
  std::vector<double> differenced = values;
  apply_differences(differenced, order);
  const std::size_t n = differenced.size();
  std::vector<double> input = differenced;
  for (const int lag : arma.shape.ar_lags) {
    for (std::size_t t = lag; t < n; ++t) input[t] += arma.a[lag] * differenced[t - lag];
  }
  FastFilter<double> filter(arma, false, arena);
  double variances[block];
  for (std::size_t begin = 0; begin < n; begin += block) {
    const int count = static_cast<int>(std::min<std::size_t>(block, n - begin));
    filter.run(count, &input[begin], variances);
    if (filter.settled()) filter.freeze();
    for (int t = 0; wanted == Wanted::residuals && t < count; ++t) input[begin + t] /= std::sqrt(variances[t]);
  }
  if (wanted == Wanted::residuals) {
    input.insert(input.begin(), values.size() - n, missing);
    return {.residuals = std::move(input)};
  }

  std::vector<double> forcing(filter.predictions().begin(), filter.predictions().end());
  forcing.resize(horizon);
  const std::span<const double> ar(arma.a, arma.shape.ar_degree() + 1);
  const auto differences = difference_polynomial(order.d, order.seasonal_d, order.period);
  Extrapolation result{.mean = continued(values, differences, continued(differenced, ar, std::move(forcing)))};
  if (wanted == Wanted::variances) result.variance = forecast_variances(filter, convolve(differences, ar), horizon);
  return result;
}

}  // namespace

Extrapolation extrapolate(const ArimaOrder& order, const Arma& arma, std::vector<double> values, int horizon,
                          Wanted wanted) {
  require_start_up(order, values.size());
  const FlushDenormals flush;
  Arena arena;
  const ArmaShape shape(order);
  const ArmaLanes<double> lanes(shape, flat_coefficients(arma).data(), arena);
  if (std::ranges::any_of(values, [](double x) { return std::isnan(x); })) {
    GappedSeries series(order, std::move(values), horizon);
    return series.run(GapFilter<double>(lanes, series.gaps(), arena));
  }
  return without_gaps(order, lanes, values, horizon, wanted, arena);
}

}  // namespace nonstat::inline model_detail
