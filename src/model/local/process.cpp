#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/local/arma_memory.hpp"
#include "nonstat/model/local_process.hpp"
#include "nonstat/model/theory.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat {
namespace {

template <class Pointer, class Process>
std::vector<Pointer> curves_of(Process& process) {
  std::vector<Pointer> all;
  for (auto* factor : {&process.ar, &process.ma}) {
    for (auto& curve : *factor) all.push_back(&curve);
  }
  if (process.d) all.push_back(&*process.d);
  all.push_back(&process.sigma);
  return all;
}

}  // namespace

std::size_t model_detail::arma_memory(const Arma& arma) {
  double radius = 0;
  for (const auto& root : polynomial_roots(arma.ar_polynomial())) radius = std::max(radius, 1 / std::abs(root));
  return arma.ar.size() + arma.ma.size() + static_cast<std::size_t>(std::min(-40 / std::log(radius), 1e6));
}

// The convolution of the two parts' own autocovariances (Bertelli and Caporin 2002).
std::vector<double> Arfima::autocovariances(std::size_t lags) const {
  const std::size_t reach = arma_memory(arma);
  std::vector<double> fractional(lags + 2 * reach + 1);  // From lag -reach.
  fractional[reach] = sigma * sigma * std::exp(log_gamma(1 - 2 * d) - 2 * log_gamma(1 - d));
  for (std::size_t k = 1; k <= lags + reach; ++k) {
    fractional[reach + k] = fractional[reach + k - 1] * ((k - 1 + d) / (k - d));
    if (k <= reach) fractional[reach - k] = fractional[reach + k];
  }
  const auto half = arma_autocovariances(arma, reach);
  std::vector<double> both(half.rbegin(), half.rend() - 1);
  both.insert(both.end(), half.begin(), half.end());
  const auto all = convolve(both, fractional);
  const auto* first = all.data() + 2 * reach;
  return {first, first + lags + 1};
}

std::vector<double> Arfima::psi_weights(std::size_t count) const {
  std::vector<double> fractional(count, 1);
  for (std::size_t j = 1; j < count; ++j) fractional[j] = fractional[j - 1] * (j - 1 + d) / j;
  return divide_series(convolve(arma.ma_polynomial(), fractional), arma.ar_polynomial(), count);
}

std::vector<double> Arfima::spectral_density(std::span<const double> frequencies) const {
  auto density = nonstat::spectral_density({.arma = arma, .sigma = sigma}, frequencies);
  for (std::size_t j = 0; j < density.size(); ++j) {
    density[j] *= std::pow(std::abs(2 * std::sin(std::numbers::pi * frequencies[j])), -2 * d);
  }
  return density;
}

std::vector<const Curve*> LocalProcess::curves() const { return curves_of<const Curve*>(*this); }

std::vector<Curve*> LocalProcess::curves() { return curves_of<Curve*>(*this); }

std::vector<std::string> LocalProcess::curve_names() const {
  std::vector<std::string> names;
  for (std::size_t j = 1; j <= ar.size(); ++j) names.push_back(fmt::format("ar{}", j));
  for (std::size_t j = 1; j <= ma.size(); ++j) names.push_back(fmt::format("ma{}", j));
  if (d) names.emplace_back("d");
  names.emplace_back("sigma");
  return names;
}

Curve* LocalProcess::curve_called(const std::string& name) {
  if (name == "sigma") return &sigma;
  if (name == "d") return d ? &*d : &d.emplace();
  for (std::size_t j = 1; j <= most_local_order; ++j) {
    for (auto [prefix, factor] : {std::pair{"ar", &ar}, {"ma", &ma}}) {
      if (name != fmt::format("{}{}", prefix, j)) continue;
      factor->resize(std::max(factor->size(), j));
      return &(*factor)[j - 1];
    }
  }
  return nullptr;
}

bool LocalProcess::constant() const { return std::ranges::all_of(curves(), &Curve::constant); }

std::string LocalProcess::name() const {
  std::string text = fmt::format("ARMA({},{})", ar.size(), ma.size());
  if (differences > 0) text = fmt::format("ARIMA({},{},{})", ar.size(), differences, ma.size());
  if (d)
    text =
        fmt::format("ARFIMA({},{}d,{})", ar.size(), differences > 0 ? fmt::format("{}+", differences) : "", ma.size());
  std::vector<std::string> varying;
  const auto names = curve_names();
  for (std::size_t i = 0; const Curve* curve : curves()) {
    const std::string& name = names[i++];
    if (curve->constant()) continue;
    varying.push_back(curve->polynomial() ? fmt::format("{}:{}", name, curve->degree)
                                          : fmt::format("{}:spline{}", name, curve->controls.size()));
  }
  return varying.empty() ? text : fmt::format("local {} varying {}", text, fmt::join(varying, ","));
}

Arfima LocalProcess::at(double u) const {
  Arfima frozen{.d = d ? d->at(u) : 0, .sigma = sigma.at(u)};
  for (const Curve& curve : ar) frozen.arma.ar.push_back(curve.at(u));
  for (const Curve& curve : ma) frozen.arma.ma.push_back(curve.at(u));
  return frozen;
}

const char* LocalProcess::fault_at(double u) const {
  const Arfima frozen = at(u);
  if (!(frozen.sigma > 0)) return "sigma is not positive";
  if (!(std::abs(frozen.d) <= largest_memory)) return "d is not within 0.499 of zero";
  if (!frozen.arma.stationary()) return "the AR part is not stationary";
  return frozen.arma.invertible() ? nullptr : "the MA part is not invertible";
}

void LocalProcess::require_valid() const {
  constexpr int steps = 1024;
  const bool same_everywhere = constant();
  for (int i = 0; i <= (same_everywhere ? 0 : steps); ++i) {
    const double u = static_cast<double>(i) / steps;
    const char* fault = fault_at(u);
    if (fault == nullptr) continue;
    if (same_everywhere) throw InputError(fmt::format("{}; change the coefficients", fault));
    throw InputError(fmt::format("at u = {:.3g} {}; give curves that stay valid from u = 0 to 1", u, fault));
  }
}

}  // namespace nonstat
