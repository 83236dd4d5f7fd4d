#include "nonstat/covariance/krige.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covariance/kernel.hpp"
#include "covariance/neighbours.hpp"
#include "covariance/survey.hpp"

namespace nonstat {
namespace {

constexpr std::size_t chunk = 256;

/// The extended normal equations for one set of places, with a column of `values` for each field on them.
class System {
 public:
  System(const Covariance& covariance, Places places, const Matrix& values)
      : places_(std::move(places)),
        nugget_(covariance.white()),
        kernel_(covariance, places_.points),
        factor_(kernel_.factor(places_.points, std::vector(places_.size(), nugget_))),
        basis_(factor_.whiten(places_.drift)),
        residuals_(factor_.whiten(values)),
        triangle_(basis_.columns(), basis_.columns()),
        drifts_(basis_.columns(), values.columns()) {
    // Gram-Schmidt, L⁻¹F = B U, stays accurate where close neighbours make the columns of the drift nearly equal.
    for (std::size_t j = 0; j < basis_.columns(); ++j) {
      const auto column = basis_.column(j);
      const double whole = dot(column, column);
      for (std::size_t k = 0; k < j; ++k) triangle_(k, j) = remove(basis_.column(k), column);
      const double left = dot(column, column);
      determined_ = determined_ && left > 1e-24 * whole;
      triangle_(j, j) = std::sqrt(left);
      for (double& entry : column) entry /= triangle_(j, j);
      for (std::size_t c = 0; c < values.columns(); ++c) drifts_(j, c) = remove(column, residuals_.column(c));
    }
  }

  [[nodiscard]] bool determined() const { return determined_; }
  /// Makes many targets quicker.
  void invert() { inverse_ = factor_.inverse_lower(); }

  /// With w = L⁻¹c and r = U'⁻¹f - B'w, the variance is k - w'w + r'r. Fills rows from `first` on.
  void predict(const Places& targets, std::size_t first, Matrix& estimates, std::span<double> variances) const {
    Matrix w = kernel_.between(places_.points, targets.points);
    w = inverse_.empty() ? factor_.whiten(std::move(w)) : lower_product(inverse_, std::move(w));
    std::vector<double> f(basis_.columns());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      double variance = kernel_.variance(targets.points, i) + nugget_ - dot(w.column(i), w.column(i));
      for (std::size_t j = 0; j < f.size(); ++j) {
        f[j] = (targets.drift(i, j) - dot(std::span(f).first(j), triangle_.column(j))) / triangle_(j, j);
        variance += std::pow(f[j] - dot(basis_.column(j), w.column(i)), 2);
      }
      variances[first + i] = std::max(variance, 0.0);
      for (std::size_t c = 0; c < residuals_.columns(); ++c) {
        estimates(first + i, c) = dot(f, drifts_.column(c)) + dot(w.column(i), residuals_.column(c));
      }
    }
  }

  /// The leave-one-out residual is (Q y)ᵢ/Qᵢᵢ with variance 1/Qᵢᵢ, where Q = L'⁻¹(I - B B')L⁻¹. Needs invert().
  void leave_one_out(std::span<const double> y, Matrix& estimates, std::span<double> variances) const {
    for (std::size_t i = 0; i < y.size(); ++i) {
      const auto column = inverse_.column(i);
      const auto along = cross_product(basis_, column);
      const double whole = dot(column, column), precision = whole - dot(along, along);
      if (!(precision > 1e-12 * whole))
        throw InputError("without one of the points the others cannot determine the drift; lower its degree");
      variances[i] = 1 / precision;
      estimates(i, 0) = y[i] - dot(column, residuals_.column(0)) / precision;
    }
  }

 private:
  /// Removes from x its part along a unit vector, and gives the size of that part.
  static double remove(std::span<const double> unit, std::span<double> x) {
    const double along = dot(unit, x);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= along * unit[i];
    return along;
  }

  Places places_;
  double nugget_;
  Kernel kernel_;
  Cholesky factor_;
  Matrix basis_, residuals_, triangle_, drifts_, inverse_;
  bool determined_ = true;
};

/// Kriges row `row` of `targets` from the chosen places.
void krige_from(const Covariance& covariance, const Places& places, const Matrix& values,
                std::span<const std::size_t> chosen, const Places& targets, std::size_t row, Matrix& estimates,
                std::span<double> variances) {
  const System system(covariance, places.rows(chosen), rows_of(values, chosen));
  if (!system.determined()) {
    throw InputError(fmt::format(
        "the {} nearest points to a target cannot determine the drift; use more neighbours or a lower drift",
        chosen.size()));
  }
  system.predict(targets.rows({&row, 1}), row, estimates, variances);
}

/// Estimates of the standardised residuals at the targets, or at the places themselves from the others.
void estimate(const Survey& survey, const Covariance& covariance, std::size_t neighbours, const KrigeOptions& options,
              Matrix& estimates, std::span<double> variances) {
  const Matrix y = as_column(survey.data.ordinary.residuals);
  const Places& targets = options.leave_one_out ? survey.places : survey.targets;
  const std::size_t m = targets.size(), chunks = (m + chunk - 1) / chunk;
  const auto rows = [&](std::size_t k) { return indices(k * chunk, std::min(m, (k + 1) * chunk)); };
  if (neighbours < y.rows()) {
    const Neighbours tree(survey.places.points);
    const std::size_t self = options.leave_one_out ? 1 : 0;
    const auto order = nearby_order(targets.points);
    return parallel_for(chunks, options.execution, [&](std::size_t k) {
      for (const std::size_t place : rows(k)) {
        const std::size_t i = order[place];
        const auto near = tree.nearest(targets.points, i, neighbours + self);
        krige_from(covariance, survey.places, y, std::span(near).subspan(self), targets, i, estimates, variances);
      }
    });
  }
  System system(covariance, survey.places, y);
  if (!system.determined()) throw NotPositive();
  if (options.leave_one_out || m > y.rows()) system.invert();
  if (options.leave_one_out) return system.leave_one_out(y.column(0), estimates, variances);
  parallel_for(chunks, options.execution,
               [&](std::size_t k) { system.predict(targets.rows(rows(k)), k * chunk, estimates, variances); });
}

Matrix stacked(const Matrix& a, const Matrix& b) { return transposed(beside(transposed(a), transposed(b))); }

/// Sequential Gaussian simulation: each target, in random order, is drawn given its nearest data and earlier draws.
/// The draws are of the error alone, with zeros for the data, so that their mean is exactly the kriged estimate.
Matrix simulate_errors(const Survey& survey, const Covariance& covariance, const KrigeOptions& options) {
  const std::size_t n = survey.places.size(), m = survey.targets.size(), paths = options.simulations;
  Random random(options.seed);
  auto order = indices(0, m);
  for (std::size_t i = m; i > 1; --i) std::swap(order[i - 1], order[random.index(i)]);
  const Places shuffled = survey.targets.rows(order);
  const Places all{stacked(survey.places.points, shuffled.points), stacked(survey.places.drift, shuffled.drift)};
  const Neighbours tree(all.points);
  Matrix draws(n + m, paths), errors(m, paths);
  std::vector<double> variances(n + m);
  std::vector<bool> repeated(n + m);
  for (std::size_t i = n; i < n + m; ++i) {
    auto near = tree.nearest(all.points, i, options.neighbours.value_or(64), i);
    std::erase_if(near, [&](std::size_t k) { return repeated[k]; });
    repeated[i] = std::ranges::all_of(indices(0, all.points.columns()),
                                      [&](std::size_t k) { return all.points(i, k) == all.points(near[0], k); });
    if (!repeated[i]) krige_from(covariance, all, draws, near, all, i, draws, variances);
    for (std::size_t c = 0; c < paths; ++c) {
      draws(i, c) = repeated[i] ? draws(near[0], c) : draws(i, c) + std::sqrt(variances[i]) * random.normal();
      errors(order[i - n], c) = draws(i, c);
    }
  }
  return errors;
}

int drift_degree(const Matrix& points, std::size_t values, const Matrix& targets, const KrigeOptions& options) {
  const std::size_t dimensions = points.columns();
  if (dimensions < 1 || dimensions > 3 || (options.geographic && dimensions != 2)) {
    throw UsageError(
        fmt::format("there are {} coordinates; give one to three, or a longitude and a latitude", dimensions));
  }
  if (points.rows() != values || (targets.rows() > 0 && targets.columns() != dimensions)) {
    throw InputError("give a value for each point, and the same coordinates for the points and the targets");
  }
  if (options.mean && options.drift) throw UsageError("a known mean leaves no drift to estimate; give one of them");
  if (options.leave_one_out && options.simulations > 0)
    throw UsageError("simulations need targets, and leave-one-out has none; ask for one of them");
  const Covariance given = options.covariance.value_or(Covariance{});
  if (given.has(Family::power_law) || given.has(Family::arma) || (dimensions > 1 && given.has(Family::periodic))) {
    throw UsageError(fmt::format("the covariance {} is for series, not for places; use, say, matern", given.text()));
  }
  const int degree = options.mean ? -1 : options.drift.value_or(std::max(given.drift_degree(), 0));
  if (degree < given.drift_degree()) {
    throw UsageError(
        fmt::format("the covariance {} needs a drift of degree {} or more", given.text(), given.drift_degree()));
  }
  return degree;
}

CrossValidation cross_validate(const Kriged& result, std::span<const double> values) {
  double count = 0, squares = 0, standardised = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const double square = std::pow(values[i] - result.estimates[i], 2);
    ++count, squares += square, standardised += square / result.variances[i];
  }
  return {std::sqrt(squares / count), standardised / count};
}

}  // namespace

Kriged krige(const Matrix& points, std::span<const double> values, const Matrix& targets, const KrigeOptions& options) {
  Kriged result{.drift = drift_degree(points, values.size(), targets, options)};
  const Survey survey = prepare_survey(points, values, targets.rows() > 0 ? targets : Matrix(0, points.columns()),
                                       options, result.drift, result.notices);
  const Estimate fit = fit_survey(survey, options, result.notices);
  const std::size_t n = survey.places.size();
  const double unit = survey.data.unit;
  result.covariance = fit.covariance.scaled(unit * unit);
  result.converged = fit.converged;
  result.variogram = empirical_variogram(survey.places.points, survey.data.ordinary.residuals);
  for (double& value : result.variogram.semivariances) value *= unit * unit;

  constexpr std::size_t most_global = 5000;
  result.neighbours = std::min<std::size_t>(n, options.neighbours.value_or(n <= most_global ? n : 64));
  if (!options.neighbours && n > most_global) {
    result.notices.push_back(
        {"local_kriging",
         fmt::format("{} points are too many for a dense solve, so each estimate uses its 64 nearest neighbours.", n),
         {{"points", n}, {"neighbours", result.neighbours}}});
  }
  const Places& places = options.leave_one_out ? survey.places : survey.targets;
  Matrix estimates(places.size(), 1);
  std::vector<double> variances(places.size());
  estimate(survey, fit.covariance, result.neighbours, options, estimates, variances);

  const auto drift = product(places.drift, survey.data.ordinary.coefficients);
  for (std::size_t row = 0; row < (options.leave_one_out ? values.size() : places.size()); ++row) {
    const std::size_t i = options.leave_one_out ? survey.place_of[row] : row;
    const std::size_t datum = options.leave_one_out ? SIZE_MAX : survey.datum_at[i];
    if (datum != SIZE_MAX) estimates(i, 0) = survey.data.ordinary.residuals[datum], variances[i] = 0;
    result.estimates.push_back(i == SIZE_MAX ? missing : options.mean.value_or(0) + drift[i] + unit * estimates(i, 0));
    result.variances.push_back(i == SIZE_MAX ? missing : unit * unit * variances[i]);
  }
  if (options.leave_one_out) result.cross_validation = cross_validate(result, values);
  if (options.simulations > 0) result.simulations = simulate_errors(survey, fit.covariance, options);
  for (std::size_t c = 0; c < result.simulations.columns(); ++c) {
    for (std::size_t i = 0; i < places.size(); ++i)
      result.simulations(i, c) = result.estimates[i] + unit * result.simulations(i, c);
  }
  return result;
}

}  // namespace nonstat
