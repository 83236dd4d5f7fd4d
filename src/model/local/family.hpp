#pragma once
#include "nonstat/model/family.hpp"

namespace nonstat::inline model_detail {

inline FamilyFit fit_arfima_family(const History& history, const ModelOptions& options) {
  return {fit_arfima(history, {options.order, options.constant, options.whittle})};
}

inline FamilyFit fit_local_family(const History& history, const ModelOptions& options) {
  return {fit_local(history, {options.order, options.constant, options.vary, options.extend})};
}

}  // namespace nonstat::inline model_detail
