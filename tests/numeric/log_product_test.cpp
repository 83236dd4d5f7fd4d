#include "numeric/log_product.hpp"

#include <gtest/gtest.h>

namespace nonstat::testing {
namespace {

TEST(LogProduct, EqualsTheSumOfLogarithmsFarBeyondOverflow) {
  for (const double factor : {1e-30, 0.3, 7.0, 1e30}) {
    LogProduct product;
    for (int i = 0; i < 5000; ++i) product.multiply(factor);
    EXPECT_NEAR(product.value() / (5000 * std::log(factor)), 1, 1e-12);
    const double whole = product.value(), taken = product.take_sum();
    EXPECT_DOUBLE_EQ(taken + product.value(), whole);
  }
}

}  // namespace
}  // namespace nonstat::testing
