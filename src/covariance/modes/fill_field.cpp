#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "covariance/modes/columns.hpp"
#include "nonstat/covariance/eof.hpp"
#include "nonstat/numeric/error.hpp"
#include "numeric/eigen.hpp"

namespace nonstat {
namespace {

/// For each column, some of its rows.
using Cells = std::vector<std::vector<std::uint32_t>>;

/// Alternates a step of subspace iteration with refilling the gaps. Each mode is shrunk by the share of its variance
/// that noise would give, which keeps thinly observed rows and columns from being overfitted (Josse and Husson 2012).
class LowRankFill {
 public:
  LowRankFill(Matrix& field, const Cells& gaps, std::uint64_t seed)
      : field_(field), gaps_(gaps), means_(field.columns()), patterns_(field.rows(), 0), random_(seed) {}

  /// Iterates until the gaps move by under `tolerance` of the residuals' standard deviation. Starts from the last fit.
  void settle(std::size_t rank, double tolerance) {
    const std::size_t width = std::min({rank + 2, field_.rows(), field_.columns()});
    Matrix wider(field_.rows(), width);
    for (std::size_t k = 0; k < width; ++k) {
      for (std::size_t i = 0; i < wider.rows(); ++i)
        wider(i, k) = k < patterns_.columns() ? patterns_(i, k) : random_.normal();
    }
    patterns_ = std::move(wider);
    constexpr int least_rounds = 3, most_rounds = 500;
    for (int round = 1; round <= most_rounds; ++round) {
      if (refill(rank) <= tolerance * tolerance && round >= least_rounds) break;
    }
    for (std::size_t j = 0; j < field_.columns(); ++j)
      mutable_view(field_.column(j)).array() += std::exchange(means_[j], 0.0);
  }

 private:
  /// Gives the mean square change over the variance of the noise.
  double refill(std::size_t rank) {
    double total = 0;
    for (std::size_t j = 0; j < field_.columns(); ++j) {
      auto column = mutable_view(field_.column(j));
      const double mean = column.mean();
      column.array() -= mean;
      means_[j] += mean;
      total += column.squaredNorm();
    }
    const Matrix right = svd(cross_product(field_, patterns_)).left;
    Svd fit = svd(product(field_, right));
    patterns_ = std::move(fit.left);
    const auto values = view(fit.values).head(static_cast<Eigen::Index>(rank)).array();
    const auto longer = static_cast<double>(std::max(field_.rows(), field_.columns()));
    const auto shorter = static_cast<double>(std::min(field_.rows(), field_.columns()));
    const double noise =
        std::max(total - values.square().sum(), 1e-14 * total) / std::max(1.0, shorter - static_cast<double>(rank));
    Matrix scores = transposed(first_columns(patterns_, rank));
    view(scores).array().colwise() *= (values.square() > noise).select(values - noise / values, 0.0);
    const Matrix modes = transposed(product(right, first_columns(fit.right, rank)));
    double change = 0, count = 0;
    for (std::size_t j = 0; j < field_.columns(); ++j) {
      for (const std::size_t i : gaps_[j]) {
        const double value = view(scores.column(i)).dot(view(modes.column(j)));
        change += std::pow(value - std::exchange(field_(i, j), value), 2);
        ++count;
      }
    }
    return change == 0 ? 0 : change / count / (noise / longer);
  }

  Matrix& field_;
  const Cells& gaps_;
  std::vector<double> means_;  ///< Taken out of the field while it settles.
  Matrix patterns_;            ///< The left singular vectors, and two to spare.
  Random random_;
};

/// Tries growing ranks until three in a row fail to lower the error on the values held out by more than chance.
void choose_rank(Matrix field, Cells gaps, std::size_t most, std::uint64_t seed, FillSummary& summary) {
  struct Held {
    std::size_t row, column;
    double value;
  };
  std::vector<Held> held;
  Random random(seed, 1);
  const double share = std::clamp(60.0 / static_cast<double>(field.rows() * field.columns()), 0.05, 0.2);
  for (std::size_t j = 0; j < field.columns(); ++j) {
    const std::vector<std::uint32_t> absent = gaps[j];
    for (std::uint32_t i = 0; i < field.rows() && gaps[j].size() + 2 < field.rows(); ++i) {
      if (random.uniform() > share || std::ranges::binary_search(absent, i)) continue;
      held.push_back({i, j, std::exchange(field(i, j), 0.0)});
      gaps[j].push_back(i);
    }
  }
  if (held.empty()) return;
  LowRankFill fill(field, gaps, seed);
  const double least_gain = std::max(0.005, 0.5 / std::sqrt(static_cast<double>(held.size())));
  double best = INFINITY;
  for (std::size_t rank = 0, failures = 0; rank <= most && failures < 3; rank += 1 + rank / 12) {
    fill.settle(rank, 0.02);
    const auto square = [&](std::size_t k) { return std::pow(field(held[k].row, held[k].column) - held[k].value, 2); };
    const double error = std::sqrt(sum_of(held.size(), square) / static_cast<double>(held.size()));
    summary.ranks.push_back(static_cast<double>(rank));
    summary.errors.push_back(error);
    ++failures;
    if (error < (1 - least_gain) * best) best = error, summary.rank = rank, failures = 0;
    if (error <= 1e-5 * summary.errors[0]) break;
  }
}

/// The columns that vary, centred and scaled, with zeros in their gaps.
struct Standardised {
  std::vector<std::size_t> columns;
  std::vector<double> means, scales;
  Cells gaps;
  Matrix values;
};

/// Also fills the constant columns of `field`, and counts all gaps.
Standardised standardised(Matrix& field, bool to_unit_variance, std::size_t& gap_count) {
  Standardised work;
  for (std::size_t j = 0; j < field.columns(); ++j) {
    std::vector<std::uint32_t> gaps;
    std::vector<double> present;
    for (std::uint32_t i = 0; i < field.rows(); ++i)
      std::isnan(field(i, j)) ? gaps.push_back(i) : present.push_back(field(i, j));
    if (present.empty()) continue;
    gap_count += gaps.size();
    const auto values = view(present).array();
    if (values.minCoeff() == values.maxCoeff()) {
      std::ranges::fill(field.column(j), present[0]);
      continue;
    }
    work.columns.push_back(j);
    work.means.push_back(values.mean());
    work.scales.push_back(to_unit_variance ? std::sqrt((values - work.means.back()).square().mean()) : 1);
    work.gaps.push_back(std::move(gaps));
  }
  if (gap_count == 0) return {};
  work.values = Matrix(field.rows(), work.columns.size());
  for (std::size_t k = 0; k < work.columns.size(); ++k) {
    mutable_view(work.values.column(k)) =
        (view(field.column(work.columns[k])).array() - work.means[k]) / work.scales[k];
    for (const std::size_t i : work.gaps[k]) work.values(i, k) = 0;
  }
  return work;
}

}  // namespace

FillSummary fill_field(Matrix& field, const FillOptions& options) {
  FillSummary summary;
  Standardised work = standardised(field, options.standardise, summary.gaps);
  if (work.columns.empty()) return summary;
  const std::size_t most = std::min(field.rows() - 1, work.columns.size()) - 1;
  if (options.rank > most) {
    throw InputError(fmt::format("the rank for filling gaps is {}; this field allows at most {}", *options.rank, most));
  }
  summary.rank = options.rank.value_or(0);
  if (!options.rank) choose_rank(work.values, work.gaps, most, options.seed, summary);
  LowRankFill fill(work.values, work.gaps, options.seed);
  // Strong modes go first, or the weak ones would fit the errors of the first guess.
  for (std::size_t rank = 1; rank < summary.rank; rank += 1 + rank / 3) fill.settle(rank, 0.05);
  fill.settle(summary.rank, 0.002);
  for (std::size_t k = 0; k < work.columns.size(); ++k) {
    for (const std::size_t i : work.gaps[k])
      field(i, work.columns[k]) = work.means[k] + work.scales[k] * work.values(i, k);
  }
  return summary;
}

}  // namespace nonstat
