#include "forecast/rule.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "nonstat/numeric/lanes.hpp"
#include "support/data.hpp"

namespace nonstat::forecast_detail {
namespace {

/// The outputs of the network, in double precision and straight from its file.
Values slow_outputs(std::span<const float> row) {
  const std::string file = testing::read_file(testing::source_path("src/forecast/rule.bin"));
  const char* next = file.data();
  const auto read = [&]<class T>(T /*type*/, int count) {
    std::vector<T> values(count);
    std::memcpy(values.data(), std::exchange(next, next + count * sizeof(T)), count * sizeof(T));
    return values;
  };
  const int layers = read(0, 2)[1];
  const auto means = read(0.F, feature_count), scales = read(0.F, feature_count);
  Values x;
  for (int i = 0; i < feature_count; ++i) x.push_back((row[i] - means[i]) * scales[i]);
  for (int layer = 0; layer < layers; ++layer) {
    const auto size = read(0, 2);
    const auto biases = read(0.F, size[1]), units = read(0.F, size[1]);
    const auto weights = read(std::int8_t{}, size[0] * size[1]);
    Values y(biases.begin(), biases.end());
    for (int j = 0; j < size[1]; ++j) {
      for (int i = 0; i < size[0]; ++i) y[j] += x[i] * units[j] * weights[i * size[1] + j];
      if (layer + 1 < layers) y[j] = std::max(y[j], 0.0) + (layer > 0 ? x[j] : 0);
    }
    x = y;
  }
  return x;
}

TEST(Rule, MatchesAPlainEvaluation) {
  const Values y = testing::load_series("air_passengers");
  const Prepared series = prepare({.values = y, .periods = {12}, .periods_given = true}, 9);
  Features features(series);
  std::vector<float> rows(9 * feature_count);
  for (int step = 0; step < 9; ++step)
    features.next(step, std::span(rows).subspan(step * feature_count).first<feature_count>());
  std::vector<Verdict> verdicts(9);
  apply_rule(rows, verdicts);

  for (const int step : {0, 6, 8}) {  // One from each size of block.
    const auto row = std::span(rows).subspan(step * feature_count, feature_count);
    const Values out = slow_outputs(row);
    const double *multiples = &out[predictor_count], *gaps = multiples + predictor_blocks + 1;
    double total = 0, mean = 0;
    for (int k = 0; k < predictor_count; ++k) {
      if (features.records().names()[k].empty()) continue;
      double score =
          out[k] + multiples[0] * std::abs(row[k]) / 4 + multiples[5] * std::abs(row[5 * predictor_count + k]);
      for (int block = 1; block < 5; ++block) score += 2 * multiples[block] * row[block * predictor_count + k];
      total += std::exp(score);
      mean += std::exp(score) * row[k];
    }
    const double median = 3 * std::sinh((mean / total + multiples[predictor_blocks] / 2) / 3);
    const Knots& found = verdicts[step].quantiles;
    EXPECT_NEAR(found[median_knot], median, 1e-4);
    for (std::size_t i = 1; i < found.size(); ++i)
      EXPECT_NEAR((found[i] - found[i - 1]) / std::exp(gaps[i - 1]), 1, 1e-4);
  }
}

TEST(Combined, GivesTheSameBitsOnEveryInstructionSet) {
  const Values y = testing::load_series("co2");
  const CombinedInput input{.values = y, .periods = {12}};
  const auto widest = combined_forecast(input, 30).knots;
  for (const int width : {4, 2}) {
    limit_lane_width(width);
    EXPECT_EQ(combined_forecast(input, 30).knots, widest);
  }
  limit_lane_width(8);
}

}  // namespace
}  // namespace nonstat::forecast_detail
