#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "model/fitting/regression_sample.hpp"
#include "model/fitting/surface.hpp"
#include "numeric/lane_kernel.hpp"
#include "numeric/log_product.hpp"

namespace nonstat::inline model_detail {

/// What a pass adds up. Lane 0 holds the innovations, the next ones what each nudge adds to them, and the last ones
/// the filtered regression terms, all divided by the root of their variance.
struct Sums {
  double* products;           ///< Of lanes i and j <= i, at i * stride + j.
  double* determinant_ratio;  ///< The product of a lane's variances over lane 0's.
  int stride;
  double log_determinant = 0;
};

/// For a filter that takes AR residuals, whose coefficients by lag it gives as `ar()`.
struct InputRule {
  std::span<const int> ar_lags;  ///< Ascending.
  bool skips_start = false;      ///< The input is zero until every lag lies within the series.
};

/// One pass over a sample with a lane for the point, for each own parameter nudged, and for each regression term.
template <class V, class Filter>
class LanePass {
 public:
  /// `make(parameters)` gives the filter for one vector of each own parameter.
  template <class Make>
  LanePass(const RegressionSample& sample, const Point& point, const Point& nudges, const InputRule& rule, Arena& arena,
           Make make)
      : sample_(sample),
        rule_(rule),
        beta_(point.data() + nudges.size()),
        first_term_(1 + static_cast<int>(nudges.size())),
        lanes_(1 + static_cast<int>(point.size())),
        groups_((lanes_ + width - 1) / width),
        reach_(rule.ar_lags.empty() ? 0 : rule.ar_lags.back()),
        filters_(arena.uninitialised<Filter>(groups_)),
        values_(arena.uninitialised<V>(3 * block * groups_)),
        variances_(values_ + block * groups_),
        weighted_(variances_ + block * groups_),
        products_(arena.zeros<V>((lanes_ + 7) * groups_)),
        ratio_(products_ + (lanes_ + 4) * groups_),
        takes_series_(ratio_ + groups_),
        nudged_(takes_series_ + groups_),
        residuals_(arena.zeros<double>(reach_ + block) + reach_) {
    for (int lane = 0; lane < groups_ * width; ++lane) {
      scalars(ratio_)[lane] = 1;
      scalars(takes_series_)[lane] = lane < first_term_ ? 1 : 0;
      scalars(nudged_)[lane] = lane > 0 && lane < first_term_ ? 1 : 0;
    }
    for (int group = 0; group < groups_; ++group) {
      new (filters_ + group) Filter(make(nudged(group, point, nudges, arena)));
    }
  }

  Sums run() {
    const std::size_t n = sample_.series().size();
    for (std::size_t begin = 0; begin < n; begin += block) {
      const int count = static_cast<int>(std::min<std::size_t>(block, n - begin));
      load(begin, count);
      bool settled = true;
      for (int group = 0; group < groups_; ++group) {
        filters_[group].run(count, values_ + group * block, variances_ + group * block);
        settled &= filters_[group].settled();
      }
      // All lanes switch together, so that the result does not depend on how they are grouped.
      for (int group = 0; settled && group < groups_; ++group) filters_[group].freeze();
      weigh(count);
      add_products(count);
    }
    return {scalars(products_), scalars(ratio_), groups_ * width, determinant_.value()};
  }

 private:
  static constexpr int width = width_of<V>;
  static constexpr int block = 32;  ///< Steps at a time: few enough that all lanes of them stay in the first cache.

  static double& cell(V* rows, int lane, int t) { return scalars(rows + lane / width * block + t)[lane % width]; }

  static V* nudged(int group, const Point& point, const Point& nudges, Arena& arena) {
    V* parameters = arena.uninitialised<V>(nudges.size());
    V lane{};
    for (int i = 0; i < width; ++i) lane[i] = group * width + i;
    for (std::size_t i = 0; i < nudges.size(); ++i)
      parameters[i] = point[i] + (lane == i + 1.0 ? broadcast<V>(nudges[i]) : V{});
    return parameters;
  }

  [[nodiscard]] V ar(int group, int lag) const {
    if constexpr (requires { filters_->ar(); }) return filters_[group].ar()[lag];
    return V{};
  }

  /// Fills the lanes with a block of the filters' input.
  void load(std::size_t begin, int count) {
    const auto& terms = sample_.terms();
    const auto lags = rule_.ar_lags;
    if (begin > 0) std::copy_n(residuals_ + block - reach_, reach_, residuals_ - reach_);
    std::copy_n(sample_.series().data() + begin, count, residuals_);
    for (std::size_t j = 0; j < terms.size(); ++j) {
      const double beta = beta_[j];
      for (int t = 0; t < count; ++t) residuals_[t] -= beta * terms[j][begin + t];
    }

    constexpr int together = 8;
    for (int group = 0; group < groups_; ++group) {
      for (int t = 0; t < count; t += together) {
        V input[together];
        for (int i = 0; i < together; ++i) input[i] = broadcast<V>(residuals_[t + i]);
        for (const int lag : lags) {
          for (int i = 0; i < together; ++i) input[i] += ar(group, lag) * residuals_[t + i - lag];
        }
        for (int i = 0; i < together; ++i) values_[group * block + t + i] = input[i] * takes_series_[group];
      }
    }

    for (std::size_t j = 0; j < terms.size(); ++j) {
      const double* term = terms[j].data();
      double input[block];
      std::copy_n(term + begin, count, input);
      for (const int lag : lags) {
        const double a = ar(0, lag)[0];
        const int first = begin >= static_cast<std::size_t>(lag) ? 0 : lag - static_cast<int>(begin);
        for (int t = first; t < count; ++t) input[t] += a * term[begin + t - lag];
      }
      for (int t = 0; t < count; ++t) cell(values_, first_term_ + static_cast<int>(j), t) = -input[t];
    }

    for (int t = 0; rule_.skips_start && t < count && begin + t < static_cast<std::size_t>(reach_); ++t) {
      for (int group = 0; group < groups_; ++group) values_[group * block + t] = V{};
    }
  }

  /// To first order a nudge changes v/√h by (v' - v (1 + h'/h) / 2) / √h, which needs no root in a product of two.
  void weigh(int count) {
    double inverse[block];
    // In one loop, the divisions run while each product waits for the last.
    determinant_.multiply(count, [&](int t) {
      const double h = variances_[t][0];
      inverse[t] = h > 0 ? 1 / h : missing;
      return h;
    });

    for (int group = 0; group < groups_; ++group) {
      const V half = 0.5 * nudged_[group];
      V ratios = ratio_[group];
      for (int t = 0; t < count; ++t) {
        const V ratio = variances_[group * block + t] * inverse[t];
        const V change = values_[group * block + t] - (half + half * ratio) * values_[t][0];
        values_[group * block + t] = change;
        weighted_[group * block + t] = change * inverse[t];
        ratios *= ratio;
      }
      ratio_[group] = ratios;
    }
  }

  void add_products(int count) {
    constexpr int together = std::min(4, width);
    for (int first = 0; first < lanes_; first += together) {
      const double* rows = &cell(weighted_, first, 0);
      for (int group = 0; group <= first / width; ++group) {
        V sums[together] = {};
        for (int t = 0; t < count; ++t) {
          for (int i = 0; i < together; ++i) sums[i] += values_[group * block + t] * rows[t * width + i];
        }
        for (int i = 0; i < together; ++i) products_[(first + i) * groups_ + group] += sums[i];
      }
    }
  }

  const RegressionSample& sample_;
  InputRule rule_;
  const double* beta_;
  int first_term_;
  int lanes_;
  int groups_;
  int reach_;  ///< How far back the input looks.
  Filter* filters_;
  V* values_;  ///< By group, then by step.
  V* variances_;
  V* weighted_;
  V* products_;
  V* ratio_;
  V* takes_series_;
  V* nudged_;
  double* residuals_;  ///< The series less the regression, for this block and `reach_` steps before it.
  LogProduct determinant_{1e20};
};

/// Turns the sums of a pass over `n` observations into the deviance, its gradient and Gauss-Newton's curvature.
void score_from(const Sums& sums, const Point& nudges, int size, double n, Score& result);

}  // namespace nonstat::inline model_detail
