#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

/// Single times that lie apart from the rest, as a mistyped year does.
namespace nonstat::inline io_detail {

/// Of times in the order of their rows: one that breaks an order, up or down, which nearly all keep, and that lies
/// outside all those. Steps back of up to `slack`, as when the clocks go back, keep the order.
[[nodiscard]] std::optional<std::size_t> misplaced_time(std::span<const std::int64_t> ticks, std::int64_t slack);

[[noreturn]] void refuse_misplaced_time(const std::string& place, const std::string& time, const std::string& beside);

/// Of ascending times: the last or the first, if it is much further from its neighbour than any other.
[[nodiscard]] std::optional<std::size_t> lone_end(std::span<const std::int64_t> ticks);

}  // namespace nonstat::inline io_detail
