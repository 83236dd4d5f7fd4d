#include "covariance/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "covariance/kernel.hpp"
#include "nonstat/numeric/optimise.hpp"

namespace nonstat::inline covariance_detail {
namespace {

Cholesky schur_factor(const Matrix& products) {
  Matrix s(products.rows() - 1, products.rows() - 1);
  for (std::size_t j = 0; j < s.rows(); ++j) std::copy_n(products.column(j).begin(), s.rows(), s.column(j).begin());
  auto factor = Cholesky::of(std::move(s));
  if (!factor) throw NotPositive();
  return std::move(*factor);
}

/// Maps a vector to the unset parameters. A sill is sinh² of its entry, so that zero is an ordinary minimum and large
/// values are on a log scale. If the sills can be scaled together, that scale is solved for and one sill is held.
class Parameters {
 public:
  Parameters(const Covariance& covariance, const Search& search) : search_(search), model_(covariance) {
    auto& terms = model_.terms;
    profiled =
        !search.scale_is_known && std::ranges::all_of(terms, [](const Term& t) { return t.sill.value_or(0) == 0; });
    bool hold = profiled;
    // The last is held, which as a rule is the white term.
    for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
      if (!term->sill && std::exchange(hold, false)) term->sill = unit(*term);
      if (!term->sill) add(Kind::sill, term->sill, unit(*term), 1e-4, 10);
      if (term->has_range() && !term->range) {
        add(Kind::range, term->range, search.step, std::log(0.05), std::log(10 * search.extent / search.step));
      }
      if (term->family == Family::power_law && !term->d) add(Kind::d, term->d, 0.25, 0.1, 3.9);
    }
    profiled = profiled && !hold;
    options.lower.insert(options.lower.end(), search.further.size(), -16);
    options.upper.insert(options.upper.end(), search.further.size(), 16);
  }

  /// A start at which ranges lie `reach` of the way from the step to the extent, on a log scale.
  [[nodiscard]] std::vector<double> start(double reach, double sill) const {
    std::vector<double> x;
    double place = reach;
    for (const Slot& slot : slots_) {
      if (slot.kind == Kind::sill) x.push_back(std::asinh(std::sqrt(sill)));
      if (slot.kind == Kind::d) x.push_back(1 + 2 * reach);
      if (slot.kind != Kind::range) continue;
      x.push_back(place * std::log(search_.extent / search_.step));
      place /= 2;
    }
    x.insert(x.end(), search_.further.begin(), search_.further.end());
    return x;
  }

  const Covariance& at(std::span<const double> x) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Kind kind = slots_[i].kind;
      *slots_[i].value = slots_[i].unit * (kind == Kind::sill    ? std::pow(std::sinh(x[i]), 2)
                                           : kind == Kind::range ? std::exp(x[i])
                                                                 : x[i]);
    }
    return model_;
  }

  [[nodiscard]] bool has_shapes() const {
    return std::ranges::any_of(slots_, [](const Slot& slot) { return slot.kind != Kind::sill; });
  }

  bool profiled;
  MinimiseOptions options{
      .central_differences = false, .gradient_tolerance = 1e-5, .value_tolerance = 1e-8, .most_iterations = 80};

 private:
  enum class Kind { sill, range, d };
  struct Slot {
    Kind kind;
    std::optional<double>* value;
    double unit;
  };

  void add(Kind kind, std::optional<double>& value, double unit, double lower, double upper) {
    slots_.push_back({kind, &value, unit});
    options.lower.push_back(lower);
    options.upper.push_back(upper);
  }

  /// The sill at which a term has about unit variance, over a middling distance if it has no variance of its own.
  [[nodiscard]] double unit(const Term& term) const {
    const double r = std::cbrt(search_.step * search_.step * search_.extent) / term.range.value_or(1);
    if (term.family == Family::linear) return 1 / r;
    if (term.family == Family::cubic) return 1 / (r * r * r);
    if (term.family == Family::periodic) return 0.3;
    return term.family == Family::thin_plate ? 1 / (r * r) : 1;
  }

  const Search& search_;
  Covariance model_;
  std::vector<Slot> slots_;
};

}  // namespace

double Likelihood::deviance(double scale) const {
  return degrees * std::log(2 * std::numbers::pi * scale) + log_determinant + quadratic / scale;
}

DriftFit::DriftFit(const Gram& gram, std::size_t observations) : schur(schur_factor(gram.products)) {
  const std::size_t p = gram.products.rows() - 1;
  const auto right = gram.products.column(p).first(p);
  coefficients = schur.solve(right);
  likelihood = {gram.log_determinant + schur.log_determinant(), gram.products(p, p) - dot(right, coefficients),
                static_cast<double>(observations - p)};
}

Estimate estimate_covariance(const Covariance& covariance, const Search& search, const LikelihoodOf& of,
                             const LikelihoodOf& whole) {
  Parameters parameters(covariance, search);
  double scale = 1, degrees = 1;
  const auto scaled_deviance = [&](const LikelihoodOf& likelihood, std::span<const double> x) -> double {
    try {
      const Likelihood found = likelihood(parameters.at(x), x.last(search.further.size()));
      if (parameters.profiled) scale = found.quadratic / found.degrees;
      degrees = std::max(found.degrees, 1.0);
      return found.quadratic >= 0 ? found.deviance(scale) / std::sqrt(degrees) : INFINITY;
    } catch (const NotPositive&) {
      return INFINITY;
    }
  };
  const auto objective = [&](std::span<const double> x) { return scaled_deviance(of, x); };
  std::vector<double> start = parameters.start(0.5, 1);
  double least = INFINITY;
  for (const double reach : parameters.has_shapes() ? std::vector{0.15, 0.5, 0.8} : std::vector{0.5}) {
    for (const double sill : {0.1, 1.0, 30.0}) {
      auto x = parameters.start(reach, sill);
      if (least < INFINITY && x == start) continue;
      const double value = objective(x);
      if (value < least) least = value, start = std::move(x);
    }
  }
  const Minimum best = minimise(objective, start, parameters.options);
  const double last = scaled_deviance(whole ? whole : of, best.x), deviance = last * std::sqrt(degrees);
  return {parameters.at(best.x).scaled(scale),
          {best.x.end() - search.further.size(), best.x.end()},
          std::isfinite(deviance) ? deviance : INFINITY,
          static_cast<int>(best.x.size()) + parameters.profiled,
          best.converged,
          covariance,
          best.x};
}

std::vector<double> log_error_variances(const Estimate& estimate, const Search& search, const DriftOf& of) {
  const std::size_t k = estimate.place.size();
  if (k == 0) return {};
  Parameters parameters(estimate.model, search);
  constexpr double nudge = 0.05;  // Half the distance from a bound on d to the end of its domain.
  // Half the deviance, then the logarithm of each error, with parameters i and j nudged.
  const auto at = [&](std::size_t i, std::size_t j, double sign) {
    auto x = estimate.place;
    x[i] += sign * nudge;
    if (j != i) x[j] += sign * nudge;
    const DriftFit drift = of(parameters.at(x), std::span(x).last(search.further.size()));
    const double scale = parameters.profiled ? drift.likelihood.quadratic / drift.likelihood.degrees : 1;
    const Matrix covariance = drift.schur.inverse();
    std::vector values{drift.likelihood.deviance(scale) / 2};
    for (std::size_t c = 0; c < covariance.rows(); ++c) values.push_back(std::log(scale * covariance(c, c)) / 2);
    return values;
  };
  const auto centre = at(0, 0, 0);
  Matrix curvature(k, k), slopes(k, centre.size() - 1);
  for (std::size_t i = 0; i < k; ++i) {
    const auto up = at(i, i, 1), down = at(i, i, -1);
    for (std::size_t c = 1; c < centre.size(); ++c) slopes(i, c - 1) = (up[c] - down[c]) / (2 * nudge);
    curvature(i, i) = (up[0] + down[0] - 2 * centre[0]) / (nudge * nudge);
    for (std::size_t j = 0; j < i; ++j) {
      const double both = (at(i, j, 1)[0] + at(i, j, -1)[0] - 2 * centre[0]) / (nudge * nudge);
      curvature(i, j) = (both - curvature(i, i) - curvature(j, j)) / 2;
    }
  }
  if (!std::isfinite(dot({curvature.data(), k * k}, {curvature.data(), k * k}))) throw NotPositive();
  // No parameter is less certain than its bounds make it, whatever the curvature at a bound or on a plateau.
  constexpr double least_precision = 1;
  const auto [precisions, axes] = symmetric_eigen(std::move(curvature));
  const Matrix along = cross_product(axes, slopes);
  std::vector<double> variances(along.columns());
  for (std::size_t c = 0; c < variances.size(); ++c) {
    for (std::size_t i = 0; i < k; ++i)
      variances[c] += along(i, c) * along(i, c) / (std::max(precisions[i], 0.0) + least_precision);
  }
  return variances;
}

Standardised standardise(const Matrix& drift, std::span<const double> y, std::span<const std::string> names) {
  double largest = 0;
  for (const double value : y) largest = std::max(largest, std::abs(value));
  if (largest > 1e140 || (largest > 0 && largest < 1e-130)) {
    throw InputError(
        fmt::format("values of size {:.3g} have variances that no number can hold; change their unit", largest));
  }
  Standardised result{least_squares(drift, y)};
  if (!result.ordinary.dependent.empty()) {
    throw InputError(
        fmt::format("the {} points cannot determine the term {} apart from those before it; leave it out or add points",
                    y.size(), names[result.ordinary.dependent.front()]));
  }
  const double size = std::sqrt(result.ordinary.residual_sum_of_squares / y.size());
  result.exact = size <= 2e-15 * largest * std::cbrt(y.size());
  result.unit = result.exact ? 1 : size;
  for (double& residual : result.ordinary.residuals) residual = result.exact ? 0 : residual / size;
  return result;
}

Matrix beside(const Matrix& f, const Matrix& y) {
  Matrix both(y.rows(), f.columns() + y.columns());
  std::copy_n(y.data(), y.rows() * y.columns(), std::copy_n(f.data(), f.rows() * f.columns(), both.data()));
  return both;
}

}  // namespace nonstat::inline covariance_detail
