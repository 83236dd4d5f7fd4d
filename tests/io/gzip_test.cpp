#include <gmock/gmock.h>
#include <zlib.h>

#include "io/reading.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

using ::testing::HasSubstr;

std::string gzipped(const std::string& text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("a.gz").c_str(), "wb");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return scratch.read("a.gz");
}

TEST(Gzip, IsReadAsItsContent) {
  std::string text = "t,y\n";
  for (int t = 1; t <= 50'000; ++t) text += fmt::format("{},{}\n", t, std::sin(t));
  const Scratch scratch;
  const std::string bytes = gzipped(text.substr(0, 999)) + gzipped(text.substr(999));
  EXPECT_EQ(shown(make_panel(read_frame(scratch.write("no-extension", bytes)))), reading_of(text));
  EXPECT_EQ(reading_of(gzipped("t;\xe9\n1;5\n"), {}, {.encoding = "latin1"}), "é 1 steps: 5");
  EXPECT_THAT(reading_of(bytes.substr(0, bytes.size() - 3)), HasSubstr("cut short"));
  EXPECT_THAT(reading_of(bytes + "more"), HasSubstr("damaged"));
}

TEST(Gzip, IsRefusedPastItsLimit) {
  const std::string member = gzipped("# " + std::string(4 << 20, 'a') + "\n");
  std::string bytes = gzipped("t,y\n1,5\n");
  for (int k = 0; k < 1000; ++k) bytes += member;
  EXPECT_THAT(reading_of(bytes), HasSubstr("limit of 100 times its size"));
}

}  // namespace
}  // namespace nonstat::testing
