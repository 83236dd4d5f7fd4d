// Delimited text in any layout. The input's length picks the options.
#include "exercise.hpp"
#include "nonstat/io/reader.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nonstat;
  ReadOptions reading;
  PanelOptions options{.uneven_times = size % 2 == 0};
  if (size % 7 == 0) reading.header_line = size % 3;
  if (size % 11 == 0) options.regressors = {"3"};
  if (size % 13 == 0) options.id = reading.text_columns = {"1"};
  if (size % 17 == 0) options.time = {"1", "2"};
  fuzz::attempt([&] {
    const Frame frame = parse_frame({data, size}, reading);
    fuzz::attempt([&] { fuzz::exercise(frame, options); });
    Notices notices;
    fuzz::require(make_table(frame, options, notices).rows() <= frame.rows);
  });
  return 0;
}
