#pragma once
#include <cstddef>

#include "nonstat/model/arma.hpp"

namespace nonstat::inline model_detail {

/// The lag by which a stationary ARMA process has forgotten a shock to rounding, or a million if that is less.
[[nodiscard]] std::size_t arma_memory(const Arma& arma);

}  // namespace nonstat::inline model_detail
