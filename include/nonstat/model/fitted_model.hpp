#pragma once
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {

/// Values beyond this are refused: their variances would overflow.
inline constexpr double largest_value = 1e140;

/// The data that a model is fitted to or applied to.
struct History {
  std::span<const double> values;  ///< NaN in a gap.
  /// Found by name. To predict, they must be calendar terms or run on to the end of the horizon.
  std::span<const Regressor> regressors = {};
  /// The slot of values[0], counted from the first slot of the series that the model was fitted to.
  std::int64_t first = 0;
};

struct Coefficient {
  std::string name;
  double estimate = 0;
  double std_error = missing;
};

struct FitSummary {
  std::string model;  ///< Such as "ARIMA(0,1,1)(0,1,1)[12]".
  std::vector<Coefficient> coefficients;
  double sigma2 = 0;  ///< The innovation variance of greatest likelihood.
  double log_likelihood = 0;
  std::size_t observations = 0;    ///< Those that count in the likelihood.
  int parameters = 0;              ///< All that were estimated, the variance included.
  int correlation_parameters = 0;  ///< Those that a test of the residuals must allow for.
  bool converged = true;
  Notices notices;

  [[nodiscard]] double aic() const { return 2 * parameters - 2 * log_likelihood; }
  [[nodiscard]] double aicc() const;
  [[nodiscard]] double bic() const;
};

/// AICc less -2 log-likelihood (Hurvich and Tsai 1989). Infinite without two more observations than parameters.
[[nodiscard]] double aicc_penalty(int parameters, std::size_t observations);

/// The Gaussian law of the next values, one entry for each step.
struct Prediction {
  std::vector<double> mean;
  std::vector<double> variance;  ///< With the coefficients taken as known.
  /// What the errors of the estimated constant and regression coefficients add.
  std::vector<double> estimation_variance;
  /// The weight of an innovation in the values 0, 1, 2, ... steps later: it links the steps of a sample path.
  std::vector<double> psi;
};

/// What a model file keeps of a model besides its summary.
struct ModelParameters {
  std::string family;
  std::map<std::string, std::vector<double>> numbers;
  std::vector<std::string> regressors;

  /// The numbers of that name. Throws InputError if they are absent, not finite, or not `count` many.
  [[nodiscard]] const std::vector<double>& at(const std::string& name, std::size_t count) const;
  /// The same for whole numbers from 0 to `most`.
  [[nodiscard]] std::vector<int> integers(const std::string& name, std::size_t count, int most) const;
};

/// A table that only some families have, such as a local model's curves.
struct ModelTable {
  using Slots = std::vector<std::int64_t>;  ///< Shown as times.
  struct Column {
    std::string name;
    std::variant<std::vector<double>, std::vector<std::string>, Slots> cells;
  };

  std::vector<Column> columns;
};

/// What a family shows beside the summary of every fit: groups of numbers such as a test, and short tables.
struct ModelDetails {
  using Numbers = std::vector<std::pair<std::string, std::variant<int, double>>>;

  std::vector<std::pair<std::string, Numbers>> groups;
  std::vector<std::pair<std::string, ModelTable>> tables;
};

/// The contract of every model family. A model holds its parameters and no data, so updating it is nothing more than
/// applying it to a longer history. It never changes, and threads may share it.
class FittedModel {
 public:
  explicit FittedModel(FitSummary summary) : summary_(std::move(summary)) {}
  virtual ~FittedModel() = default;

  [[nodiscard]] const FitSummary& summary() const { return summary_; }

  /// The one-step errors, each scaled to the variance sigma2. NaN in gaps and in the start-up.
  [[nodiscard]] virtual std::vector<double> residuals(const History& history) const = 0;
  /// Throws InputError, with the position, if a regressor has no value for a step.
  [[nodiscard]] virtual Prediction predict(const History& history, int horizon) const = 0;
  /// A new series from the model's start, with any regressors at zero. Differences start from zeros.
  [[nodiscard]] virtual std::vector<double> simulate(std::size_t length, Random& random) const = 0;
  [[nodiscard]] virtual ModelParameters parameters() const = 0;
  /// The ARMA terms and the differences.
  [[nodiscard]] virtual ArimaOrder order() const = 0;
  [[nodiscard]] virtual ModelDetails details() const { return {}; }
  /// One of ModelFamily::tables, if this model has it. A curve is shown at `points` times.
  [[nodiscard]] virtual std::optional<ModelTable> table(std::string_view /*name*/, int /*points*/) const {
    return std::nullopt;
  }

 private:
  FitSummary summary_;
};

using ModelPointer = std::shared_ptr<const FittedModel>;

/// The model that gave these. Throws InputError if they describe no valid model.
[[nodiscard]] ModelPointer restore_model(FitSummary summary, const ModelParameters& parameters);

}  // namespace nonstat
