#include "nonstat/command/arguments.hpp"

#include "support/data.hpp"

namespace nonstat::testing {
namespace {

TEST(Arguments, ReadsListsAndChoices) {
  const Arguments arguments{{"level", "80, 95.5"}, {"constant", "Yes"}};
  EXPECT_EQ(arguments.numbers("level"), (std::vector{80.0, 95.5}));
  EXPECT_EQ(arguments.choice<bool>("constant", {{"no", false}, {"yes", true}}), true);
  EXPECT_EQ(arguments.number("floor"), std::nullopt);
}

TEST(Arguments, NamesTheOptionTheValueAndTheRule) {
  const Arguments arguments{{"horizon", "1.5"}};
  EXPECT_THAT([&] { (void)arguments.integer("horizon", 1, 9); },
              IsRefusedWith("--horizon has \"1.5\"; give a whole number from 1 to 9"));
}

}  // namespace
}  // namespace nonstat::testing
