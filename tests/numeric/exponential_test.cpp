#include "numeric/exponential.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

TEST(Decay, EqualsTheStandardExponential) {
  Random random;
  std::vector<double> x(10'003);
  for (double& value : x) value = 708 * std::pow(random.uniform(), 6);
  auto decayed = x;
  decay_in_place(decayed);
  for (std::size_t i = 0; i < x.size(); ++i) ASSERT_NEAR(decayed[i] / std::exp(-x[i]), 1, 4.5e-16) << x[i];
}

TEST(Decay, IsExactAtTheEnds) {
  std::vector<double> x{0, 709, 1e300, INFINITY, NAN};
  decay_in_place(x);
  EXPECT_THAT(x, ::testing::ElementsAre(1, 0, 0, 0, ::testing::IsNan()));
}

}  // namespace
}  // namespace nonstat
