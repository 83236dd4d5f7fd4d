#include "nonstat/model/fitted_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "nonstat/numeric/error.hpp"

namespace nonstat {

double aicc_penalty(int parameters, std::size_t observations) {
  const auto n = static_cast<double>(observations);
  return n > parameters + 1 ? 2 * parameters * n / (n - parameters - 1) : std::numeric_limits<double>::infinity();
}

double FitSummary::aicc() const { return aicc_penalty(parameters, observations) - 2 * log_likelihood; }

double FitSummary::bic() const { return parameters * std::log(static_cast<double>(observations)) - 2 * log_likelihood; }

const std::vector<double>& ModelParameters::at(const std::string& name, std::size_t count) const {
  static const std::vector<double> none;
  const auto found = numbers.find(name);
  if (found == numbers.end() && count == 0) return none;
  if (found == numbers.end() || found->second.size() != count ||
      !std::ranges::all_of(found->second, [](double x) { return std::isfinite(x); })) {
    throw InputError(fmt::format("the {} model needs {} finite numbers under \"{}\"", family, count, name));
  }
  return found->second;
}

std::vector<int> ModelParameters::integers(const std::string& name, std::size_t count, int most) const {
  std::vector<int> whole;
  for (const double x : at(name, count)) {
    if (x < 0 || x > most || x != std::floor(x)) {
      throw InputError(fmt::format("\"{}\" has {}, where a whole number from 0 to {} belongs", name, x, most));
    }
    whole.push_back(static_cast<int>(x));
  }
  return whole;
}

}  // namespace nonstat
