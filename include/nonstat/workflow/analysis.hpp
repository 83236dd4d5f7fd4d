#pragma once
#include <optional>
#include <vector>

#include "nonstat/hypothesis/portmanteau.hpp"
#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/workflow/findings.hpp"
#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"

namespace nonstat {

/// Whether a model's residuals are white. A test is unset if they are too few for it, or have no noise.
struct ResidualCheck {
  std::vector<double> residuals;  ///< On the slots of the series; NaN in gaps and the start-up.
  std::optional<WhiteNoiseResult> white_noise;
  std::optional<PortmanteauResult> ljung_box;
  std::optional<PortmanteauResult> windowed_ljung_box;

  /// Nothing speaks against it.
  [[nodiscard]] bool white() const { return !white_noise || white_noise->white; }
};

/// Checks the residuals of the forecaster's lead model.
[[nodiscard]] ResidualCheck check_residuals(const Forecaster& forecaster);

struct CheckedModel {
  Forecaster fitted;
  ResidualCheck check;
};

struct AnalysisOptions {
  FitOptions fit;
  ForecastOptions forecast;
};

struct Analysis {
  Diagnosis diagnosis;
  /// The one model that describes the series best. If the forecast is combined, it sees the outliers mended.
  CheckedModel model;
  /// If that is a long-memory or local model, the ARIMA model that it replaced.
  std::optional<CheckedModel> before;
  Forecaster forecaster;
  Forecast forecast;
};

/// Says what changes, chooses a model, checks it and forecasts. Where the evidence calls for long memory or
/// drifting parameters, it fits that model too, and checks again.
[[nodiscard]] Analysis analyze(const Series& series, const AnalysisOptions& options = {});

}  // namespace nonstat
