#include "model/local/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/local/estimates.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat::inline model_detail {
namespace {

constexpr std::size_t most_searched_order = 3;
constexpr Effort rough{.tolerance = 0.02, .most_passes = 25};

Curve form(int degree, int points = 0) {
  return points > 0 ? Curve{3, std::vector<double>(points)} : Curve{degree, std::vector<double>(degree + 1)};
}

/// The forms that a search climbs through: polynomials up to cubics, and then splines.
Curve form_with(std::size_t controls) {
  return controls <= 4 ? form(static_cast<int>(controls) - 1) : form(3, static_cast<int>(controls));
}

/// (kurtosis - 1) / 2 of the noise, at least 1: the factor by which heavy tails inflate the evidence for a changing
/// variance. Fourth powers are compared with products of neighbouring squares, so the change itself does not count.
double tail_factor(std::span<const double> series) {
  auto errors = prediction_errors(series, fit_autoregression(series, 5));
  std::erase_if(errors, [](double error) { return std::isnan(error); });
  for (double& error : errors) error *= error;
  const auto products = lagged_products(errors, 4);
  return std::max(1.0, (4 * products[0] / (products[1] + products[2] + products[3] + products[4]) - 1) / 2);
}

}  // namespace

void apply_variations(LocalProcess& shape, const std::vector<Variation>& variations, bool may_add) {
  for (const auto& [name, degree, points] : variations) {
    if (degree < 0 || degree > most_curve_degree || (points != 0 && (points < 4 || points > most_spline_points))) {
      throw UsageError(
          fmt::format("the curve of {} is out of range; give a degree up to {}, or a spline of 4 to {} points", name,
                      most_curve_degree, most_spline_points));
    }
    if (may_add || name == "d") (void)shape.curve_called(name == "ar" || name == "ma" ? name + "1" : name);
    const auto names = shape.curve_names();
    bool found = false;
    for (std::size_t i = 0; Curve * curve : shape.curves()) {
      const std::string& own = names[i++];
      if (own != name && !((name == "ar" || name == "ma") && own.starts_with(name))) continue;
      *curve = form(degree, points);
      found = true;
    }
    if (!found) {
      throw UsageError(fmt::format("the model has no {} to vary; raise `--order`, or name one of {}{}", name,
                                   fmt::join(names, ", "), shape.d ? "" : ", d"));
    }
  }
}

ShapeSearch::ShapeSearch(const RegressionSample& sample, Freedom freedom, bool by_whittle)
    : sample_(sample),
      freedom_(std::move(freedom)),
      by_whittle_(by_whittle),
      tail_factor_(freedom_.curves ? tail_factor(sample.series()) : 1) {}

double ShapeSearch::penalty(const LocalProcess& shape) const {
  double variation = 0;
  const auto curves = shape.curves();
  for (const Curve* curve : curves) {
    const auto added = static_cast<double>(curve->controls.size() - 1);
    if (added > 0) variation += (3 + 5 * (added - 1)) * (curve == &shape.sigma ? tail_factor_ : 1);
  }
  const double entry = variation == 0 ? 0 : shape.sigma.constant() ? 4 : 4 * tail_factor_;
  return std::log(sample_.observations()) * static_cast<double>(curves.size()) + entry + variation;
}

const Periodograms& ShapeSearch::whole_periodogram() {
  return whole_ ? *whole_ : whole_.emplace(sample_.series(), false);
}

// Long memory and a large AR root explain much the same, and each has its own maximum.
std::vector<Point> ShapeSearch::whittle_starts(const LocalProcess& shape) {
  if (!shape.constant() && !blocks_) blocks_.emplace(sample_.series(), true);
  const WhittleSurface surface(sample_, shape, shape.constant() ? whole_periodogram() : *blocks_);
  std::vector<LocalProcess> guesses{{.d = Curve{0, {0.2}}}};
  if (shape.d && !shape.ar.empty()) guesses.push_back({.ar = {{0, {0.85}}}, .d = Curve{0, {-0.2}}});
  std::vector<Point> starts;
  for (const LocalProcess& guess : guesses) {
    Point point = maximise(surface, surface.point_near(guess), rough).point;
    const auto same = [&](double a, double b) { return std::abs(a - b) < 0.05; };
    if (starts.empty() || !std::ranges::equal(point, starts[0], same)) starts.push_back(std::move(point));
  }
  return starts;
}

const ShapeSearch::Trial* ShapeSearch::fit(const LocalProcess& shape, const Trial* near) {
  const std::string name = shape.name();
  const auto known = std::ranges::find(trials_, name, [](const Trial& trial) { return trial.process.name(); });
  if (known != trials_.end()) return &*known;
  if (!bears(sample_, shape) || (near != nullptr && std::ssize(trials_) >= freedom_.most_trials)) return nullptr;

  std::unique_ptr<CurveSurface> surface;
  if (by_whittle_) {
    surface = std::make_unique<WhittleSurface>(sample_, shape, whole_periodogram());
  } else {
    surface = std::make_unique<FilterSurface>(sample_, shape, Resolution::rough);
  }
  const double cost = penalty(shape);
  Effort effort = rough;
  if (near != nullptr) effort.hopeless_above = near->criterion - cost;
  std::optional<Optimum> best;
  for (Point& start :
       near != nullptr && !by_whittle_ ? std::vector{surface->point_near(near->process)} : whittle_starts(shape)) {
    if (!by_whittle_) start.resize(start.size() + sample_.terms().size());
    Optimum optimum = maximise(*surface, start, effort);
    if (!best || optimum.score.deviance < best->score.deviance) best = std::move(optimum);
  }
  return &trials_.emplace_back(
      Trial{surface->process(best->point), best->point, best->score.deviance, best->score.deviance + cost});
}

std::vector<LocalProcess> ShapeSearch::neighbours(const LocalProcess& centre) const {
  std::vector<LocalProcess> all;
  const auto curves = centre.curves();
  for (std::size_t i = 0; freedom_.curves && i < curves.size(); ++i) {
    const std::size_t controls = curves[i]->controls.size();
    // A curve that is symmetric about the middle has no slope to find, so look two forms ahead too.
    for (const std::size_t other : {controls - 1, controls + 1, controls + 2}) {
      if (other >= 1 && other <= 8) *all.emplace_back(centre).curves()[i] = form_with(other);
    }
  }
  for (const auto factor : {&LocalProcess::ar, &LocalProcess::ma}) {
    if (!freedom_.orders) break;
    if (!(centre.*factor).empty()) (all.emplace_back(centre).*factor).pop_back();
    for (int degree = 0; degree <= (freedom_.curves ? 1 : 0) && (centre.*factor).size() < most_searched_order;
         ++degree) {
      (all.emplace_back(centre).*factor).push_back(form(degree));
    }
  }
  if (freedom_.memory) all.emplace_back(centre).d = centre.d ? std::nullopt : std::optional(Curve());
  for (LocalProcess& shape : all) apply_variations(shape, freedom_.fixed, true);
  return all;
}

void ShapeSearch::descend(const LocalProcess& shape) {
  for (const Trial* centre = fit(shape, nullptr); centre != nullptr;) {
    const Trial* better = nullptr;
    for (const LocalProcess& neighbour : neighbours(centre->process)) {
      const Trial* trial = fit(neighbour, centre);
      if (trial != nullptr && trial->criterion < (better != nullptr ? better : centre)->criterion) better = trial;
    }
    centre = better;
  }
}

const ShapeSearch::Trial& ShapeSearch::best() const {
  return *std::ranges::min_element(trials_, {}, &Trial::criterion);
}

int choose_whole_differences(const History& history) {
  const RegressionSample sample(history, {.constant = true});
  const LocalProcess fractional{.d = Curve()};
  require_enough(sample, fractional);
  ShapeSearch search(sample, {.memory = false, .curves = false}, true);
  search.descend(fractional);
  const Arfima best = search.best().process.at(0);
  const double persistence = std::accumulate(best.arma.ar.begin(), best.arma.ar.end(), 0.0);
  return best.d > largest_memory - 0.01 || persistence > 1 - std::min(0.05, 10.0 / sample.observations()) ? 1 : 0;
}

}  // namespace nonstat::inline model_detail
