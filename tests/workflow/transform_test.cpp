#include "nonstat/workflow/transform.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Values = std::vector<double>;

TEST(Transform, EveryStepIsUndone) {
  const auto y = load_series("air_passengers");
  const TransformSteps transform{
      .lambda = 0.3, .seasonal_differences = 1, .period = 12, .differences = 2, .degree = 1, .fraction = 0.2};
  const auto result = apply_transform(y, transform);
  EXPECT_THAT(undo_transform(result.values, transform, std::span(y).first(14), result.trend),
              Pointwise(DoubleNear(1e-6), y));
}

TEST(Transform, WarnsOfADifferenceTooManyAndOfNoOther) {
  const auto warned = [](const Process& process, const TransformSteps& transform) {
    return rate(process, 300, 60, [&](const Values& y) { return !apply_transform(y, transform).notices.empty(); });
  };
  EXPECT_GT(warned(arma11(0), {.differences = 1}), 0.9);
  EXPECT_GT(warned(summed(arma11(0.3)), {.differences = 2}), 0.9);
  EXPECT_GT(warned(arma11(0.5), {.seasonal_differences = 1, .period = 12}), 0.8);
  EXPECT_LT(warned(summed(arma11(0.3)), {.differences = 1}), 0.05);
}

}  // namespace
}  // namespace nonstat::testing
