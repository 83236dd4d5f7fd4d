#include "nonstat/numeric/threads.hpp"

#include <atomic>
#include <vector>

#include "support/data.hpp"

namespace nonstat::testing {
namespace {

TEST(Threads, DeliversInOrderThroughASmallRing) {
  std::vector<std::size_t> ring(3);
  std::size_t expected = 0;
  parallel_for_ordered(
      1000, ring.size(), {.threads = 4}, [&](std::size_t i) { ring[i % 3] = i; },
      [&](std::size_t i) { EXPECT_EQ(ring[i % 3], expected++); });
  EXPECT_EQ(expected, 1000U);
}

TEST(Threads, PassesOnTheFirstFailure) {
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw InputError("task " + std::to_string(i) + ".");
  };
  EXPECT_THAT([&] { parallel_for(100, {.threads = 4}, fail_from_seven); }, IsRefusedWith("task 7."));
}

TEST(Threads, StopsWhenProgressThrows) {
  std::atomic<int> started = 0;
  const Execution cancelling{.threads = 2, .progress = [](std::size_t, std::size_t) { throw Cancelled(); }};
  EXPECT_THROW(
      parallel_for_ordered(1000, 4, cancelling, [&](std::size_t) { ++started; }, [](std::size_t) {}), Cancelled);
  EXPECT_LE(started, 4);
}

}  // namespace
}  // namespace nonstat::testing
