#include <fmt/core.h>

#include <cmath>

#include "nonstat/io/panel.hpp"
#include "nonstat/io/reader.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/numeric/threads.hpp"
#include "support/data.hpp"
#include "support/program.hpp"

// Each threaded path, on several threads. scripts/test-threads runs these under the thread sanitizer.
namespace nonstat::testing {
namespace {

void expect_same_on_any_threads(const std::string& arguments, const std::string& input) {
  const Outcome one = run_nonstat(arguments + " --threads 1", input);
  const Outcome several = run_nonstat(arguments + " --threads 4", input);
  EXPECT_EQ(one.status, 0) << arguments << one.err;
  EXPECT_EQ(several.status, 0) << arguments << several.err;
  EXPECT_TRUE(one.out == several.out) << arguments;
}

/// Eight hourly series of different lengths, which share a calendar and its zone.
std::string hourly_panel() {
  Random random(1);
  std::string text = "unique_id,ds,y\n";
  for (int id = 0; id < 8; ++id) {
    for (int t = 0; t < 100 + 9 * id; ++t)
      text += fmt::format("s{},2021-03-{}T{:02}:00Z,{}\n", id, 24 + t / 24, t % 24,
                          9 + std::sin(t / 3.82) + random.normal());
  }
  return text;
}

TEST(Threads, DoNotChangeTheResultsOfAPanel) {
  const Scratch scratch;
  const std::string panel = hourly_panel();
  for (const std::string& command :
       {"forecast - --paths 2 --save " + scratch.path("m.json"), "forecast - --from " + scratch.path("m.json"),
        "analyze - --report " + scratch.path("r.html"), std::string("backtest - --origins 2"), std::string("smooth -"),
        std::string("trend -"), std::string("describe -"), std::string("test unit-root -"),
        std::string("ssa - --modes 2"), std::string("fit - --method arfima")}) {
    expect_same_on_any_threads(command + " --time-zone Europe/Berlin", panel);
  }
}

TEST(Threads, DoNotChangeKriging) {
  for (const char* options : {"", " --neighbours 16"})
    expect_same_on_any_threads(std::string("krige examples/volcano.csv --grid 50") + options, "");
}

TEST(Threads, MayReadFilesInDifferentZonesAtOnce) {
  const std::string text = hourly_panel();
  const std::array<std::pair<const char*, const char*>, 3> zones{
      {{"Asia/Tokyo", "09:00:00+09:00"}, {"Europe/Paris", "01:00:00+01:00"}, {"America/Lima", "19:00:00-05:00"}}};
  parallel_for(12, {.threads = 6}, [&](std::size_t i) {
    const auto [zone, start] = zones[i % 3];
    const Panel panel = make_panel(parse_frame(text, {.encoding = "latin1"}), {.time_zone = zone});
    EXPECT_THAT(panel.series[0].calendar.label(0), ::testing::EndsWith(start));
  });
}

TEST(Threads, MayPlanMoreTransformsThanAreKept) {
  parallel_for(1200, {.threads = 4}, [](std::size_t i) {
    const auto x = Random(i).normals(1 + i / 2 % 300);
    EXPECT_NEAR(inverse_real_fft(real_fft(x, x.size()), x.size()).back(), x.back(), 1e-12);
  });
}

}  // namespace
}  // namespace nonstat::testing
