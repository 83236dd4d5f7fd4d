#include "nonstat/workflow/findings.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"

namespace nonstat::testing {
namespace {

using Values = std::vector<double>;

using enum FindingKind;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<FindingKind> kinds(const Values& values, const std::vector<int>& periods = {12}) {
  std::vector<FindingKind> found;
  for (const auto& finding : find_changes({.values = values}, {periods}).findings) found.push_back(finding.kind);
  return found;
}

TEST(Findings, TheNileBreaksAfter1898) {
  const auto findings = find_changes({.values = load_series("nile")}).findings;
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].kind, structural_break);
  EXPECT_EQ(findings[0].slot, 1898U - 1871);
  EXPECT_THAT(findings[0].sentence, ::testing::HasSubstr("falls by 247.8"));
}

TEST(Findings, AirPassengersHaveTrendSeasonAndVarianceTiedToLevel) {
  const auto found = kinds(load_series("air_passengers"));
  EXPECT_THAT(found, Contains(::testing::AnyOf(deterministic_trend, stochastic_trend)));
  EXPECT_THAT(found, Contains(season));
  EXPECT_THAT(found, Contains(variance_tied_to_level));
}

TEST(Findings, OneSlipOfTheDecimalPointHidesNothing) {
  EXPECT_THAT(kinds(load_series("cases/decimal-slip-near-end")), ElementsAre(deterministic_trend, season));
}

TEST(Findings, GoergsSeriesHasDriftingCorrelation) {
  EXPECT_THAT(kinds(load_series("lsma1_seed42"), {}), ElementsAre(drifting_correlation));
}

TEST(Findings, EachKindIsNamedAndNoOther) {
  const Process noise = arma11(0.5);
  const std::vector<std::pair<Process, std::vector<FindingKind>>> cases{
      {arma11(0.7, -0.3), {}},
      {with_gaps(noise, 0.05), {}},
      {shaped(noise, [](double u) { return 5 * u; }), {deterministic_trend}},
      {summed(noise), {stochastic_trend}},
      {shaped(noise, [](double u) { return 1.5 * std::sin(u * 500 / 12 * 6.283185307); }), {season}},
      {shaped(noise, step(0.6, 0, 3)), {structural_break}},
      {shaped(
           noise, [](double u) { return 20 + 100 * u; }, [](double u) { return 1 + 5 * u; }),
       {deterministic_trend, variance_tied_to_level}},
      {shaped(noise, steady(50), step(0.8, 1, 3)), {drifting_variance}},
      {drifting_arma(steady(0), [](double u) { return 0.6 - 1.2 * u; }), {drifting_correlation}}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_GE(rate(cases[i].first, 500, 50, [&](const Values& y) { return kinds(y) == cases[i].second; }), 0.8) << i;
  }
}

TEST(Findings, SeriesWithoutNoiseGetNoMadeUpTest) {
  EXPECT_THAT(kinds(load_series("cases/constant-up-to-rounding")), IsEmpty());
  EXPECT_THAT(kinds(load_series("cases/exact-line")), ElementsAre(deterministic_trend));
  EXPECT_THAT(kinds(draw(shaped(arma11(0), step(0.5, 1, 2), steady(0)), 60)), ElementsAre(structural_break));
  Values cycle(72);
  for (std::size_t t = 0; t < cycle.size(); ++t) cycle[t] = 0.1 * (t % 12);
  EXPECT_THAT(kinds(cycle), ElementsAre(season));
}

TEST(Findings, ShortAndGappySeriesAreNeverRefused) {
  EXPECT_THAT(sentences_of(find_changes({.values = {3, 1, 4, 1, 5}}).notices),
              ElementsAre(::testing::HasSubstr("5 values")));
  for (std::size_t n = 0; n < 80; ++n) {
    for (const double gaps : {0.0, 0.3, 0.7}) {
      const auto y = draw(with_gaps(shaped(summed(arma11(0)), steady(30)), gaps), n, n);
      for (const auto& finding : find_changes({.values = y}, {{{4}}}).findings) {
        EXPECT_LT(finding.p_value, 0.05) << n << " " << finding.sentence;
      }
    }
  }
}

}  // namespace
}  // namespace nonstat::testing
