// A saved model, and a short forecast from it.
#include "nonstat/io/model_file.hpp"

#include "exercise.hpp"
#include "nonstat/workflow/forecast.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nonstat;
  fuzz::attempt([&] {
    for (const Forecaster& forecaster : parse_model_file({data, size})) {
      const Forecast result = forecast(forecaster, {.horizon = 3, .paths = size % 4 == 0 ? 2 : 0});
      fuzz::require(result.steps.point.size() == 3);
      static_cast<void>(forecaster.calendar.label(result.first_slot + 2));
    }
  });
  return 0;
}
