#pragma once
#include <span>
#include <string>
#include <vector>

#include "nonstat/command/arguments.hpp"
#include "nonstat/command/spelling.hpp"
#include "nonstat/hypothesis/portmanteau.hpp"
#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/io/document.hpp"
#include "nonstat/series/box_cox.hpp"
#include "nonstat/workflow/findings.hpp"

/// The results of tests as fields. Each has `test`, `statistic`, `p_value`, `null`, `conclusion` and `lags`.
/// Conclusions are drawn at 5%.
namespace nonstat::inline command_detail {

/// The seasonal lags to look at: those of --period, or else all that the calendar suggests.
[[nodiscard]] std::vector<int> seasonal_lags(const Arguments& arguments, const Calendar& calendar);

/// A sentence that says whether the noise is white, and if not, at which lag and where.
[[nodiscard]] std::string white_noise_conclusion(const WhiteNoiseResult& result, const Calendar& calendar);

[[nodiscard]] Record test_fields(const WhiteNoiseResult& result, const Calendar& calendar);
[[nodiscard]] Record test_fields(const PortmanteauResult& result, const std::string& title, const Calendar& calendar);
[[nodiscard]] Record test_fields(const StationarityResult& result, const Calendar& calendar);
[[nodiscard]] Record test_fields(const UnitRootResult& result, const Calendar& calendar);
[[nodiscard]] Record test_fields(const UnitRootVerdict& result, const Calendar& calendar);

/// lambda, std_error, lo_95, hi_95, rounded, and the tests `log` and `none`.
/// Spells the options in the `advice` of a test's fields, if they have one.
void spell_advice(Record& fields, Spelling spell);

[[nodiscard]] Record box_cox_fields(const BoxCoxEstimate& estimate);

/// lambda, log_likelihood: the profile over [-2, 2]. The values must be positive and vary.
[[nodiscard]] Table box_cox_profile_table(std::span<const double> values);

/// A record for each finding: kind, sentence, test, statistic, p_value, and `where` if it has a date.
[[nodiscard]] List finding_records(std::span<const Finding> findings, const Calendar& calendar);

/// What lies behind the findings, as far as the series could bear it: `adjusted` (ds, y, and `mean` unless it has a
/// unit root), `unit_root`, `stationarity`, `box_cox` and `box_cox_profile`.
[[nodiscard]] Record diagnosis_evidence(const Diagnosis& diagnosis, const Series& series);

}  // namespace nonstat::inline command_detail
