#pragma once
#include <functional>
#include <string>

#include "nonstat/io/document.hpp"

namespace nonstat::bench {

/// Does the work, and gives the last number of its answer.
using Call = std::function<double()>;

/// Sets up a call that no command stands for, on the columns of its input. `states` is for the state-space calls.
[[nodiscard]] Call library_call(const std::string& name, const Table& input, std::size_t states);

}  // namespace nonstat::bench
