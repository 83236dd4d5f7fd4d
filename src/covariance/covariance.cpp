#include "nonstat/covariance/covariance.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// In the order of Family.
constexpr std::array<std::string_view, 12> family_names{"white",     "exponential", "matern",     "gaussian",
                                                        "spherical", "periodic",    "power-law",  "arma",
                                                        "linear",    "cubic",       "thin-plate", "function"};

std::string_view name_of(const Term& term) { return family_names[static_cast<std::size_t>(term.family)]; }

Term term_named(std::string_view name) {
  if (name == "nugget") return {};
  if (name == "ar1") return {.family = Family::exponential};
  if (name == "flicker") return {.family = Family::power_law, .d = 0.5};
  if (name == "random-walk") return {.family = Family::linear};
  if (name == "matern32") return {.family = Family::matern};
  if (name == "matern52") return {.family = Family::matern, .nu = 2.5};
  const auto found = std::ranges::find(family_names, name);
  if (found >= family_names.end() - 1) {
    throw UsageError(fmt::format(
        "there is no covariance called '{}'; use white, exponential, matern, matern52, gaussian, spherical, periodic, "
        "power-law, flicker, arma, linear, cubic or thin-plate, joined by +",
        name));
  }
  return {.family = static_cast<Family>(found - family_names.begin())};
}

/// The lists of an ARMA's coefficients, each with the stem of their names.
template <class Process>
auto coefficient_lists(Process& arma) {
  return std::array{std::pair("ar", &arma.ar), std::pair("ma", &arma.ma), std::pair("sar", &arma.seasonal_ar),
                    std::pair("sma", &arma.seasonal_ma)};
}

void set_parameter(Term& term, std::string_view name, double value) {
  const auto is = [&](std::string_view wanted, Family family) { return name == wanted && term.family == family; };
  const auto count = static_cast<int>(std::clamp(value, 0.0, 1e4));
  if (term.family == Family::arma) {
    for (const auto& [stem, list] : coefficient_lists(term.arma)) {
      if (name == fmt::format("{}{}", stem, list->size() + 1)) return list->push_back(value);
    }
  }
  if (name == "sill") {
    term.sill = value;
  } else if (name == "range" && (term.has_range() || term.family > Family::arma)) {
    term.range = value;
  } else if (is("d", Family::power_law)) {
    term.d = value;
  } else if (is("nu", Family::matern)) {
    term.nu = value;
  } else if (is("period", Family::periodic)) {
    term.period = value;
  } else if (is("harmonics", Family::periodic)) {
    term.harmonics = count;
  } else if (is("period", Family::arma)) {
    term.arma.period = std::max(count, 1);
  } else {
    throw UsageError(fmt::format("the covariance {} has no parameter '{}' here; check its name", name_of(term), name));
  }
}

/// Removes the text up to the first of `stops`, and gives it.
std::string_view take(std::string_view& rest, std::string_view stops) {
  const auto taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return taken;
}

bool skip(std::string_view& rest, char mark) {
  if (!rest.starts_with(mark)) return false;
  rest.remove_prefix(1);
  return true;
}

void read_parameter(Term& term, std::string_view item, int position) {
  std::string_view name = position == 0 ? "sill" : position == 1 ? "range" : "";
  if (item.find('=') != std::string_view::npos) {
    name = take(item, "=");
    skip(item, '=');
  }
  double value = 0;
  const auto [end, error] = fast_float::from_chars(item.data(), item.data() + item.size(), value);
  if (error != std::errc() || end != item.data() + item.size() || !std::isfinite(value)) {
    throw UsageError(
        fmt::format("'{}' in the covariance is not a number; write, say, {}(sill=2)", item, name_of(term)));
  }
  set_parameter(term, name, value);
}

}  // namespace

bool Term::has_range() const { return family >= Family::exponential && family <= Family::periodic; }

int Term::drift_degree() const {
  if (family == Family::cubic || family == Family::thin_plate) return 1;
  return family == Family::linear || (family == Family::power_law && d.value_or(1) >= 0.499) ? 0 : -1;
}

bool Covariance::has(Family family) const { return std::ranges::count(terms, family, &Term::family) > 0; }

bool Covariance::complete() const {
  return std::ranges::all_of(terms, [](const Term& term) {
    return term.sill && (term.range || !term.has_range()) && (term.d || term.family != Family::power_law);
  });
}

int Covariance::drift_degree() const {
  int degree = -1;
  for (const Term& term : terms) degree = std::max(degree, term.drift_degree());
  return degree;
}

double Covariance::white() const {
  double sum = 0;
  for (const Term& term : terms) sum += term.family == Family::white ? term.sill.value_or(0) : 0;
  return sum;
}

Covariance Covariance::scaled(double factor) const {
  Covariance copy = *this;
  for (Term& term : copy.terms) {
    if (term.sill) *term.sill *= factor;
  }
  return copy;
}

void Covariance::validate() const {
  for (const Term& term : terms) {
    const auto require = [&](bool holds, std::string_view name, double value, std::string_view rule) {
      if (!holds) throw UsageError(fmt::format("the {} of {} is {}; it must be {}", name, name_of(term), value, rule));
    };
    const double sill = term.sill.value_or(1), range = term.range.value_or(1), d = term.d.value_or(0.5);
    require(sill >= 0 && std::isfinite(sill), "sill", sill, "zero or more, or the covariance is not positive");
    require(range > 0 && std::isfinite(range), "range", range, "above zero");
    require(d > 0 && d < 1, "d", d, "between 0 and 1; use white for 0 and linear for 1");
    require(term.nu >= 0.1 && term.nu <= 20, "nu", term.nu, "from 0.1 to 20");
    require(term.family != Family::periodic || term.period > 0, "period", term.period, "given, as in period=12");
    require(term.harmonics >= 1 && term.harmonics <= 24, "harmonics", term.harmonics, "from 1 to 24");
    if (!term.arma.stationary()) throw UsageError("the arma covariance is not stationary; use smaller AR coefficients");
    if (term.family == Family::function && !term.function) throw UsageError("a function term needs its function");
  }
}

std::string Covariance::text() const {
  std::string all;
  for (const Term& term : terms) {
    std::string list;
    const auto add = [&](std::string_view name, std::optional<double> value) {
      if (value) list += fmt::format("{}{}={:.7g}", list.empty() ? "" : ", ", name, *value);
    };
    add("sill", term.sill);
    add("range", term.range);
    add("d", term.d);
    if (term.family == Family::matern) add("nu", term.nu);
    if (term.family == Family::periodic) add("period", term.period);
    if (term.harmonics > 1) add("harmonics", term.harmonics);
    for (const auto& [stem, values] : coefficient_lists(term.arma)) {
      for (std::size_t i = 0; i < values->size(); ++i) add(fmt::format("{}{}", stem, i + 1), (*values)[i]);
    }
    if (term.arma.period > 1) add("period", term.arma.period);
    all += fmt::format("{}{}{}", all.empty() ? "" : " + ", name_of(term), list.empty() ? "" : "(" + list + ")");
  }
  return all;
}

Covariance parse_covariance(std::string_view text) {
  std::string plain;
  for (const unsigned char letter : text) {
    if (letter != ' ') plain += static_cast<char>(letter == '_' ? '-' : std::tolower(letter));
  }
  std::string_view rest = plain;
  Covariance covariance;
  bool closed = true;
  do {
    Term& term = covariance.terms.emplace_back(term_named(take(rest, "(+")));
    if (!skip(rest, '(')) continue;
    for (int position = 0; position == 0 || skip(rest, ','); ++position)
      read_parameter(term, take(rest, ",)"), position);
    closed = skip(rest, ')');
  } while (skip(rest, '+'));
  if (!closed || !rest.empty()) {
    throw UsageError(
        fmt::format("cannot read the covariance '{}'; write, say, matern(sill=2, range=10) + white", text));
  }
  covariance.validate();
  return covariance;
}

}  // namespace nonstat
