#include "model/arima/likelihood.hpp"

#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "model/arima/fast_filter.hpp"
#include "model/arima/gap_filter.hpp"

namespace nonstat {
namespace {

constexpr int block = 32;  ///< Steps at a time: few enough that all lanes of them stay in the first cache.

/// What a pass adds up. Lane 0 holds the innovations, the next ones what each nudge adds to them, and the last ones
/// the filtered regression terms, all divided by the root of their variance.
struct Sums {
  double* products;           ///< Of lanes i and j <= i, at i * stride + j.
  double* determinant_ratio;  ///< The product of a lane's variances over lane 0's.
  int stride;
  double log_determinant = 0;
};

template <class V, class Filter>
class Pass {
 public:
  Pass(const Likelihood& likelihood, const Point& point, const Point& nudges, Arena& arena)
      : likelihood_(likelihood),
        beta_(point.data() + nudges.size()),
        first_term_(1 + static_cast<int>(nudges.size())),
        lanes_(1 + likelihood.dimension()),
        groups_((lanes_ + width - 1) / width),
        reach_(Filter::takes_ar_residuals ? likelihood.shape().ar_degree() : 0),
        models_(arena.uninitialised<ArmaLanes<V>>(groups_)),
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
    for (int group = 0; group < groups_; ++group) start_filter(group, point, nudges, arena);
  }

  Sums run() {
    const std::size_t n = likelihood_.sample().series().size();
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
    return {scalars(products_), scalars(ratio_), groups_ * width, log_determinant_ + std::log(determinant_)};
  }

 private:
  static constexpr int width = width_of<V>;

  static double& cell(V* rows, int lane, int t) { return scalars(rows + lane / width * block + t)[lane % width]; }

  void start_filter(int group, const Point& point, const Point& nudges, Arena& arena) {
    const ArimaOrder& order = likelihood_.order();
    const int k = order.arma_terms();
    V* coefficients = arena.uninitialised<V>(k);
    V lane{};
    for (int i = 0; i < width; ++i) lane[i] = group * width + i;
    for (int i = 0; i < k; ++i) coefficients[i] = point[i] + (lane == i + 1.0 ? broadcast<V>(nudges[i]) : V{});
    to_coefficients(order, coefficients);
    const auto& model = *std::construct_at(models_ + group, likelihood_.shape(), coefficients, arena);
    if constexpr (Filter::takes_ar_residuals) {
      std::construct_at(filters_ + group, model, likelihood_.conditional(), arena);
    } else {
      std::construct_at(filters_ + group, model, *likelihood_.sample().gaps(), arena);
    }
  }

  /// Fills the lanes with a block of the filters' input.
  void load(std::size_t begin, int count) {
    const auto& terms = likelihood_.sample().terms();
    const auto& all_lags = likelihood_.shape().ar_lags;
    const std::span lags(all_lags.data(), Filter::takes_ar_residuals ? all_lags.size() : 0);
    if (begin > 0) std::copy_n(residuals_ + block - reach_, reach_, residuals_ - reach_);
    std::copy_n(likelihood_.sample().series().data() + begin, count, residuals_);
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
          for (int i = 0; i < together; ++i) input[i] += models_[group].a[lag] * residuals_[t + i - lag];
        }
        for (int i = 0; i < together; ++i) values_[group * block + t + i] = input[i] * takes_series_[group];
      }
    }

    for (std::size_t j = 0; j < terms.size(); ++j) {
      const double* term = terms[j].data();
      double input[block];
      std::copy_n(term + begin, count, input);
      for (const int lag : lags) {
        const double a = models_[0].a[lag][0];
        const int first = begin >= static_cast<std::size_t>(lag) ? 0 : lag - static_cast<int>(begin);
        for (int t = first; t < count; ++t) input[t] += a * term[begin + t - lag];
      }
      for (int t = 0; t < count; ++t) cell(values_, first_term_ + static_cast<int>(j), t) = -input[t];
    }

    for (int t = 0; likelihood_.conditional() && t < count && begin + t < static_cast<std::size_t>(reach_); ++t) {
      for (int group = 0; group < groups_; ++group) values_[group * block + t] = V{};
    }
  }

  /// To first order a nudge changes v/√h by (v' - v (1 + h'/h) / 2) / √h, which needs no root in a product of two.
  void weigh(int count) {
    double inverse[block];
    double determinant = determinant_;
    for (int t = 0; t < count; ++t) {
      const double h = variances_[t][0];
      inverse[t] = h > 0 ? 1 / h : missing;
      determinant *= h;
    }
    if (determinant > 1e50) log_determinant_ += std::log(std::exchange(determinant, 1));
    determinant_ = determinant;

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

  const Likelihood& likelihood_;
  const double* beta_;
  int first_term_;
  int lanes_;
  int groups_;
  int reach_;  ///< How far back the input looks.
  ArmaLanes<V>* models_;
  Filter* filters_;
  V* values_;  ///< By group, then by step.
  V* variances_;
  V* weighted_;
  V* products_;
  V* ratio_;
  V* takes_series_;
  V* nudged_;
  double* residuals_;  ///< The series less the regression, for this block and `reach_` steps before it.
  double determinant_ = 1;
  double log_determinant_ = 0;
};

}  // namespace

void Likelihood::score(const Point& point, Score& result) const {
  const int k = order().arma_terms();
  const int size = dimension();
  Point nudges(k, -1e-6);
  for (int i = 0; i < k; ++i) {
    if (is_partial(order(), i)) nudges[i] *= (point[i] < -0.9 ? -1 : 1) * std::max(1e-2, 1 - point[i] * point[i]);
  }

  Arena arena;
  Sums sums{};
  const FlushDenormals flush;
  if (sample_.gaps()) {
    run_on_lanes(size + 1, [&]<class V>() { sums = Pass<V, GapFilter<V>>(*this, point, nudges, arena).run(); });
  } else {
    run_on_lanes(size + 1, [&]<class V>() { sums = Pass<V, FastFilter<V>>(*this, point, nudges, arena).run(); });
  }

  // The deviance is n log of the sum of squares of r = g v/√h, with g = (∏ h)^(1/2n).
  const double n = observations();
  const double squares = sums.products[0];
  result.sum_of_squares = squares;
  result.deviance = n * std::log(squares / n) + sums.log_determinant;
  result.gradient.resize(size);
  result.curvature.resize(static_cast<std::size_t>(size) * size);
  Point per_nudge(size, 1.0);
  Point growth(size, 0.0);  // Of log g.
  const double factor = 2 * n / squares;
  for (int i = 0; i < size; ++i) {
    if (i < k) {
      per_nudge[i] = 1 / nudges[i];
      const double excess = sums.determinant_ratio[i + 1] - 1;
      growth[i] = excess / (1 + excess / 2) / (2 * n);
    }
    const double* row = sums.products + (i + 1) * sums.stride;
    result.gradient[i] = factor * per_nudge[i] * (row[0] + growth[i] * squares);
    for (int j = 0; j <= i; ++j) {
      const double product =
          row[j + 1] + growth[j] * row[0] + growth[i] * (sums.products[(j + 1) * sums.stride] + growth[j] * squares);
      result.curvature[i * size + j] = result.curvature[j * size + i] = factor * per_nudge[i] * per_nudge[j] * product;
    }
    if (!std::isfinite(result.gradient[i])) result.deviance = missing;
  }
  if (!std::isfinite(result.deviance)) result.deviance = std::numeric_limits<double>::infinity();
}

}  // namespace nonstat
