#include "nonstat/covariance/krige.hpp"

#include <fstream>

#include "covariance/kernel.hpp"
#include "support/data.hpp"
#include "support/matrices.hpp"

namespace nonstat::testing {
namespace {

class Volcano : public ::testing::Test {
 protected:
  Volcano() {
    std::ifstream file(source_path("examples/volcano.csv"));
    file.ignore(100, '\n');
    char comma = 0;
    for (std::size_t i = 0; i < 150; ++i) file >> points(i, 0) >> comma >> points(i, 1) >> comma >> heights[i];
  }

  Matrix points{150, 2};
  std::vector<double> heights = std::vector<double>(150);
  Matrix target = tabulate(1, 2, [](auto, auto j) { return j == 0 ? 333 : 222; });
  Covariance model = parse_covariance("spherical(600,400)+white(5)");
};

TEST_F(Volcano, MatchesGstat) {
  // R 4.2.2, gstat 2.1: krige(height ~ 1, ~x + y, volcano, target, vgm(600, "Sph", 400, 5)), with beta, ~x + y and
  // nmax.
  const auto expect = [&](const KrigeOptions& options, double estimate, double variance) {
    const auto result = krige(points, heights, target, options);
    EXPECT_NEAR(result.estimates[0], estimate, 1e-8);
    EXPECT_NEAR(result.variances[0], variance, 1e-8);
  };
  expect({.covariance = model}, 172.923377339, 24.2830832741);
  expect({.covariance = model, .drift = 1}, 172.931308676, 24.2832970303);
  expect({.covariance = model, .mean = 120}, 172.932467223, 24.2828439083);
  expect({.covariance = model, .drift = 1, .neighbours = 12}, 172.838199954, 24.3187972851);
  EXPECT_NEAR(empirical_variogram(points, heights).semivariances[1], 28.30357142857, 1e-9);
}

TEST_F(Volcano, LeavingOneOutIsKrigingFromTheRest) {
  for (const auto& options :
       {KrigeOptions{parse_covariance("thin-plate(0.01)+white(1)")}, {.covariance = model, .neighbours = 10}}) {
    auto leaving = options;
    leaving.leave_one_out = true;
    const auto all = krige(points, heights, {}, leaving);
    auto rest = heights;
    rest[7] = missing;
    const auto one = krige(points, rest, rows_of(points, indices(7, 8)), options);
    EXPECT_NEAR(all.estimates[7], one.estimates[0], 1e-6);
    EXPECT_NEAR(all.variances[7], one.variances[0], 1e-6);
  }
}

TEST_F(Volcano, TheFittedModelIsFreeOfUnitsAndHonoursTheData) {
  const auto metres = krige(points, heights, points);
  EXPECT_LT(largest_gap(metres.estimates, heights), 1e-10);
  for (double& height : heights) height *= 1e9;
  EXPECT_NEAR(*krige(points, heights, target).covariance.terms[0].range / *metres.covariance.terms[0].range, 1, 0.01);
}

TEST_F(Volcano, SimulationsHaveTheKrigingMeanAndVariance) {
  const Matrix targets = tabulate(5, 2, [](auto i, auto) { return 301 + 7.0 * i; });
  const auto result = krige(points, heights, targets, {.covariance = model, .simulations = 4000});
  const Matrix paths = transposed(result.simulations);
  for (std::size_t i = 0; i < 5; ++i) {
    const double square = sum_of(4000, [&](std::size_t c) { return std::pow(paths(c, i) - result.estimates[i], 2); });
    EXPECT_NEAR(square / 4000 / result.variances[i], 1, 0.1);
  }
}

TEST_F(Volcano, NamesDuplicatesAndUndeterminedDrifts) {
  for (std::size_t i = 0; i < 150; ++i) points(i, 1) = 2 * points(i, 0);
  EXPECT_THAT(krige(points, heights, target, {model}).notices[0].sentence, ::testing::HasSubstr("at the same place"));
  EXPECT_THAT([&] { (void)krige(points, heights, target, {.covariance = model, .drift = 1}); },
              IsRefusedWith("coordinate 2"));
  EXPECT_THAT([&] { (void)krige(points, heights, target, {parse_covariance("gaussian(1,1e4)")}); },
              IsRefusedWith("nugget"));
}

TEST_F(Volcano, CrossValidationScoresTheErrorsOfLeavingOneOut) {
  const auto result = krige(points, heights, {}, {.covariance = model, .leave_one_out = true});
  const auto square = [&](std::size_t i) { return std::pow(heights[i] - result.estimates[i], 2); };
  EXPECT_NEAR(result.cross_validation->rmse, std::sqrt(sum_of(150, square) / 150), 1e-12);
  EXPECT_NEAR(result.cross_validation->mean_square_standardised,
              sum_of(150, [&](std::size_t i) { return square(i) / result.variances[i]; }) / 150, 1e-12);
}

TEST(Krige, AGridSpansThePointsAndAnOpenModelGetsANugget) {
  const Matrix grid = grid_over(tabulate(2, 2, [](auto i, auto j) { return i * (4.0 + j); }), std::vector{3, 2});
  EXPECT_EQ(std::vector(grid.data(), grid.data() + 12), (std::vector<double>{0, 2, 4, 0, 2, 4, 0, 0, 0, 5, 5, 5}));
  EXPECT_FALSE(kriging_covariance(parse_covariance("spherical"), 2, 30, std::nullopt).has(Family::white));
  EXPECT_TRUE(kriging_covariance(parse_covariance("spherical"), 2, std::nullopt, std::nullopt).has(Family::white));
  EXPECT_EQ(kriging_covariance(parse_covariance("spherical"), 2, 30, 0.5).white(), 0.5);
}

TEST(Krige, RadialBasisFunctionsAreSplines) {
  const Matrix knots = as_column(std::vector{0.0, 1.0, 2.0}), half(1, 1, 0.5);
  const std::vector y{0.0, 1.0, 0.0};
  EXPECT_NEAR(krige(knots, y, half, {parse_covariance("linear(1)")}).estimates[0], 0.5, 1e-12);
  EXPECT_NEAR(krige(knots, y, half, {parse_covariance("cubic(1)")}).estimates[0], 11.0 / 16, 1e-12);  // Natural ends.
}

TEST(Krige, LongitudesWrapRound) {
  const Matrix points = tabulate(2, 2, [](auto i, auto j) { return j == 1 ? 60.0 : i == 0 ? 179.0 : -179.0; });
  const Matrix target = tabulate(1, 2, [](auto, auto j) { return j == 0 ? 180 : 60; });
  const auto result =
      krige(points, std::vector{1.0, 3.0}, target, {.covariance = parse_covariance("linear(1)"), .geographic = true});
  EXPECT_NEAR(result.estimates[0], 2, 1e-9);
  EXPECT_NEAR(result.variances[0], 111.195 / 4, 0.01);  // A Brownian bridge over 111 km.
}

}  // namespace
}  // namespace nonstat::testing
