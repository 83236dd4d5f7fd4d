// A column of times, one on each line. The input's length picks the options.
#include <array>

#include "exercise.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nonstat;
  Words words;
  std::vector<std::uint32_t> codes;
  for (std::string_view text(data, size); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    codes.push_back(words.add(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  Frame frame{.rows = codes.size()};
  frame.columns.push_back(owned_column(size % 3 == 0 ? "date" : "ds", std::move(codes), std::move(words)));
  frame.columns.push_back(owned_column("y", std::vector(frame.rows, 1.0)));
  PanelOptions options{.time = {"1"}, .uneven_times = size % 2 == 0};
  constexpr std::array steps{"daily", "b", "15min", "weekly", "quarterly", "2"};
  if (size % 5 == 0) options.resample = steps[size / 5 % steps.size()];
  if (size % 10 == 0) options.aggregate = Aggregate::sum;
  if (size % 11 == 0) options.absent = Absent::zero;
  if (size % 13 == 0) options.date_order = static_cast<DateOrder>(size / 13 % 3);
  if (size % 7 == 0) options.time_zone = "Europe/Berlin";
  fuzz::attempt([&] { fuzz::exercise(frame, options); });
  return 0;
}
