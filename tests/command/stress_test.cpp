#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>

#include "command/analysis_fields.hpp"
#include "nonstat/command/command.hpp"
#include "nonstat/io/writer.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/report/plot.hpp"
#include "nonstat/report/report.hpp"
#include "support/data.hpp"

// Seeded awkward series through the main commands. NONSTAT_STRESS_SERIES and _FIRST choose the seeds.
namespace nonstat::testing {
namespace {

using ::testing::IsEmpty;

std::vector<double> plain_values(std::size_t n, int period, Random& random) {
  const double memory = std::vector{0.0, 0.7, -0.9, 0.999, 1.0, 1.08}[random.index(6)];
  const double noise = std::vector{1.0, 1.0, 1.0, 1e-3, 1e-12, 0.0}[random.index(6)];
  const double slope = random.uniform() < 0.3 ? random.normal() : 0;
  const auto season = random.uniform() < 0.4 ? random.normals(period) : std::vector<double>(period);
  std::vector<double> y(n);
  double state = 0;
  for (std::size_t t = 0; t < n; ++t)
    y[t] = (state = memory * state + noise * random.normal()) + slope * t + 3 * season[t % period];
  return y;
}

void spoil(std::vector<double>& y, Random& random) {
  const std::size_t n = y.size();
  const std::size_t at = random.index(n);
  const double amount = std::pow(10, random.uniform(0, 7));
  const double share = random.uniform(0, 0.9);
  const std::vector<std::function<double(double, std::size_t)>> ways{
      [&](double v, std::size_t) { return v + amount * amount; },
      [&](double v, std::size_t) { return std::exp(std::clamp(v, -60.0, 60.0)); },
      [&](double v, std::size_t) { return std::round(v); },
      [&](double v, std::size_t) { return std::max(0.0, std::round(v - 1)); },
      [&](double v, std::size_t) { return v > 0 ? 1 : 0; },
      [&](double v, std::size_t t) { return t == at ? v * amount + amount : v; },
      [&](double v, std::size_t t) { return t >= at ? v + amount : v; },
      [&](double v, std::size_t t) { return t >= at ? v * amount : v; },
      [&](double v, std::size_t t) { return t >= at ? y[at] : v; },
      [&](double v, std::size_t) { return v / random.normal(); },
      [&](double v, std::size_t t) {
        return t % (n - 1 + (n == 1 ? 1 : 0)) != 0 && random.uniform() < share ? missing : v;
      },
      [&](double v, std::size_t t) { return t > at / 2 && t < at ? missing : v; },
      [&](double v, std::size_t t) { return t % 4 == 1 && t + 1 < n ? missing : v; }};
  const auto& way = ways[random.index(ways.size())];
  for (std::size_t t = 0; t < n; ++t) y[t] = std::isnan(y[t]) ? missing : way(y[t], t);
}

void close_some_phases(std::vector<double>& y, std::size_t period, Random& random) {
  for (std::size_t count = 1 + random.index(period); count > 0; --count) {
    for (std::size_t t = random.index(period); t < y.size(); t += period) y[t] = 0;
  }
}

/// Short, flat, spiky, gappy, huge, tiny, explosive, whole-numbered and partly closed series, and mixtures of those.
class AwkwardInputs : public Inputs {
 public:
  Panel panel(const Arguments& /*arguments*/, const PanelNeeds& /*needs*/) override {
    const auto setting = [](const char* name, int usual) {
      return std::getenv(name) != nullptr ? std::atoi(std::getenv(name)) : usual;
    };
    const int first = setting("NONSTAT_STRESS_FIRST", 0);
    Panel panel;
    std::vector<int> seeds(setting("NONSTAT_STRESS_SERIES", 250));
    std::iota(seeds.begin(), seeds.end(), first);
    // Rare ones: a window within a gap, a season never seen under unit roots, an overflow, and one open value.
    seeds.insert(seeds.end(), {12048, 30962, 39930, 13463});
    for (const int seed : seeds) {
      Random random(seed);
      const auto n = static_cast<std::size_t>(std::pow(260, random.uniform()));
      const int months = std::vector{1, 3, 12}[random.index(3)];
      auto y = plain_values(n, 12 / months, random);
      for (std::size_t count = random.index(4); count > 0; --count) spoil(y, random);
      const double unit = random.uniform() < 0.2 ? std::pow(10, random.uniform(-120, 90)) : 1;
      for (double& value : y) value *= unit;
      if (seed % 10 == 9) close_some_phases(y, 12 / months, random);
      const auto calendar =
          seed % 4 == 0 ? Calendar() : Calendar::dates({.unit = DateGrid::Unit::month, .step = months});
      panel.series.push_back(
          {.id = fmt::format("seed {}, length {}", seed, n), .values = std::move(y), .calendar = calendar});
    }
    return panel;
  }
  Table table(const Arguments& /*arguments*/, std::string_view /*option*/) override { return {}; }
};

const std::vector<double>& column(const Table& table, const char* name) {
  return std::get<std::vector<double>>(table.find(name)->cells);
}

bool sound_forecast(const Document& document) {
  const Table& table = *find(document.fields, "forecast")->as<Table>();
  const auto says = [&](std::string_view code) {
    return std::ranges::count(document.notices, code, &Notice::code) > 0;
  };
  const bool one_value = says("no_bounds"), unbounded = says("infinite_bounds");
  for (std::size_t h = 0; h < table.rows(); ++h) {
    double below = -INFINITY;
    for (const char* name : {"lo_95", "lo_80", "forecast", "hi_80", "hi_95"}) {
      const double value = column(table, name)[h];
      if (one_value && name != std::string("forecast")) continue;
      const bool explained = unbounded && value == INFINITY && name[0] == 'h';
      if (!(std::isfinite(value) || explained) || value < below) return false;
      below = value;
    }
  }
  return true;
}

/// No sentence quotes a number that is none.
bool sound_words(const Document& document) {
  const auto sound = [](const std::string& text) {
    return text.find("nan") == std::string::npos && text.find(" inf ") == std::string::npos;
  };
  return std::ranges::all_of(document.notices, sound, &Notice::sentence) &&
         std::ranges::all_of(document.prose, [&](const Value& part) {
           return part.as<std::string>() == nullptr || sound(*part.as<std::string>());
         });
}

bool sound_smooth(const Document& document) {
  const Table& table = *find(document.fields, "smoothed")->as<Table>();
  return std::ranges::all_of(column(table, "estimate"), [](double x) { return std::isfinite(x); }) &&
         std::ranges::all_of(column(table, "std_error"), [](double x) { return std::isfinite(x) && x >= 0; });
}

bool sound_trend(const Document& document) {
  const double error = *find(document.fields, "std_error")->as<double>();
  return std::isfinite(*find(document.fields, "slope")->as<double>()) && std::isfinite(error) && error >= 0;
}

struct Outcomes {
  std::vector<std::string> refusals;  ///< The reasons, each with the first series that had it.
  double answered = 0;                ///< The share of the series.
};

/// Every answer must be sound, and must have all that its plot asks for.
Outcomes stress(const std::string& name, const Arguments& arguments, bool (*sound)(const Document&)) {
  AwkwardInputs inputs;
  std::vector<std::string> unsound;
  std::map<std::string, std::string> refusals;
  double count = 0, answers = 0;
  const auto check = [&](Document&& document) {
    ++count;
    if (!document.failure.empty()) {
      refusals.emplace(document.failure.substr(0, 14), document.failure + " (" + document.id + ")");
      return;
    }
    ++answers;
    if (!(sound(document) && sound_words(document)))
      unsound.push_back(document.id + ": " + to_json(document.prose) + to_json(document.fields));
    EXPECT_NO_THROW((void)plot_svg(name, {&document, 1})) << document.id;
  };
  Run run{.arguments = arguments,
          .inputs = inputs,
          .execution = {.threads = 2},
          .wants_evidence = true,
          .emit = check,
          .notify = [](const Notice&) {}};
  run_command(*std::ranges::find(commands(), name, &Command::name), run);
  EXPECT_THAT(unsound, IsEmpty()) << unsound.size() << " in all";
  Outcomes outcomes{.answered = answers / count};
  for (const auto& [opening, reason] : refusals) outcomes.refusals.push_back(reason);
  return outcomes;
}

void expect_all_answered(const Outcomes& outcomes) {
  EXPECT_THAT(outcomes.refusals, IsEmpty());
  EXPECT_EQ(outcomes.answered, 1);
}

/// The lengths are even on a log scale from 1 to 260. So a fifth of the series have under three values, too few for a
/// line, and more than half have under twenty, or no noise.
void expect_answered(const Outcomes& outcomes, double least_share, const std::string& remedy) {
  EXPECT_THAT(outcomes.refusals, ::testing::Each(::testing::HasSubstr(remedy)));
  EXPECT_GE(outcomes.answered, least_share);
}

TEST(Stress, ForecastAlwaysAnswers) { expect_all_answered(stress("forecast", {}, sound_forecast)); }

TEST(Stress, ArimaAlwaysAnswers) { expect_all_answered(stress("forecast", {{"method", "arima"}}, sound_forecast)); }

TEST(Stress, AnalyzeAlwaysAnswers) { expect_all_answered(stress("analyze", {}, sound_forecast)); }

TEST(Stress, LongMemoryAndLocalModelsAnswerOrSayWhyNot) {
  for (const char* method : {"arfima", "local"})
    expect_answered(stress("forecast", {{"method", method}}, sound_forecast), 0.3, "--method arima");
}

TEST(Stress, SmoothAnswersOrSaysWhyNot) { expect_answered(stress("smooth", {}, sound_smooth), 0.75, "values"); }

TEST(Stress, TrendAnswersOrSaysWhyNot) { expect_answered(stress("trend", {}, sound_trend), 0.75, "values"); }

TEST(Stress, EveryAnalysisHasWhatItsReportAsksFor) {
  for (const Series& series : AwkwardInputs().panel({}, {}).series) {
    const Analysis analysis = analyze(series);
    Document document = analysis_document(analysis, series);
    document.evidence = report_evidence(analysis, series, {}, false);
    EXPECT_NO_THROW((void)series_report(document)) << series.id;
    EXPECT_NO_THROW((void)panel_report({overview_row(0, document, series.values)}, {&document, 1})) << series.id;
  }
}

}  // namespace
}  // namespace nonstat::testing
