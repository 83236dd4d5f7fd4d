#include "nonstat/model/state_space.hpp"

#include <Eigen/LU>
#include <cmath>

#include "nonstat/model/arima.hpp"
#include "numeric/eigen.hpp"
#include "support/data.hpp"
#include "support/dense_arima.hpp"

namespace nonstat::testing {
namespace {

using Eigen::MatrixXd;

Matrix matrix(std::size_t rows, const std::vector<double>& by_columns) {
  Matrix result(rows, by_columns.size() / rows);
  std::ranges::copy(by_columns, result.data());
  return result;
}

StepMatrix random_steps(std::size_t rows, std::size_t columns, std::size_t steps, Random& random,
                        bool covariance = false) {
  Matrix by_step(rows * columns, steps);
  for (std::size_t t = 0; t < steps; ++t) {
    MatrixXd one = view(matrix(rows, random.normals(rows * columns))) / std::sqrt(columns);
    if (covariance) one = one * one.transpose() + 0.3 * MatrixXd::Identity(rows, rows);
    std::copy_n(one.data(), one.size(), by_step.column(t).begin());
  }
  return {rows, by_step};
}

/// All states at once, by weighted least squares on every equation. A diffuse start simply adds no equation.
StateEstimates dense_states(const StateSpace& model, const Matrix& data) {
  const auto m = static_cast<int>(model.transition.rows());
  const auto n = static_cast<int>(data.rows());
  MatrixXd precision = MatrixXd::Zero(m * n, m * n);
  MatrixXd weighted = MatrixXd::Zero(m * n, 1);
  double deviance = 0;
  const auto add = [&](const MatrixXd& rows, const MatrixXd& value, const MatrixXd& noise,
                       const std::vector<int>& kept) {
    if (kept.empty()) return;
    const MatrixXd x = rows(kept, Eigen::all), y = value(kept, Eigen::all),
                   inverse = MatrixXd(noise(kept, kept)).inverse();
    precision += x.transpose() * inverse * x;
    weighted += x.transpose() * inverse * y;
    deviance += (y.transpose() * inverse * y)(0, 0) - std::log(inverse.determinant());
  };
  const MatrixXd identity = MatrixXd::Identity(m * n, m * n);
  std::vector<int> all, known;
  for (int i = 0; i < m; ++i) {
    all.push_back(i);
    if (!model.initial.diffuse[i]) known.push_back(i);
  }
  add(identity.topRows(m), view(std::span(model.initial.mean)), view(model.initial.covariance), known);
  for (int t = 0; t < n; ++t) {
    std::vector<int> present;
    for (int s = 0; s < static_cast<int>(data.columns()); ++s) {
      if (!std::isnan(data(t, s))) present.push_back(s);
    }
    deviance += present.size() * std::log(2 * M_PI);
    const MatrixXd now = identity.middleRows(t * m, m);
    add(view(model.design.matrix_at(t)) * now, view(data).row(t).transpose() - view(model.observation_offset.at(t)),
        view(model.observation_noise.matrix_at(t)), present);
    if (t + 1 == n) break;
    add(identity.middleRows((t + 1) * m, m) - view(model.transition.matrix_at(t)) * now, view(model.state_offset.at(t)),
        view(model.state_noise.matrix_at(t)), all);
  }
  const MatrixXd covariance = precision.inverse();
  const MatrixXd mean = covariance * weighted;
  StateEstimates states{to_matrix(mean.reshaped(m, n)), Matrix(m * m, n)};
  for (int t = 0; t < n; ++t)
    mutable_view(states.covariance.column(t)) = covariance.block(t * m, t * m, m, m).reshaped();
  states.log_likelihood = -(deviance - (weighted.transpose() * mean)(0, 0) + std::log(precision.determinant())) / 2;
  return states;
}

TEST(StateSpace, EqualsDenseLeastSquaresWithGapsAndADiffuseStart) {
  Random random(1);
  for (const std::size_t m : {1, 3, 6, 9}) {
    for (const std::size_t p : {1, 2}) {
      const std::size_t n = 9;
      StateSpace model{random_steps(p, m, n, random),
                       random_steps(p, p, n, random, true),
                       random_steps(m, m, n, random),
                       random_steps(m, m, n, random, true),
                       {random.normals(m), random_steps(m, m, 1, random, true).matrix_at(0), std::vector<bool>(m)},
                       random_steps(p, 1, n, random),
                       random_steps(m, 1, 1, random)};
      for (std::size_t i = 0; i < std::min<std::size_t>(m, 5); i += 2) model.initial.diffuse[i] = true;
      Matrix data = simulate(model, n, random).data;
      data(1, 0) = data(5, p - 1) = missing;
      const StateEstimates fast = smooth_states(model, data);
      const StateEstimates dense = dense_states(model, data);
      const double size = view(dense.covariance).norm();
      EXPECT_LT((view(fast.mean) - view(dense.mean)).norm(), 1e-8 * size) << m << " " << p;
      EXPECT_LT((view(fast.covariance) - view(dense.covariance)).norm(), 1e-8 * size) << m << " " << p;
      EXPECT_NEAR(log_likelihood(model, data), dense.log_likelihood, 1e-8);
      EXPECT_NEAR(filter_states(model, data).states.mean(0, n - 1), dense.mean(0, n - 1), 1e-8 * size);
    }
  }
}

TEST(StateSpace, StaysExactWhileSteadyAndAfterAGap) {
  Random random(4);
  const StateSpace model{random_steps(2, 2, 1, random),
                         random_steps(2, 2, 1, random, true),
                         matrix(2, {0.5, 0.1, -0.2, 0.6}),
                         random_steps(2, 2, 1, random, true),
                         {{0, 0}, matrix(2, {1, 0, 0, 1}), {true, false}},
                         random_steps(2, 1, 1, random),
                         random_steps(2, 1, 1, random)};
  Matrix data = simulate(model, 170, random).data;
  data(130, 1) = missing;
  StateSpace never_steady = model;
  Matrix designs(4, 170);
  for (std::size_t t = 0; t < 170; ++t) std::ranges::copy(model.design.at(0), designs.column(t).begin());
  never_steady.design = {2, designs};
  const StateEstimates fast = smooth_states(model, data);
  const StateEstimates slow = smooth_states(never_steady, data);
  EXPECT_LT((view(fast.mean) - view(slow.mean)).norm() + (view(fast.covariance) - view(slow.covariance)).norm(), 1e-11);
  EXPECT_NEAR(fast.log_likelihood, slow.log_likelihood, 1e-10);
  EXPECT_LT(
      (view(filter_states(model, data).states.covariance) - view(filter_states(never_steady, data).states.covariance))
          .rightCols(160)
          .norm(),
      1e-11);
}

const StateSpace local_level{matrix(1, {1}), matrix(1, {15099}), matrix(1, {1}), matrix(1, {1469.1})};

TEST(StateSpace, MatchesStatsmodelsOnTheNile) {
  // statsmodels 0.15.0: UnobservedComponents(nile, "llevel", use_exact_diffuse=True).smooth([15099, 1469.1])
  auto nile = load_series("nile");
  const StateEstimates smoothed = smooth_states(local_level, matrix(100, nile));
  EXPECT_NEAR(smoothed.log_likelihood, -633.4645636488787, 1e-9);
  EXPECT_NEAR(smoothed.mean(0, 0), 1111.6683191267957, 1e-9);
  EXPECT_NEAR(smoothed.variance(0, 0), 4032.1579418084766, 1e-8);

  nile.resize(102, missing);
  const Filtered filtered = filter_states(local_level, matrix(102, nile));
  EXPECT_TRUE(std::isinf(filtered.prediction_variances(0, 0)));
  EXPECT_NEAR(filtered.predictions(101, 0), smoothed.mean(0, 99), 1e-9);
  EXPECT_NEAR(filtered.prediction_variances(101, 0), smoothed.variance(0, 99) + 2 * 1469.1 + 15099, 1e-8);
}

TEST(StateSpace, AgreesWithTheArimaFilterOnARegression) {
  Random random(2);
  std::vector<Regressor> regressors{{"x", random.normals(80)}};
  std::fill_n(regressors[0].values.begin(), 20, 0.0);
  auto y = draw_arima({.ar = {0.6}, .ma = {0.4}}, 80, random);
  y[30] = missing;
  const auto arima = fit_arima({y, regressors}, {{1, 0, 1}});
  const double theta = arima->arma().ma[0];
  const double s2 = arima->summary().sigma2;
  const Matrix transition = matrix(2, {arima->arma().ar[0], 0, 1, 0});
  const Matrix noise = matrix(2, {s2, s2 * theta, s2 * theta, s2 * theta * theta});
  const StateSpace errors{
      matrix(1, {1, 0}), matrix(1, {0}), transition, noise, {.covariance = stationary_covariance(transition, noise)}};
  const StateEstimates states = smooth_states(with_regressors(errors, matrix(80, regressors[0].values)), matrix(80, y));
  EXPECT_NEAR(states.mean(2, 0), arima->regression().coefficients[0], 1e-5);
}

TEST(ExtendedFilter, IsTheLinearOneForLinearFunctions) {
  const auto same = [](std::size_t, std::span<const double> x) { return std::vector{x[0]}; };
  const Matrix data = matrix(100, load_series("nile"));
  const NonlinearStateSpace model{same, local_level.observation_noise, same, local_level.state_noise};
  EXPECT_NEAR(filter_states(model, data).states.log_likelihood, log_likelihood(local_level, data), 1e-7);
}

TEST(ExtendedFilter, TracksAPendulumWithHonestErrors) {
  const auto swing = [](std::size_t, std::span<const double> x) {
    const double speed = x[1] - 0.1 * std::sin(x[0]);
    return std::vector{x[0] + 0.1 * speed, speed};
  };
  const auto sideways = [](std::size_t, std::span<const double> x) { return std::vector{std::sin(x[0])}; };
  Random random(3);
  std::vector<double> state{1, 0}, angles, data;
  for (std::size_t t = 0; t < 3000; ++t) {
    angles.push_back(state[0]);
    data.push_back(std::sin(state[0]) + 0.1 * random.normal());
    state = swing(t, state);
    state[1] += 0.01 * random.normal();
  }
  const NonlinearStateSpace model{
      sideways, matrix(1, {0.01}), swing, matrix(2, {0, 0, 0, 1e-4}), {{0.9, 0}, matrix(2, {0.02, 0, 0, 0.02})}};
  const StateEstimates states = filter_states(model, matrix(3000, data)).states;
  double squares = 0;
  for (std::size_t t = 0; t < 3000; ++t)
    squares += std::pow(states.mean(0, t) - angles[t], 2) / states.variance(0, t) / 3000;
  EXPECT_NEAR(squares, 1, 0.3);
}

TEST(StateSpace, RefusesWhatDoesNotFit) {
  StateSpace model = local_level;
  EXPECT_THAT([&] { (void)smooth_states(model, matrix(2, {missing, missing})); }, IsRefusedWith("undetermined"));
  model.design = matrix(1, {1, 0});
  EXPECT_THAT([&] { (void)log_likelihood(model, matrix(1, {1})); }, IsRefusedWith("the design is 1 × 2"));
  model.state_noise = matrix(1, {-1});
  EXPECT_THAT([&] { (void)log_likelihood(model, matrix(1, {1})); }, IsRefusedWith("no covariance"));
  EXPECT_THAT([&] { (void)stationary_covariance(matrix(1, {1}), matrix(1, {1})); }, IsRefusedWith("diffuse"));
}

}  // namespace
}  // namespace nonstat::testing
