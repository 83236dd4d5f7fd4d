#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/data.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

const std::string markup = "<img src=x onerror=alert(1)></title></script>{{title}}&amp;'";

/// Opens the report of `arguments` in headless Chromium, and gives what the script expression `probe` finds there.
/// Any error, request or blocked request fails the test.
nlohmann::json in_browser(const std::string& arguments, const std::string& input, const std::string& probe,
                          int width = 1000) {
  const Scratch scratch;
  run_nonstat(fmt::format("analyze {} --report {}", arguments, scratch.path("report.html")), input);
  std::string page = scratch.read("report.html");
  page.insert(page.find("<title>"), R"(<script>
    const faults = [];
    addEventListener("error", (event) => faults.push(String(event.message)), true);
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent);
    addEventListener("load", () => {
      const found = )" + probe + R"(;
      faults.push(...performance.getEntriesByType("resource").map((entry) => entry.name));
      const escape = (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0");
      document.documentElement.textContent = JSON.stringify({ found, faults }).replace(/[<>&]/g, escape);
    });
  </script>)");
  const std::string command = fmt::format(
      "timeout 300 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--enable-logging=stderr "
      "--host-resolver-rules='MAP * ~NOTFOUND' --window-size={},900 --user-data-dir={} --dump-dom file://{} >{} 2>{}",
      width, scratch.path("profile"), scratch.write("probed.html", page), scratch.path("dom"), scratch.path("log"));
  EXPECT_EQ(std::system(command.c_str()), 0) << scratch.read("log");
  EXPECT_THAT(scratch.read("log"), ::testing::Not(HasSubstr(":CONSOLE")));
  const std::string dom = scratch.read("dom");
  const auto result = nlohmann::json::parse(dom.substr(dom.find('{'), dom.rfind('}') - dom.find('{') + 1));
  EXPECT_EQ(result["faults"], nlohmann::json::array());
  return result["found"];
}

std::vector<std::string> strings(const nlohmann::json& list) { return list; }

TEST(Browser, ShowsEveryFigureWithItsSentenceOnANarrowScreen) {
  const auto found = in_browser("examples/air_passengers.csv", "", R"({
      figures: all("figure").map((figure) => figure.dataset.figure),
      shortest: Math.min(...texts("figcaption").map((text) => text.length)),
      overflow: document.documentElement.scrollWidth - innerWidth,
      tip: (all(".hover rect")[0].dispatchEvent(new PointerEvent("pointermove", { bubbles: true })), texts("#tip")[0]) })",
                                500);
  EXPECT_THAT(strings(found["figures"]), ElementsAre("forecast", "series", "transform", "levels", "differences",
                                                     "spectrum", "residuals", "local-acf", "backtest"));
  EXPECT_GT(found["shortest"], 60);
  EXPECT_LE(found["overflow"], 0);
  EXPECT_THAT(found["tip"].get<std::string>(), HasSubstr("1949-01-01\nhistory: 112"));
}

TEST(Browser, MarksWhereGoergsSeriesFailsAndKeepsItsNameText) {
  const std::string values = read_file(source_path("tests/data/lsma1_seed42.csv")).substr(1);
  const auto found = in_browser("- --delimiter ,", markup + values, R"({
      figures: all("figure").map((figure) => figure.dataset.figure), frames: all("path.frame").length,
      heading: texts("h1")[0], title: document.title, images: all("img").length })");
  EXPECT_THAT(strings(found["figures"]), IsSupersetOf({"local-acf", "curves", "local-acf-after"}));
  EXPECT_EQ(found["frames"], 1);
  EXPECT_EQ(found["heading"], markup);
  EXPECT_EQ(found["title"], markup);
  EXPECT_EQ(found["images"], 0);
}

TEST(Browser, SortsAPanelAndPutsTroubleFirst) {
  const auto nile = load_series("nile");
  std::string panel = "unique_id,ds,y\n";
  for (int t = 0; t < 40; ++t) {
    panel += fmt::format("b,{0},{1}\n{2},{0},{3}\n", t, nile[t + 40], markup, nile[t + 50] * (t == 20 ? 10 : 1));
    if (t < 9) panel += fmt::format("c,{},{}\nfailed,{},{}\n", t, nile[t], t, t == 3 ? "<b>" : "1");
  }
  const auto found = in_browser("-", panel, R"js({
      first: texts("#overview td:nth-child(1)"), concerns: texts("#overview td:nth-child(3)"),
      counts: (all("#overview button")[2].click(), texts("#overview td:nth-child(4)")),
      reversed: (all("#overview button")[2].click(), texts("#overview td:nth-child(4)")),
      details: texts("h2"), images: all("img, #overview b").length })js");
  EXPECT_THAT(strings(found["first"]), ElementsAre("failed", markup, "b", "c"));
  EXPECT_THAT(found["concerns"][0].get<std::string>(), HasSubstr("\"<b>\""));
  EXPECT_THAT(strings(found["counts"]), ElementsAre("0", "9", "40", "40"));
  EXPECT_THAT(strings(found["reversed"]), ElementsAre("40", "40", "9", "0"));
  EXPECT_EQ(found["details"][0], markup);
  EXPECT_EQ(found["images"], 0);
}

}  // namespace
}  // namespace nonstat::testing
