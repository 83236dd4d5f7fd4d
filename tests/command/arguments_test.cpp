#include "nonstat/command/arguments.hpp"

#include "nonstat/command/command.hpp"
#include "support/data.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;

Arguments checked(const Option& option, const std::string& text) {
  Arguments arguments{{option.name, text}};
  arguments.check(option);
  return arguments;
}

TEST(Arguments, ReadsListsAndChoices) {
  const Arguments arguments{{"level", "80, 95.5"}, {"constant", "Yes"}};
  EXPECT_THAT(arguments.numbers("level"), ElementsAre(80.0, 95.5));
  EXPECT_EQ(arguments.boolean("constant"), true);
  EXPECT_EQ(arguments.number("floor"), std::nullopt);
}

TEST(Arguments, AnItemOfAListMayHoldACommaOrAQuote) {
  Arguments arguments{{"typed", R"("price, usd" , promo,5" disk,"say ""a, b""","odd" one,)"}};
  EXPECT_THAT(arguments.texts("typed"),
              ElementsAre("price, usd", "promo", "5\" disk", "say \"a, b\"", "\"odd\" one", ""));
  arguments.set_list("listed", {"price, usd", "\"promo\""});
  EXPECT_THAT(arguments.texts("listed"), ElementsAre("price, usd", "\"promo\""));
}

TEST(Arguments, NamesTheOptionTheValueAndTheRule) {
  EXPECT_THAT([] { checked(Option::integer("horizon", 1, 9, ""), "1.5"); },
              IsRefusedWith("`--horizon` has \"1.5\"; give a whole number from 1 to 9"));
  EXPECT_THAT([] { checked(Option::number("lambda", -5, 5, "").or_words({"auto"}), "6"); },
              IsRefusedWith("give a number from -5 to 5, or auto"));
  EXPECT_THAT([] { checked(Option::integer("order", 0, 9, "").list(3).shown_as("p,d,q"), "1,1"); },
              IsRefusedWith("give 3 values: p,d,q"));
  EXPECT_THAT([] { checked(Option::choice("basis", {"haar", "eof"}, ""), "x"); }, IsRefusedWith("one of haar, eof"));
}

TEST(Arguments, AWordIsReadInAnyCaseAndADefaultIsNotGiven) {
  EXPECT_EQ(checked(Option::number("floor", "").or_words({"none"}), "None").text("floor"), "none");
  const Option length = Option::integer("length", 1, 500, "Values").by_default("100");
  Arguments arguments;
  arguments.check(length);
  EXPECT_EQ(arguments.integer("length"), 100);
  EXPECT_FALSE(arguments.has("length"));
  EXPECT_EQ(length.help(), "Values. Default: 100");
}

TEST(Options, EveryDefaultFitsItsDescription) {
  int defaults = 0;
  for (const Command& command : commands()) {
    for (const auto& options : {command.options, common_options(command)}) {
      for (const Option& option : options) {
        EXPECT_EQ(option.takes().empty(), option.kind == OptionKind::flag) << option.name;
        if (!option.fallback) continue;
        EXPECT_EQ(checked(option, *option.fallback).text(option.name), option.fallback);
        ++defaults;
      }
    }
  }
  EXPECT_GT(defaults, 20);
}

TEST(Spelling, EachFrontEndNamesAnOptionItsOwnWay) {
  const std::string text = "use `--method arima`, `--order 0,1,0` or `--lambda 0.5`, and give `--time-zone`";
  EXPECT_EQ(spell_as_flags(text), "use --method arima, --order 0,1,0 or --lambda 0.5, and give --time-zone");
  EXPECT_EQ(spell_as_keywords(text), "use method=\"arima\", order=(0, 1, 0) or lambda_=0.5, and give `time_zone`");
}

TEST(Spelling, OtherTextStaysAsItIs) {
  for (const std::string text : {"the cell \"--method x\"", "`start`", "`--` and `--9`", "`--open", "a `--b;c` d"}) {
    EXPECT_EQ(spell_as_flags(text), text);
    EXPECT_EQ(spell_as_keywords(text), text);
  }
}

}  // namespace
}  // namespace nonstat::testing
