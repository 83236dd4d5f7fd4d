#include "nonstat/covariance/eof.hpp"

#include <gmock/gmock.h>

#include "nonstat/covariance/ssa.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"
#include "support/matrices.hpp"

namespace nonstat {
namespace {

using ::testing::HasSubstr;
using testing::largest_gap;
using testing::normal_matrix;
using testing::tabulate;
using ::testing::ThrowsMessage;

Matrix noisy(const Matrix& signal, double noise, double mean = 0) {
  Random random(9);
  return tabulate(signal.rows(), signal.columns(),
                  [&](auto i, auto j) { return mean + signal(i, j) + noise * random.normal(); });
}

Matrix low_rank(std::size_t m, std::size_t p, std::size_t rank) {
  return product(normal_matrix(m, rank, 2), normal_matrix(rank, p, 3));
}

Matrix sample_covariance(const Matrix& y) {
  const auto m = static_cast<double>(y.rows());
  const auto means = cross_product(y, std::vector(y.rows(), 1 / m));
  const Matrix centred =
      tabulate(y.rows(), y.columns(), [&](auto i, auto j) { return (y(i, j) - means[j]) / std::sqrt(m - 1); });
  return cross_product(centred, centred);
}

TEST(Eof, AgreesWithTheEigenvectorsOfTheCovarianceInEveryLayout) {
  for (const auto& [m, p] : {std::pair{20, 7}, {131, 70}, {70, 131}, {141, 133}}) {
    for (const double mean : {0.0, 300.0, 1e6}) {
      const Matrix y = noisy(low_rank(m, p, 2), 1, mean), turned = transposed(y);
      std::vector<double> weights(p);
      for (int j = 0; j < p; ++j) weights[j] = j % 5;
      const Expansion expected = karhunen_loeve(sample_covariance(y), weights, 4);
      for (const MatrixView field : {MatrixView(y), MatrixView(turned).transposed()}) {
        const Eofs found = eof(field, {.modes = 4, .weights = weights});
        EXPECT_LT(largest_gap(found.expansion.variances, expected.variances), 1e-8) << m << " " << mean;
        EXPECT_LT(largest_gap(found.expansion.modes, expected.modes), 1e-8);
        EXPECT_LT(largest_gap(project_field(found, field), found.scores), 1e-7);
      }
    }
  }
}

TEST(Eof, TruncationLeavesTheOtherVariancesAndAllModesGiveTheFieldBack) {
  const Matrix y = noisy(low_rank(30, 6, 2), 1, 5);
  const Eofs all = eof(y), two = eof(y, {.modes = 2}), scaled = eof(y, {.standardise = true});
  EXPECT_LT(largest_gap(reconstruct_field(scaled, scaled.scores), y), 1e-12);
  EXPECT_NEAR(scaled.total_variance, 6, 1e-12);
  const Matrix cut = reconstruct_field(two, two.scores);
  const double error = sum_of(180, [&](std::size_t i) { return std::pow(cut.data()[i] - y.data()[i], 2); }) / 29;
  EXPECT_NEAR(error, sum_of(4, [&](std::size_t k) { return all.expansion.variances[k + 2]; }), 1e-12);
}

TEST(Eof, DoesNotDependOnUnitsOrThreads) {
  const Matrix y = noisy(low_rank(1050, 4000, 3), 0.1);
  EXPECT_EQ(largest_gap(eof(y, {.modes = 3, .execution = {1}}).scores, eof(y, {.modes = 3, .execution = {2}}).scores),
            0);
  for (const std::size_t p : {90, 140}) {
    const Matrix small = normal_matrix(150, p), tiny = noisy(Matrix(150, p), 1e-100), unit = noisy(Matrix(150, p), 1);
    EXPECT_LT(largest_gap(eof(tiny, {.modes = 3}).expansion.modes, eof(unit, {.modes = 3}).expansion.modes), 1e-8);
    const Matrix uneven = tabulate(150, p, [&](auto i, auto j) { return small(i, j) * (j == 0 ? 1e8 : 1); });
    EXPECT_NEAR(eof(uneven, {.modes = 3}).expansion.variances[2], eof(uneven).expansion.variances[2], 1e-6);
  }
}

TEST(Eof, NorthsErrorMatchesTheSpreadOfSamples) {
  double squares = 0, claimed = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Matrix y = normal_matrix(300, 1, seed);
    for (int t = 1; t < 300; ++t) y(t, 0) = 0.6 * y(t - 1, 0) + 0.8 * y(t, 0);
    const Eofs found = eof(y);
    squares += std::pow(found.expansion.variances[0] - 1, 2) / 400;
    claimed += found.eigenvalue_errors[0] / 400;
  }
  EXPECT_NEAR(claimed / std::sqrt(squares), 1, 0.12);
}

TEST(Eof, VarimaxKeepsTheFitAndUncorrelatedScores) {
  const Matrix y = noisy(low_rank(60, 9, 3), 0.3);
  const Eofs plain = eof(y, {.modes = 3}), rotated = eof(y, {.modes = 3, .varimax = true});
  EXPECT_LT(largest_gap(reconstruct_field(plain, plain.scores), reconstruct_field(rotated, rotated.scores)), 1e-11);
  EXPECT_LT(largest_gap(project_field(rotated, y), rotated.scores), 1e-11);
  const Matrix diagonal = tabulate(3, 3, [&](auto i, auto j) { return i == j ? rotated.expansion.variances[i] : 0; });
  EXPECT_LT(largest_gap(sample_covariance(rotated.scores), diagonal), 1e-11);
  const Matrix turned =
      tabulate(6, 2, [](auto i, auto j) { return (i + 1.0) * std::cos(0.4 + (i % 2 + j) * M_PI / 2); });
  const Matrix simple = product(turned, varimax_rotation(turned));
  for (int i = 0; i < 6; ++i) EXPECT_NEAR(simple(i, 0) * simple(i, 1), 0, 1e-9);
}

TEST(Eof, FillsAFifthOfAFieldAlmostToTheNoise) {
  const Matrix y = noisy(low_rank(120, 60, 4), 0.5, 10);
  Random random(5);
  Matrix holed = tabulate(120, 60, [&](auto i, auto j) { return j == 7 || random.uniform() < 0.2 ? NAN : y(i, j); });
  const Eofs found = eof(holed, {.modes = 4});
  EXPECT_TRUE(std::isnan(found.expansion.modes(7, 0)));
  EXPECT_LT(largest_gap(project_field(found, holed), found.scores), 0.1);
  const FillSummary summary = fill_field(holed);
  EXPECT_EQ(summary.rank, 4U);
  const double squares =
      sum_of(7200, [&](std::size_t i) { return i / 120 == 7 ? 0 : std::pow(holed.data()[i] - y.data()[i], 2); });
  EXPECT_LT(std::sqrt(squares / summary.gaps), 1.2 * 0.5);
}

TEST(Eof, RefusesWithTheReason) {
  for (const std::size_t size : {10, 150}) {
    EXPECT_THAT([&] { (void)eof(low_rank(size, size, 2), {.modes = 3}); },
                ThrowsMessage<InputError>(HasSubstr("rank is at most 2")));
  }
  EXPECT_THAT([] { (void)eof(normal_matrix(5, 2), {.weights = {1, -1}}); },
              ThrowsMessage<InputError>(HasSubstr("weight 2 is -1")));
  EXPECT_THAT([] { (void)eof(Matrix(5, 2, 0.1)); }, ThrowsMessage<InputError>(HasSubstr("nothing varies")));
}

TEST(Ssa, AgreesWithTheSvdOfTheTrajectoryMatrix) {
  std::vector<double> y = Random(3).normals(301);
  for (int t = 0; t < 301; ++t) y[t] += 0.01 * t + std::sin(t / 2.0);
  for (const std::size_t window : {12, 151, 220}) {
    const Svd expected = svd(tabulate(window, 302 - window, [&](auto i, auto j) { return y[i + j]; }));
    const Ssa found = singular_spectrum(y, {.window = window, .modes = 6});
    EXPECT_LT(largest_gap(found.singular_values, std::span(expected.values).first(6)), 1e-9);
    EXPECT_NEAR(found.variance_fraction[0], std::pow(expected.values[0], 2) / dot(expected.values, expected.values),
                1e-12);
    std::vector<double> means(301), counts(301);
    for (std::size_t i = 0; i < window; ++i) {
      for (std::size_t j = 0; j < 302 - window; ++j) {
        means[i + j] +=
            (expected.values[4] * expected.left(i, 4) * expected.right(j, 4) - means[i + j]) / ++counts[i + j];
      }
    }
    const Matrix components = ssa_components(found);
    EXPECT_LT(largest_gap(components.column(4), means), 1e-8);
  }
}

TEST(Ssa, FindsEveryCopyOfARepeatedValue) {
  std::vector<double> y(479);
  for (int t = 0; t < 479; ++t) y[t] = std::sin(t * M_PI / 6) + std::sin(t * M_PI / 4) + 0.5 * std::sin(t * M_PI / 3);
  EXPECT_LT(
      largest_gap(singular_spectrum(y, {.modes = 5}).singular_values, std::vector{120.0, 120.0, 120.0, 120.0, 60.0}),
      1e-9);
  EXPECT_EQ(singular_spectrum(y).singular_values.size(), 6U);
  EXPECT_THAT([&] { (void)singular_spectrum(y, {.modes = 7}); },
              ThrowsMessage<InputError>(HasSubstr("rank is at most 6")));
  std::vector<double> holed = y;
  std::fill_n(holed.begin() + 200, 20, NAN);
  EXPECT_LT(largest_gap(singular_spectrum(holed, {.modes = 6}).series, y), 1e-3);
}

}  // namespace
}  // namespace nonstat
