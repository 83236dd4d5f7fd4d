// Prints twelve forecasts for each series of a file.
#include <cstdio>
#include <nonstat/io/panel.hpp>
#include <nonstat/io/reader.hpp>
#include <nonstat/numeric/error.hpp>
#include <nonstat/workflow/fit.hpp>
#include <nonstat/workflow/forecast.hpp>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: forecast_file FILE\n", stderr);
    return 2;
  }
  try {
    for (const nonstat::Series& series : nonstat::make_panel(nonstat::read_frame(argv[1])).series) {
      if (!series.problem.empty()) throw nonstat::InputError(series.problem);
      const nonstat::Forecaster model = nonstat::fit(series);
      const nonstat::Forecast ahead = nonstat::forecast(model, {.horizon = 12});
      for (std::size_t h = 0; h < ahead.slots.size(); ++h)
        std::printf("%s %.2f\n", model.calendar.label(ahead.slots[h]).c_str(), ahead.steps.point[h]);
    }
  } catch (const nonstat::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
